"""SQL models: one SELECT a file, with a YAML file of its columns and tests beside it."""
