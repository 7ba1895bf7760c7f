"""What free-text answers are about, and whether that depends on the group."""
