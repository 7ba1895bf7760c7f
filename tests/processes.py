"""Commands in processes of their own, forked from one that has already imported the slowest libraries."""

import io
import multiprocessing
import os
from contextlib import contextmanager, redirect_stdout
from threading import Lock

from biaswatch.cli import main

_FORKS = multiprocessing.get_context("forkserver")
# Not polars, which does not survive a fork, and so nothing of biaswatch.
_FORKS.set_forkserver_preload(["dagster._core.storage.event_log", "great_expectations"])
# Starting a process reaps those that have ended, which must not happen in two threads at once.
_REAPING = Lock()


class Process:
    def __init__(self, arguments):
        self._process = _FORKS.Process(target=_run, args=(arguments, dict(os.environ)))
        with _REAPING:
            self._process.start()

    @property
    def status(self):
        """None while it runs."""
        with _REAPING:
            return self._process.exitcode

    def kill(self):
        with _REAPING:
            self._process.kill()
            self._process.join()


def _run(arguments, environment):
    os.environ.clear()
    os.environ.update(environment)
    with redirect_stdout(io.StringIO()):
        main(arguments)


@contextmanager
def started(*arguments):
    """The process is killed when the block ends, unless it has ended by then."""
    process = Process([str(argument) for argument in arguments])
    try:
        yield process
    finally:
        process.kill()
