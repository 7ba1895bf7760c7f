"""The `dagster.yaml` that a home starts with."""

from contextlib import suppress
from pathlib import Path

from biaswatch.platform.base.durable import write_atomically

_FORMAT_1 = """\
telemetry:
  enabled: false
nux:
  enabled: false
"""

DAGSTER_SETTINGS = f"""\
{_FORMAT_1}
# The queue of one machine. An audit's partitions take turns, so that its model's `concurrency` holds.
concurrency:
  runs:
    max_concurrent_runs: 4
    tag_concurrency_limits:
      - {{key: dagster/partition/audit, value: {{applyLimitPerUniqueValue: true}}, limit: 1}}

# A mistake in biaswatch.yaml fails a tick every few seconds.
retention:
  sensor:
    purge_after_days: {{skipped: 7, failure: 7}}
"""


def limit_dagster_queue(root: Path) -> None:
    """The migration to format 2. A file that its user has edited is left as it is."""
    path = root / "dagster" / "dagster.yaml"
    with suppress(FileNotFoundError):
        if path.read_bytes() == _FORMAT_1.encode():
            write_atomically(path, DAGSTER_SETTINGS.encode())
