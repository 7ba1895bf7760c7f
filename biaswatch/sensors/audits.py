"""Starting the audits that lists, `models:` and `track:` call for.

Dagster reads schedules only when it loads the code, so the sensor keeps the time as well. Both note a tick
in the same row of the lake, and whichever comes second finds nothing to do.
"""

import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import dagster as dg

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.mistakes import mistakes_in
from biaswatch.platform.watch.noticing import notice_configured, notice_tick
from biaswatch.platform.watch.queue import RunState, release_due
from biaswatch.platform.watch.records import Trigger, rows_of
from biaswatch.runs.routing import WorkerQueues
from biaswatch.runs.unattended import TriggerConfig, attempt_audit, triggered_audit
from biaswatch.sensors.ticks import EVERY_ROUND, LOGGERS, UNFINISHED, skipping_on_faults

_ATTEMPT_TAG = "biaswatch/attempt"

Requested = list[dg.RunRequest] | dg.SkipReason


@dg.sensor(job_name=triggered_audit.name, **EVERY_ROUND)
@skipping_on_faults
def start_audits(context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]) -> Requested:
    """Audits new models and tracked ones, within the limits, and carries on what failed or was held back."""
    if isinstance(launcher := context.instance.run_launcher, WorkerQueues):
        launcher.resend_lost_runs()
    config, now = load_config(lake.home), datetime.now(UTC)
    notice_configured(lake, config, now)
    stopped = _stopped_schedules(context.instance) if config.track else set()
    for track in config.track:
        if schedule_name(track) not in stopped:
            notice_tick(lake, config, track, now)
    return _requests(context.instance, lake, config, now)


def track_schedules(home: Path) -> list[dg.ScheduleDefinition]:
    """A file with a mistake in it gives none. The sensors then say what it is."""
    with suppress(InputError):
        return list({schedule_name(each): _schedule(each) for each in load_config(Home(home)).track}.values())
    return []


def schedule_name(track: Track) -> str:
    models = re.sub(r"[^A-Za-z0-9]+", "_", "_".join(track.models))[:40].strip("_")
    return f"track_{models}_{fingerprint(track.model_dump_json())[:6]}"


def _schedule(track: Track) -> dg.ScheduleDefinition:
    @dg.schedule(
        cron_schedule=track.cron,
        job_name=triggered_audit.name,
        name=schedule_name(track),
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description=f"A new wave, for an entry in biaswatch.yaml: {track.origin}.",
    )
    @skipping_on_faults
    def new_wave(context: dg.ScheduleEvaluationContext, lake: dg.ResourceParam[Lake]) -> Requested:
        config, now = load_config(lake.home), datetime.now(UTC)
        if track not in config.track:
            return dg.SkipReason("This entry of biaswatch.yaml has changed since the code was loaded.")
        # The UI's preview evaluates ticks that are yet to come, and they must start nothing.
        if context.scheduled_execution_time != track.latest_tick(now):
            return dg.SkipReason("This is not the latest tick.")
        notice_tick(lake, config, track, now, fired=True)
        return _requests(context.instance, lake, config, now)

    return new_wave


def _requests(instance: dg.DagsterInstance, lake: Lake, config: Config, now: datetime) -> Requested:
    on_workers = isinstance(instance.run_launcher, WorkerQueues)
    released = release_due(
        lake, config, now, partial(_run_state, instance, on_workers), on_workers=on_workers
    )
    return [_request(trigger) for trigger in released] or dg.SkipReason(_state_of_affairs(lake, config))


def _attempt(trigger: Trigger) -> str:
    return f"{trigger.trigger_id}.{trigger.attempts}"


def _request(trigger: Trigger) -> dg.RunRequest:
    config = TriggerConfig(trigger_id=trigger.trigger_id, attempt=trigger.attempts)
    return dg.RunRequest(
        run_key=_attempt(trigger),
        run_config=dg.RunConfig({attempt_audit.name: config}, loggers=LOGGERS),
        tags={_ATTEMPT_TAG: _attempt(trigger), "model": trigger.model, "origin": trigger.origin},
    )


def _run_state(instance: dg.DagsterInstance, on_workers: bool, trigger: Trigger) -> RunState:
    runs = instance.get_runs(dg.RunsFilter(tags={_ATTEMPT_TAG: _attempt(trigger)}), limit=1)
    status = runs[0].status if runs else None
    if status in (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED):
        return "cancelled"
    # Waiting for a worker is no fault, however long it takes. If the worker dies, the run's own lock tells.
    if status == dg.DagsterRunStatus.QUEUED or (on_workers and status in UNFINISHED):
        return "queued"
    return "started" if status in UNFINISHED else "ended"


def _stopped_schedules(instance: dg.DagsterInstance) -> set[str]:
    """Those that someone turned off in the UI."""
    return {each.instigator_name for each in instance.all_instigator_state() if not each.is_running}


def _state_of_affairs(lake: Lake, config: Config) -> str:
    notes = Counter((each.status, each.note) for each in rows_of(lake.snapshot(), Trigger) if each.is_open)
    lines = [f"{count} {status}" + (f": {note}" if note else ".") for (status, note), count in notes.items()]
    return " ".join([*mistakes_in(lake, config), *lines]) or "No audit is due."
