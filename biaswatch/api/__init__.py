"""The Python API. Its functions run the commands' own code."""
