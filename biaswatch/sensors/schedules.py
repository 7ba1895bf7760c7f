"""A Dagster schedule for each entry under `track:`."""

from contextlib import suppress
from datetime import UTC, datetime

import dagster as dg

from biaswatch.assets.run_tags import MODEL_TAG, REASON_TAG
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.home import Home
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.records import Schedule, rows_of
from biaswatch.platform.watch.schedules import name_schedules
from biaswatch.runs.run_requests import LOGGERS
from biaswatch.runs.triggered_audit import TriggerConfig, attempt_audit, triggered_audit
from biaswatch.sensors.ticks import failing_plainly


def track_schedules(home: Home) -> list[dg.ScheduleDefinition]:
    """A file with a mistake in it gives none. The sensors then say what it is."""
    with suppress(BiaswatchError):
        return [_schedule(name, track) for name, track in _tracks(Lake(home)).items()]
    return []


def _tracks(lake: Lake) -> dict[str, Track]:
    tracks = load_config(lake.home).track
    return name_schedules(tracks, rows_of(lake.snapshot(), Schedule)) if tracks else {}


def _schedule(name: str, as_loaded: Track) -> dg.ScheduleDefinition:
    @dg.schedule(
        cron_schedule=as_loaded.cron,
        job_name=triggered_audit.name,
        name=name,
        execution_timezone="UTC",
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description=f"A new wave of {', '.join(as_loaded.models)}, from `track` in biaswatch.yaml.",
    )
    @failing_plainly
    def new_wave(
        context: dg.ScheduleEvaluationContext, lake: dg.ResourceParam[Lake]
    ) -> dg.RunRequest | dg.SkipReason:
        """It writes nothing, since the UI's preview calls it too."""
        if (track := _tracks(lake).get(name)) is None:
            return dg.SkipReason("This entry has left biaswatch.yaml since the code was loaded.")
        if context.scheduled_execution_time != track.latest_tick(datetime.now(UTC)):
            return dg.SkipReason("This is not the latest tick of the entry as it is now.")
        return dg.RunRequest(
            run_config=dg.RunConfig({attempt_audit.name: TriggerConfig(schedule=name)}, loggers=LOGGERS),
            tags={MODEL_TAG: ", ".join(track.models), REASON_TAG: "scheduled wave"},
        )

    return new_wave
