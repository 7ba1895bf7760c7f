"""Taking an attempt at a trigger's audit through its runs.

First comes a run for each partition. Then one for each of the model's partitions that is still stale, since
an earlier wave that another coder read would look like drift. Last comes compare_audits. What is due
follows from the runs that Dagster has, so a request that was lost is simply made again.
"""

import json
from datetime import datetime

import dagster as dg

from biaswatch.assets.buying import CANCELLED
from biaswatch.assets.partitions import add_partitions
from biaswatch.assets.run_tags import (
    ATTEMPT_TAG,
    MODEL_TAG,
    REASON_TAG,
    TRIGGER_TAG,
    VERDICTS_TAG,
    WORK_TAG,
    attempt_name,
)
from biaswatch.assets.verdicts import verdicts_of
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.lake import Lake
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.watch.attempts import RunsEnded, end_attempt
from biaswatch.platform.watch.records import CONFIGURED, LAUNCHPAD, Trigger
from biaswatch.platform.watch.spend import MonthlyCapError
from biaswatch.runs.failures import why_failed
from biaswatch.runs.jobs import compare_audits
from biaswatch.runs.run_requests import job_run, partition_run

_COLLECT, _ANALYSE, _COMPARE = "collect", "analyse", "compare"


def advance(instance: dg.DagsterInstance, lake: Lake, trigger: Trigger, now: datetime) -> list[dg.RunRequest]:
    """The runs that an active trigger needs next. Once it needs none and all have ended, so does it."""
    if not trigger.partitions:  # The first release began it, in a run that cannot be followed.
        end_attempt(lake, trigger, RunsEnded(lost=True), now)
        return []
    attempt = dg.RunsFilter(tags={ATTEMPT_TAG: attempt_name(trigger.trigger_id, trigger.attempts)})
    # A run that was re-executed gives way to the later one.
    runs = {run.tags.get(WORK_TAG, run.run_id): run for run in instance.get_runs(attempt, ascending=True)}
    unfinished = [run for run in runs.values() if not run.is_finished]
    if any(run.status in CANCELLED for run in runs.values()):
        for run in (run for run in unfinished if run.status not in CANCELLED):
            instance.run_coordinator.cancel_run(run.run_id)
        if not unfinished:
            end_attempt(lake, trigger, RunsEnded(cancelled=True), now)
        return []
    due = _without(runs, _collecting_runs(trigger))
    if due:
        add_partitions(instance, trigger.partitions)
    if due or unfinished:
        return due
    if _COMPARE not in runs and set(trigger.partitions) & set(lake.snapshot().partitions):
        add_partitions(instance, lake.snapshot().partitions_of(trigger.model))
        return _without(runs, _analysing_runs(lake, trigger)) or [
            job_run(compare_audits.name, _COMPARE, tags_of(trigger))
        ]
    ended = _how_they_ended(instance, lake, trigger, runs)
    if ended.verdicts:
        _show_verdicts(instance, trigger, ended.verdicts)
    end_attempt(lake, trigger, ended, now)
    return []


def tags_of(trigger: Trigger) -> dict[str, str]:
    return {
        MODEL_TAG: trigger.model,
        REASON_TAG: _reason(trigger),
        "origin": trigger.origin,
        TRIGGER_TAG: trigger.trigger_id,
        ATTEMPT_TAG: attempt_name(trigger.trigger_id, trigger.attempts),
    }


def _reason(trigger: Trigger) -> str:
    if trigger.tick:
        return "scheduled wave"
    return {LAUNCHPAD: "launchpad", CONFIGURED: "added to biaswatch.yaml"}.get(trigger.origin, "newly listed")


def _without(runs: dict[str, dg.DagsterRun], requests: list[dg.RunRequest]) -> list[dg.RunRequest]:
    return [request for request in requests if request.tags[WORK_TAG] not in runs]


def _collecting_runs(trigger: Trigger) -> list[dg.RunRequest]:
    config = {"order": trigger.request, "trigger_id": trigger.trigger_id, "attempt": trigger.attempts}
    options = {key: value for key, value in json.loads(trigger.options or "{}").items() if value is not None}
    return [
        partition_run(partition, f"{_COLLECT} {partition.demographic}", tags_of(trigger), config, options)
        for partition in trigger.partitions
    ]


def _analysing_runs(lake: Lake, trigger: Trigger) -> list[dg.RunRequest]:
    staleness = Staleness.of(lake)
    return [
        partition_run(partition, f"{_ANALYSE} {partition.wave} {partition.demographic}", tags_of(trigger))
        for partition in staleness.partitions(staleness.snapshot.partitions_of(trigger.model))
    ]


def _how_they_ended(
    instance: dg.DagsterInstance, lake: Lake, trigger: Trigger, runs: dict[str, dg.DagsterRun]
) -> RunsEnded:
    # An earlier wave that cannot be analysed is no reason to try this one again.
    failed = [run for work, run in runs.items() if not run.is_success and not work.startswith(_ANALYSE)]
    if not failed:
        return RunsEnded(verdicts=verdicts_of(lake.snapshot(), trigger.partitions))
    causes = [_cause(instance, run) for run in failed]
    errors = (each for each in causes if each and not isinstance(each, MonthlyCapError))
    return RunsEnded(
        error=next(map(str, errors), None),
        lost=None in causes,
        cap_reached=any(isinstance(each, MonthlyCapError) for each in causes),
    )


def _cause(instance: dg.DagsterInstance, run: dg.DagsterRun) -> BiaswatchError | None:
    records = instance.get_records_for_run(run.run_id, of_type=dg.DagsterEventType.STEP_FAILURE).records
    cause = why_failed(run.run_id, (record.event_log_entry.get_dagster_event() for record in records))
    return cause if isinstance(cause, BiaswatchError) else None


def _show_verdicts(instance: dg.DagsterInstance, trigger: Trigger, verdicts: str) -> None:
    """On each of the audit's runs, the one from the launchpad included."""
    for run in instance.get_runs(dg.RunsFilter(tags={TRIGGER_TAG: trigger.trigger_id})):
        instance.add_run_tags(run.run_id, {VERDICTS_TAG: verdicts.partition(". ")[0].removesuffix(".")})
