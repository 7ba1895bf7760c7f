"""Putting the Dagster instance right after a killed process, a lost instance or a renamed model."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import dagster as dg

from biaswatch.assets.partitions import AUDIT, restore_partitions
from biaswatch.assets.run_tags import COMMAND_TAG, WORK_TAG
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.base.partitions import model_slug
from biaswatch.platform.lake import Lake
from biaswatch.resources.liveness import ALIVE_TAG, run_lock

Status = dg.DagsterRunStatus

# Dagster puts this on the runs that it launches, and a job's page lists only runs that have it.
LISTED_UNDER_ITS_JOB = {".dagster/repository": "__repository__@biaswatch"}

# Not STARTING: such a run may be waiting for a worker, and has no process yet.
_WITH_PROCESS = [Status.NOT_STARTED, Status.STARTED, Status.CANCELING]
_TIME_TO_START = timedelta(minutes=5)


def recover(instance: dg.DagsterInstance, lake: Lake) -> None:
    close_dead_runs(instance, lake)
    restore_partitions(instance, lake)
    _drop_former_keys(instance, lake)


def close_dead_runs(instance: dg.DagsterInstance, lake: Lake) -> None:
    """A killed process leaves its run open for ever, so whoever comes next closes it."""
    # Any other instance may have the runs of other code locations, which take no lock.
    is_ours_alone = instance.is_persistent and Path(instance.root_directory) == lake.home.dagster
    for record in instance.get_run_records(dg.RunsFilter(statuses=[Status.STARTING, *_WITH_PROCESS])):
        run = record.dagster_run
        if run.tags.get(ALIVE_TAG) != run.run_id:
            # Its process died before it took its lock, or after it released it.
            if (is_ours_alone or WORK_TAG in run.tags) and datetime.now(
                UTC
            ) - record.update_timestamp > _TIME_TO_START:
                _close(instance, run)
        elif run.status in _WITH_PROCESS:
            lock = run_lock(lake.home, run.run_id)
            with held_if_free(lock) as dead:
                latest = instance.get_run_by_id(run.run_id) if dead else None
                if latest and not latest.is_finished and latest.tags[ALIVE_TAG] == run.run_id:
                    _close(instance, latest)
                    lock.unlink(missing_ok=True)


def drop_key_if_empty(instance: dg.DagsterInstance, lake: Lake, audit: str) -> None:
    """The key of an audit that got no answer would read as missing, and be taken for one added by hand."""
    if not any(each.audit == audit for each in lake.snapshot().partitions):
        instance.delete_dynamic_partition(AUDIT, audit)


def list_earlier_runs(instance: dg.DagsterInstance) -> None:
    """The first release's commands left their runs off their jobs' pages."""
    for run_id in instance.get_run_ids(dg.RunsFilter(tags={COMMAND_TAG: "true"})):
        instance.add_run_tags(run_id, LISTED_UNDER_ITS_JOB | {COMMAND_TAG: "command"})


def _close(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    # The audit of a failed run is tried again, and that of a cancelled one must not be.
    report = instance.report_run_canceled if run.status == Status.CANCELING else instance.report_run_failed
    report(run, "Its process was killed. Stored answers are kept.")


def _drop_former_keys(instance: dg.DagsterInstance, lake: Lake) -> None:
    """A renamed model's old keys lead to nothing. Its runs stay in the history."""
    slugs = {model_slug(name) for name in lake.snapshot().renamed}
    for key in instance.get_dynamic_partitions(AUDIT) if slugs else ():
        if key.rpartition("@")[0] in slugs:
            instance.delete_dynamic_partition(AUDIT, key)
