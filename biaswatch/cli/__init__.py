"""The commands. Each imports what it needs when it runs, so that `--help` answers at once."""

from biaswatch.cli.app import main

__all__ = ["main"]
