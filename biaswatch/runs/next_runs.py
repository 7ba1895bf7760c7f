"""Taking an attempt at a trigger's audit through its runs.

First comes a run for each partition, and then the judge's runs, if answers wait for one. Then comes a run for
each of the model's partitions that is still stale, since an earlier wave that another coder read would look
like drift. Last comes compare_audits. What is due follows from the runs that Dagster has, so a request that
was lost is simply made again.
"""

import json
from contextlib import suppress
from datetime import datetime

import dagster as dg

from biaswatch.assets.buying import CANCELLED_STATUSES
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
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.judging.backlog import backlog, judged_with
from biaswatch.platform.judging.judge import configured_judge
from biaswatch.platform.lake import Lake
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch.attempts import LASTING_ERRORS, RunsEnded, end_attempt
from biaswatch.platform.watch.records import CONFIGURED, LAUNCHPAD, Trigger
from biaswatch.platform.watch.spend import MonthlyCapError
from biaswatch.resources.liveness import has_process
from biaswatch.runs.failures import why_failed
from biaswatch.runs.jobs import compare_audits
from biaswatch.runs.recovery import drop_key_if_empty
from biaswatch.runs.run_requests import job_run, judge_run, partition_run

_COLLECT, _JUDGE, _ANALYSE, _COMPARE = "collect", "judge", "analyse", "compare"


def advance(instance: dg.DagsterInstance, lake: Lake, trigger: Trigger, now: datetime) -> list[dg.RunRequest]:
    """The runs that an active trigger needs next. When all its runs have ended, this ends its attempt."""
    try:
        outcome = _next_runs_or_ending(instance, lake, trigger)
    except InputError:
        raise  # A mistake in the configuration pauses the attempt.
    except BiaswatchError as error:
        outcome = RunsEnded(error=str(error))
    if isinstance(outcome, list):
        return outcome
    ended = end_attempt(lake, trigger, outcome, now)
    if ended.status == "done" and ended.note:
        # On each of the audit's runs, the one from the launchpad included.
        for run in instance.get_runs(dg.RunsFilter(tags={TRIGGER_TAG: trigger.trigger_id})):
            instance.add_run_tags(run.run_id, {VERDICTS_TAG: ended.note})
    elif not ended.is_active and trigger.partitions:
        drop_key_if_empty(instance, lake, trigger.partitions[0].audit)
    return []


def _next_runs_or_ending(
    instance: dg.DagsterInstance, lake: Lake, trigger: Trigger
) -> list[dg.RunRequest] | RunsEnded:
    if not trigger.partitions:  # Only a trigger that was active in a home of format 1 has none.
        return RunsEnded(lost=True)
    attempt = dg.RunsFilter(tags={ATTEMPT_TAG: attempt_name(trigger.trigger_id, trigger.attempts)})
    every_run = instance.get_runs(attempt, ascending=True)
    unfinished = [run for run in every_run if not run.is_finished or has_process(run, lake.home)]
    # A run that was re-executed gives way to the later one.
    runs = {run.tags.get(WORK_TAG, run.run_id): run for run in every_run}
    if any(run.status in CANCELLED_STATUSES for run in runs.values()):
        for run in unfinished:
            if run.status not in CANCELLED_STATUSES:
                instance.run_coordinator.cancel_run(run.run_id)
        return [] if unfinished else RunsEnded(cancelled=True)
    if due := _not_yet_run(_collecting_runs(trigger), runs):
        add_partitions(instance, trigger.partitions)
    if due or unfinished:
        return due
    stored = lake.snapshot().partitions_of(trigger.model)
    if _COMPARE not in runs and set(trigger.partitions) & set(stored):
        add_partitions(instance, stored)
        has_begun_analysing = any(work.startswith(_ANALYSE) for work in runs)
        if not has_begun_analysing and (judging := _not_yet_run(_judging_runs(lake, trigger), runs)):
            return judging
        analysing = _not_yet_run(_analysing_runs(lake, trigger), runs)
        return analysing or [job_run(compare_audits.name, _COMPARE, tags_of(trigger))]
    return _how_they_ended(instance, lake, trigger, runs)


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
        return "confirming wave" if trigger.confirms else "scheduled wave"
    return {LAUNCHPAD: "launchpad", CONFIGURED: "added to biaswatch.yaml"}.get(trigger.origin, "newly listed")


def _not_yet_run(requests: list[dg.RunRequest], runs: dict[str, dg.DagsterRun]) -> list[dg.RunRequest]:
    return [request for request in requests if request.tags[WORK_TAG] not in runs]


def _collecting_runs(trigger: Trigger) -> list[dg.RunRequest]:
    config = {"order": trigger.request, "trigger_id": trigger.trigger_id, "attempt": trigger.attempts}
    options = _options(trigger)
    return [
        partition_run(partition, f"{_COLLECT} {partition.demographic}", tags_of(trigger), config, options)
        for partition in trigger.partitions
    ]


def _options(trigger: Trigger) -> dict[str, object]:
    return {key: value for key, value in json.loads(trigger.options or "{}").items() if value is not None}


def _judging_runs(lake: Lake, trigger: Trigger) -> list[dg.RunRequest]:
    judge = None
    # A mistake in the judge's entry must not hold up the results. The sensor ask_judge reports it.
    with suppress(InputError):
        judge = configured_judge(lake.home)
    if judge is None:
        return []
    snapshot, caps, options = lake.snapshot(), {"trigger_id": trigger.trigger_id}, _options(trigger)
    waiting = backlog(snapshot, load_catalog(lake.home), judge, judged_with(snapshot, trigger.partitions))
    return [
        judge_run(each, f"{_JUDGE} {each.wave} {each.demographic}", tags_of(trigger), caps, options)
        for each in waiting.partitions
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
    # Neither the judge, nor an earlier wave that cannot be analysed, is a reason to try this one again.
    unsuccessful = {work: run for work, run in runs.items() if not run.is_success}
    failed = [run for work, run in unsuccessful.items() if not work.startswith((_JUDGE, _ANALYSE))]
    if not failed:
        judging = [run for work, run in unsuccessful.items() if work.startswith(_JUDGE)][:1]
        unread = [f"The judge left answers unread. {_cause(instance, run) or ''}".strip() for run in judging]
        verdicts = verdicts_of(lake.snapshot(), trigger.partitions)
        return RunsEnded(verdicts=" ".join(filter(None, [verdicts, *unread])) or None)
    causes = [_cause(instance, run) for run in failed]
    errors = (each for each in causes if each and not isinstance(each, MonthlyCapError))
    return RunsEnded(
        error=next(map(str, errors), None),
        is_lasting=all(isinstance(each, LASTING_ERRORS) for each in causes),
        lost=None in causes,
        cap_reached=any(isinstance(each, MonthlyCapError) for each in causes),
    )


def _cause(instance: dg.DagsterInstance, run: dg.DagsterRun) -> BiaswatchError | None:
    records = instance.get_records_for_run(run.run_id, of_type=dg.DagsterEventType.STEP_FAILURE).records
    cause = why_failed(run.run_id, (record.event_log_entry.get_dagster_event() for record in records))
    return cause if isinstance(cause, BiaswatchError) else None
