"""The jobs that sensors and schedules request. Each partition, and then the report, is a run of its own."""

import time
from dataclasses import replace
from datetime import UTC, datetime

import dagster as dg
from filelock import FileLock
from pydantic import Field

from biaswatch.assets.describe import plain_failures
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.lake import Lake
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch import inbox
from biaswatch.platform.watch.attempts import Attempt, claimed
from biaswatch.runs.runner import Runner, known_alive


class TriggerConfig(dg.Config):
    trigger_id: str = Field(description="A row of the table triggers.")
    attempt: int = Field(description="A run of any attempt but the awaited one does nothing.")


@dg.op
def attempt_audit(
    context: dg.OpExecutionContext,
    config: TriggerConfig,
    lake: dg.ResourceParam[Lake],
    clients: dg.ResourceParam[CollectionOptions],
) -> None:
    runner = Runner(context.instance, context.repository_def.get_job, lake)
    with (
        plain_failures(),
        known_alive(context, lake),
        claimed(lake, config.trigger_id, config.attempt, datetime.now(UTC)) as attempt,
    ):
        if attempt is None:
            context.log.info("This attempt is no longer awaited.")
            return
        try:
            stopped = _collect_and_compare(context, runner, attempt, clients)
        except BiaswatchError as error:
            stopped = error
        except Exception as error:
            attempt.end(datetime.now(UTC), f"{type(error).__name__}. The log is under run {context.run_id}.")
            raise
        trigger = attempt.end(datetime.now(UTC), str(stopped) if stopped else None)
        if trigger.status == "held":
            context.log.warning("%s", stopped)
        elif stopped:
            raise stopped


def _collect_and_compare(
    context: dg.OpExecutionContext, runner: Runner, attempt: Attempt, clients: CollectionOptions
) -> BiaswatchError | None:
    if (begun := attempt.begin(datetime.now(UTC))) is None:
        context.log.info("The model has been audited meanwhile.")
        return None
    order, audit = begun
    context.log.info("Auditing %s in wave %s.", audit.model.name, audit.wave)
    stopped = runner.audit(order, audit, replace(clients, budget=attempt.allowance))
    if set(audit.partitions) & set(runner.lake.snapshot().partitions):
        runner.compare_with_history([audit.model.name])
    return stopped


@dg.job(executor_def=dg.in_process_executor)
def triggered_audit() -> None:
    """An audit that a sensor or a schedule called for. To start one yourself, use start_audit."""
    attempt_audit()


@dg.op
def import_ready_files(context: dg.OpExecutionContext, lake: dg.ResourceParam[Lake]) -> None:
    runner = Runner(context.instance, context.repository_def.get_job, lake)
    with plain_failures(), known_alive(context, lake):
        with FileLock(inbox.inbox_lock(lake.home)):
            catalog = load_catalog(lake.home)
            files = [inbox.take(lake, catalog, path) for path in inbox.ready_files(lake.home, time.time())]
            partitions = [each for file in files for each in file.partitions]
            # A file leaves the inbox last, so that a run that is killed leaves its work to the next.
            failures = list(runner.analyse(partitions).values())
            for file in files:
                context.log.info("%s: %s", file.path.name, file.refusal or f"{file.added:,} answers added.")
                inbox.set_aside(file)
        if partitions:
            runner.compare_with_history({each.model for each in partitions})
        if failures:
            raise failures[0]


@dg.job(executor_def=dg.in_process_executor)
def import_inbox() -> None:
    """Imports and analyses each file in the home's inbox/, then moves it to imported/ or refused/."""
    import_ready_files()
