"""Jobs, the Dagster instance, and what starts, follows and recovers runs."""
