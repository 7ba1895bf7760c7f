"""The steps that list a plan's items and code its answers."""
