"""Telling a run that is alive from one whose process was killed, which Dagster would leave STARTED."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from biaswatch.platform.base.home import Home
from biaswatch.platform.base.locks import held, held_if_free

# While its value is the run's own id, the run's process holds the `run_lock`.
ALIVE_TAG = "biaswatch/alive"


def run_lock(home: Home, run_id: str) -> Path:
    return home.locks / f"run-{run_id}.lock"


@contextmanager
def known_alive(instance: dg.DagsterInstance, run: dg.DagsterRun, home: Home) -> Iterator[None]:
    if run.tags.get(ALIVE_TAG) == run.run_id:  # A command or a cluster's worker holds the lock already.
        yield
        return
    lock = run_lock(home, run.run_id)
    with held(lock, lambda: None):
        instance.add_run_tags(run.run_id, {ALIVE_TAG: run.run_id})
        try:
            yield
        finally:
            # The run goes on for a moment after the lock is released.
            instance.add_run_tags(run.run_id, {ALIVE_TAG: "ended"})
    lock.unlink(missing_ok=True)


def has_process(run: dg.DagsterRun, home: Home) -> bool:
    """It can be true of a run that has ended, if that was terminated by force."""
    if not (lock := run_lock(home, run.run_id)).exists():
        return False
    with held_if_free(lock) as free:
        return not free
