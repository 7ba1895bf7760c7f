"""Asking a model through its API: credentials, the two wire formats, faults and pacing."""
