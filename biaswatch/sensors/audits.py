"""Starting and following the audits that lists, `models:`, `track:` and the launchpad call for."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

import dagster as dg

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.config.models import Model
from biaswatch.platform.config.naming import last_source
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.plans import stored_plans
from biaswatch.platform.watch.mistakes import mistakes_in
from biaswatch.platform.watch.noticing import notice_configured, notice_tick
from biaswatch.platform.watch.queue import release_due
from biaswatch.platform.watch.records import CONFIGURED, Trigger, rows_of
from biaswatch.platform.watch.schedules import record_schedules
from biaswatch.runs.jobs import audit_partition, compare_audits, judge_partition
from biaswatch.runs.next_runs import advance
from biaswatch.runs.recovery import close_dead_runs
from biaswatch.runs.routing import WorkerQueues
from biaswatch.runs.start_audit import START_AUDITS, switched_off
from biaswatch.sensors.ticks import EVERY_ROUND, failing_plainly


@dg.sensor(
    name=START_AUDITS,
    jobs=[audit_partition, judge_partition, compare_audits],
    description="Requests the runs of new, tracked and launched audits, within the limits, and carries on "
    "those that failed or were held back.",
    **EVERY_ROUND,
)
@failing_plainly
def start_audits(
    context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]
) -> list[dg.RunRequest] | dg.SkipReason:
    instance, now = context.instance, datetime.now(UTC)
    if on_workers := isinstance(launcher := instance.run_launcher, WorkerQueues):
        launcher.resend_lost_runs()
    close_dead_runs(instance, lake)
    # Before the file is read, so that a mistake in it does not keep a cancelled audit's other runs going.
    active = (each for each in rows_of(lake.snapshot(), Trigger) if each.is_active)
    requests = [request for trigger in active for request in advance(instance, lake, trigger, now)]
    try:
        return _start_due(instance, lake, now, requests, on_workers)
    except BiaswatchError:
        # A failed tick launches nothing, so the audits under way come first. The next tick tells of it.
        if requests:
            return requests
        raise


def _start_due(
    instance: dg.DagsterInstance, lake: Lake, now: datetime, requests: list[dg.RunRequest], on_workers: bool
) -> list[dg.RunRequest] | dg.SkipReason:
    config = load_config(lake.home)
    notice_configured(lake, config, now)
    # Dagster reads schedules only when it loads the code, so this sensor keeps their time as well. Both
    # note a tick in the same row of the lake, and whichever comes second finds nothing to do.
    schedules = record_schedules(lake, config.track)
    off = schedules.keys() & switched_off(instance) if schedules else set()
    for name, track in schedules.items():
        if name not in off:
            notice_tick(lake, config, track, now)
    for trigger in release_due(
        lake, config, now, switched_off=[schedules[name] for name in off], on_workers=on_workers
    ):
        requests += advance(instance, lake, trigger, now)
    if requests:
        return requests
    state = [*_unfinished(lake), *_unaudited(lake, config), *(f"{name} is off." for name in sorted(off))]
    if mistakes := list(mistakes_in(lake, config)):
        raise InputError(" ".join([*mistakes, *state]))
    return dg.SkipReason(" ".join(state) or "No audit is due.")


def _unfinished(lake: Lake) -> Iterator[str]:
    notes = Counter((each.status, each.note) for each in rows_of(lake.snapshot(), Trigger) if each.is_open)
    for (status, note), count in notes.items():
        yield f"{count} {status}" + (f": {note}" if note else ".")


def _unaudited(lake: Lake, config: Config) -> Iterator[str]:
    """Why an entry under `models:` has no audit as it is written now, where none is coming."""
    snapshot = lake.snapshot()
    first_audits = {each.model: each for each in rows_of(snapshot, Trigger) if each.origin == CONFIGURED}
    for name, entry in config.models.items():
        current, source = snapshot.current_name(name), Model(name, entry).source
        trigger, bound = first_audits.get(current), last_source(stored_plans(snapshot, current))
        if bound and source.model_id != bound.model_id:
            yield f"{name} was audited as {bound}. To audit its new id, launch start_audit with rebind."
        elif trigger and trigger.status in ("skipped", "abandoned") and not snapshot.partitions_of(current):
            yield f"{name} is not audited. {trigger.note}"
