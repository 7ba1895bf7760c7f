"""Looking into the lake: queries, the path back from a finding, and verification."""
