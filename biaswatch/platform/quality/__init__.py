"""Data-quality checks on each partition, whose verdict the lake keeps."""
