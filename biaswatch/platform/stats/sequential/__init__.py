"""The statistics of an audit that asks in rounds, and stops each comparison once it has a verdict."""
