"""The asset graph. Each asset reads, calls the platform, writes and describes."""
