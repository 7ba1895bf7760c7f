"""What happens by itself while the daemon runs."""
