"""Telling the webhook."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import dagster as dg

from biaswatch.assets.run_tags import ATTEMPT_TAG, COMMAND_TAG, WORK_TAG
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.config.file import load_alerts, load_config
from biaswatch.platform.lake import Lake
from biaswatch.platform.pipeline.outdated import declarations_fingerprint
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch.alert_events import RECENT, inbox_events, trigger_events
from biaswatch.platform.watch.alerts import AlertEvent, deliver, raise_alerts
from biaswatch.platform.watch.confirmations import raise_result_alerts
from biaswatch.platform.watch.mistakes import mistakes_in
from biaswatch.runs.import_inbox import import_inbox
from biaswatch.runs.jobs import audit_partition, compare_audits, judge_partition
from biaswatch.runs.start_audit import start_audit
from biaswatch.runs.triggered_audit import triggered_audit
from biaswatch.sensors.ticks import EVERY_OTHER_ROUND, failing_plainly

_JOBS = (audit_partition.name, compare_audits.name, import_inbox.name, start_audit.name, triggered_audit.name)
# Someone who is still editing the file needs no alert.
_LEFT_ALONE = timedelta(minutes=5)


@dg.sensor(
    description="Tells the webhook under `alerts:` of each breach, drift and failure, once.",
    **EVERY_OTHER_ROUND,
)
@failing_plainly
def send_alerts(context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]) -> dg.SkipReason:
    if (settings := load_alerts(lake.home)) is None:
        return dg.SkipReason("There is no webhook in biaswatch.yaml.")
    now = datetime.now(UTC)
    try:
        mistakes = _gather(context, lake, now)
    except InputError as error:
        mistakes = [str(error)]
    edited = datetime.fromtimestamp(lake.home.config_file.stat().st_mtime, UTC)
    if now - edited >= _LEFT_ALONE:
        subjects = {text: f"mistake/{fingerprint(text, edited.isoformat())}" for text in mistakes}
        raise_alerts(lake, [AlertEvent("failure", subject, text) for text, subject in subjects.items()], now)
    sent, fault = deliver(lake, settings, now)
    said = " ".join([*mistakes, f"Messages sent: {sent}.", *([fault] if fault else [])])
    if mistakes:
        raise InputError(said)
    return dg.SkipReason(said)


def _gather(context: dg.SensorEvaluationContext, lake: Lake, now: datetime) -> list[str]:
    """Raise all that is new, and give the mistakes in the configuration."""
    config = load_config(lake.home)
    failures = [*trigger_events(lake.snapshot(), config, now), *inbox_events(lake.home, now)]
    raise_alerts(lake, [*failures, *_failed_runs(context.instance, now)], now)
    # Judging every audit is the costly part, so it waits for something to change, or for the next hour.
    snapshot = lake.snapshot()
    declared = declarations_fingerprint(config, load_catalog(lake.home), lake.home, snapshot)
    state = fingerprint(snapshot.version, declared, f"{now:%Y-%m-%d %H}")
    if state != context.cursor:
        raise_result_alerts(lake, config, now)
        context.update_cursor(state)
    return list(mistakes_in(lake, config))


def _failed_runs(instance: dg.DagsterInstance, now: datetime) -> Iterator[AlertEvent]:
    failed = dg.RunsFilter(statuses=[dg.DagsterRunStatus.FAILURE], updated_after=now - RECENT)
    for run in instance.get_runs(failed):
        # A command reports its own failures. A trigger's are told from the lake, once for all attempts.
        if run.job_name == judge_partition.name and COMMAND_TAG not in run.tags:
            # A judge that is down, or over the cap, fails in every partition.
            text = f"The judge left answers unread. The reason is in `biaswatch ui`, under run {run.run_id}."
            yield AlertEvent("failure", f"judge/{now:%Y-%m-%d}", text)
        elif run.job_name in _JOBS and not {COMMAND_TAG, ATTEMPT_TAG} & run.tags.keys():
            # A sensor requests the same work again, and that is one failure.
            subject = run.tags.get(WORK_TAG, run.run_id)
            text = f"A run of {run.job_name} failed. Its log is in `biaswatch ui`, under run {run.run_id}."
            yield AlertEvent("failure", f"run/{subject}", text)
