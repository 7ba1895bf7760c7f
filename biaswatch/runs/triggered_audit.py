"""The job that a schedule launches. Only this run records the tick, so previewing one changes nothing.

The job and its op buy nothing themselves. They keep the names that stored runs and users' configs have.
"""

from datetime import UTC, datetime

import dagster as dg
from pydantic import Field

from biaswatch.assets.describe import plain_failures
from biaswatch.assets.run_tags import TRIGGER_TAG
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.by_request import retry_now
from biaswatch.platform.watch.noticing import notice_tick
from biaswatch.platform.watch.schedules import record_schedules
from biaswatch.runs.start_audit import point_to_runs, refuse_without_sensor


class TriggerConfig(dg.Config):
    schedule: str | None = Field(default=None, description="The schedule whose latest tick has come.")
    trigger_id: str | None = Field(default=None, description="Or a row of the table triggers to carry on.")
    attempt: int | None = Field(default=None, description="Ignored. The first release's runs have it.")


@dg.op
def attempt_audit(
    context: dg.OpExecutionContext, config: TriggerConfig, lake: dg.ResourceParam[Lake]
) -> None:
    now = datetime.now(UTC)
    with plain_failures():
        refuse_without_sensor(context.instance)
        if config.trigger_id:
            point_to_runs(context, retry_now(lake, config.trigger_id, now))
            return
        settings = load_config(lake.home)
        if (track := record_schedules(lake, settings.track).get(config.schedule or "")) is None:
            raise InputError(f"No entry under track in biaswatch.yaml has the schedule {config.schedule!r}.")
        triggers = notice_tick(lake, settings, track, now, fired=True)
    for trigger in triggers:
        context.log.info(
            "%s: the runs of its wave have the tag %s=%s.", trigger.model, TRIGGER_TAG, trigger.trigger_id
        )


@dg.job(executor_def=dg.in_process_executor)
def triggered_audit() -> None:
    """Records a schedule's tick, for the sensor start_audits to run. To start an audit, use start_audit."""
    attempt_audit()
