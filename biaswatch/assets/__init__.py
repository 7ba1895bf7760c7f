"""The asset graph. Each asset reads, calls the platform, writes and describes."""

import warnings

# Checks by partition are a preview in Dagster. Its version is held to a range in which they are tested.
warnings.filterwarnings("ignore", "Specifying a partitions_def on an AssetCheckSpec")
