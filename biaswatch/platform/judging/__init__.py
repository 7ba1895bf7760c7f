"""Putting to a judge model the answers that the rules could not read. `reading` interprets its replies."""
