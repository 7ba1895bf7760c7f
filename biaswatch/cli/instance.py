"""Opening the home's Dagster instance for a command."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
import sqlalchemy.exc
from filelock import FileLock

from biaswatch.cli.terminal import warn
from biaswatch.definitions import build_definitions
from biaswatch.platform.base.errors import BiaswatchError, InterruptedWorkError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Lake
from biaswatch.runs.event_log import storage_settings
from biaswatch.runs.instance_settings import ready_settings
from biaswatch.runs.runner import Runner

# Capturing a run's output would swallow the progress bar, and start two processes for each run.
_UNCAPTURED = {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"}
_DATABASE_FAULTS = (sqlalchemy.exc.DatabaseError, sqlite3.DatabaseError)


def open_instance(home: Home) -> dg.DagsterInstance:
    # Two processes that create the instance's databases at once can leave them half made.
    with FileLock(home.locks / "instance.lock"):
        overrides: dict[str, object] = {"compute_logs": _UNCAPTURED}
        if not {"storage", "run_storage", "event_log_storage"} & ready_settings(home).keys():
            overrides |= storage_settings(home.dagster)
        instance = dg.DagsterInstance.local_temp(str(home.dagster), overrides=overrides)
        instance.get_runs(limit=1)
        instance.all_asset_keys()
    return instance


@contextmanager
def using_instance(home: Home) -> Iterator[dg.DagsterInstance]:
    """The instance, with a fault of its database told as one message."""
    try:
        with open_instance(home) as instance:
            yield instance
    except Exception as error:
        # dagster-postgres wraps the fault in an exception of its own, once it has given up retrying.
        faults = (each for each in (error, error.__cause__) if isinstance(each, _DATABASE_FAULTS))
        if (fault := next(faults, None)) is None:
            raise
        said = " ".join(str(getattr(fault, "orig", fault)).split()).removesuffix(".")
        raise BiaswatchError(
            f"Dagster's run history in {home.dagster} cannot be used: {said}. "
            "Stored answers are kept. Once that is fixed, the same command carries on."
        ) from None


@contextmanager
def open_runner(home: Home) -> Iterator[Runner]:
    try:
        with using_instance(home) as instance:
            runner = Runner(instance, build_definitions(home.root).resolve_job_def, Lake(home))
            runner.recover()
            yield runner
    except (KeyboardInterrupt, dg.DagsterExecutionInterruptedError):
        raise InterruptedWorkError(
            "Interrupted. Stored answers are kept, and the same command, without --new-wave, carries on."
        ) from None


def analyse_again(home: Home, partitions: list[Partition]) -> None:
    """For a change that gives no new findings to show, such as a name or a label."""
    with open_runner(home) as runner:
        for error in runner.analyse(partitions).values():
            warn(error)
        runner.compare()
