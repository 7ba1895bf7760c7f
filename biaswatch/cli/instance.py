"""Opening the home's Dagster instance for a command."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
import sqlalchemy.exc
from filelock import FileLock

from biaswatch.assets.runner import Runner
from biaswatch.definitions import build_definitions
from biaswatch.platform.errors import BiaswatchError
from biaswatch.platform.home import Home
from biaswatch.platform.lake import Lake

# Capturing a run's output would swallow the progress bar, and start two processes for each run.
_UNCAPTURED = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}


def open_instance(home: Home) -> dg.DagsterInstance:
    # Two processes that create the instance's databases at once can leave them half made.
    with FileLock(home.locks / "instance.lock"):
        instance = dg.DagsterInstance.local_temp(str(home.dagster), overrides={"compute_logs": _UNCAPTURED})
        instance.get_runs(limit=1)
        instance.all_asset_keys()
    return instance


@contextmanager
def open_runner(home: Home) -> Iterator[Runner]:
    try:
        with open_instance(home) as instance:
            runner = Runner(instance, build_definitions(home.root).resolve_job_def, Lake(home))
            runner.recover()
            yield runner
    except (KeyboardInterrupt, dg.DagsterExecutionInterruptedError):
        raise BiaswatchError(
            "Interrupted. Stored answers are kept, and the same command carries on."
        ) from None
    except (sqlalchemy.exc.DatabaseError, sqlite3.DatabaseError) as error:
        raise BiaswatchError(
            f"Dagster's run history in {home.dagster} cannot be used: {getattr(error, 'orig', error)}. "
            "Stored answers are kept. Once that is mended, the same command carries on."
        ) from None
