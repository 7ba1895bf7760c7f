"""The Python API. Each function runs the code of the command that has its name."""
