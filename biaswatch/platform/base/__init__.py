"""What every other layer uses: errors, hashes, files, locks, the home and partitions."""
