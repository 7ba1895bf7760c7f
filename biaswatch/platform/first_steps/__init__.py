"""What a new user needs first: files to start from, and a list of what can be run."""
