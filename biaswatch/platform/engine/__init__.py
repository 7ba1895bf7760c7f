"""What a step is, and how the lake tells that its tables are stale."""
