"""Recording in the lake how an attempt at a trigger's audit begins and ends.

An attempt is one run for each partition. `biaswatch.runs.next_runs` asks Dagster for them.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from biaswatch.platform.base.backoff import Backoff
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.collection.api.blocks import UnsuitableModelError
from biaswatch.platform.collection.audits import Audit, AuditRequest, missing_requests, pinned
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.collection.records import PromptTooLongError
from biaswatch.platform.config.setting_fates import RejectedSettingError
from biaswatch.platform.lake import Lake, Snapshot
from biaswatch.platform.lake.plans import plans_in
from biaswatch.platform.lake.watch_tables import CANCELLED_NOTE
from biaswatch.platform.studies import DEFAULT_STUDIES
from biaswatch.platform.studies.benchmarks.suites import SUITES
from biaswatch.platform.watch.records import LAUNCHPAD, Trigger, editing, find_trigger
from biaswatch.platform.watch.spend import month_after, wave_answers

BACKOFF = Backoff(first=15, factor=8, longest=12 * 3600)
# Failures in a row with no new answer. The next one abandons the trigger.
MOST_RETRIES = 5
# Time does not mend these, so they abandon it at once.
LASTING_ERRORS = (UnsuitableModelError, RejectedSettingError, PromptTooLongError)

SPEND_REACHED = "The month's cap on spend is reached."


@dataclass(frozen=True)
class RunsEnded:
    """How an attempt's runs ended. With nothing set, they all succeeded."""

    cancelled: bool = False
    # A run's process died, and so gave no reason.
    lost: bool = False
    cap_reached: bool = False
    error: str | None = None
    # Every run that failed did so with one of `LASTING_ERRORS`.
    is_lasting: bool = False
    # For an audit that was finished, its verdicts in a sentence.
    verdicts: str | None = None


def begin_attempt(trigger: Trigger, request: AuditRequest, audit: Audit, now: datetime) -> None:
    """The wave is on record before anything is bought, so that every run and retry goes on with it."""
    trigger.request, trigger.wave = pinned(request, audit).model_dump_json(), audit.wave
    trigger.demographics = ",".join(partition.demographic for partition in audit.partitions)
    if (prices := audit.model.entry.prices) and trigger.origin != LAUNCHPAD:
        trigger.input_price, trigger.output_price = prices.input, prices.output
    trigger.attempts += 1
    trigger.requests_sent, trigger.spent = 0, 0.0
    trigger.started_at = trigger.started_at if trigger.answers else now
    trigger.retry_at = None
    trigger.become("requested", now)


def end_attempt(lake: Lake, ending: Trigger, ended: RunsEnded, now: datetime) -> Trigger:
    """Gives the trigger as it now is. It is left alone if another attempt began after `ending` was read."""
    with editing(lake, Trigger) as triggers:
        trigger = find_trigger(triggers, ending.trigger_id)
        if not trigger.is_active or trigger.attempts != ending.attempts:
            return trigger
        # A damaged file fails the audit's runs, which say so. The earlier count then stands.
        with suppress(BiaswatchError):
            _count_answers(lake, trigger)
        if ended.cancelled:
            trigger.become("skipped", now, CANCELLED_NOTE)
        elif ended.error:
            fail_attempt(trigger, now, ended.error, is_lasting=ended.is_lasting)
        elif ended.cap_reached and not ended.lost:
            trigger.become("held", now, SPEND_REACHED)
            trigger.retry_at = month_after(now)
        elif ended.lost or not is_collected(lake.snapshot(), trigger):
            _back_off(trigger, now, "Its run was stopped or lost.")
        else:
            trigger.become("done", now, ended.verdicts)
        return trigger


def is_collected(snapshot: Snapshot, trigger: Trigger) -> bool:
    """Whether the lake has every answer that the trigger's attempt asks for, whatever its runs said."""
    if not trigger.request or not trigger.partitions:
        return False
    named = AuditRequest.model_validate_json(trigger.request).studies or DEFAULT_STUDIES
    studies = {*named, *(each for name in named for each in SUITES.get(name, ()))}
    plans = (plan for partition in trigger.partitions for plan in plans_in(snapshot, partition))
    return set(trigger.partitions) <= set(snapshot.partitions_of(trigger.model)) and not any(
        missing_requests(snapshot, plan) for plan in plans if plan.study.name in studies
    )


def fail_attempt(trigger: Trigger, now: datetime, error: str, *, is_lasting: bool = False) -> None:
    trigger.error = error
    _back_off(trigger, now, error, is_lasting=is_lasting)


def _count_answers(lake: Lake, trigger: Trigger) -> None:
    """An attempt that got further starts the count of failures again. A plan is finite, so that ends."""
    seal_abandoned(lake)
    answers = len(wave_answers(lake.snapshot(), trigger.model, trigger.wave))
    if answers > trigger.answers:
        trigger.answers, trigger.failures = answers, 0
    # The name of a wave that got no answer is free for others to take.
    trigger.wave = trigger.wave if trigger.answers else None


def _back_off(trigger: Trigger, now: datetime, why: str, *, is_lasting: bool = False) -> None:
    trigger.failures += 1
    if trigger.origin == LAUNCHPAD:
        # Whoever launched it may have set a cap, which a retry would spend again.
        note = f"{why} Re-execute its run to carry on."
    elif is_lasting:
        again = "when its entry in biaswatch.yaml changes" if trigger.is_first_audit else "at the next tick"
        note = f"It is tried again {again}. {why}"
    elif trigger.failures > MOST_RETRIES:
        note = f"Given up after {trigger.failures} failures in a row. {why}"
    else:
        trigger.become("waiting", now, why)
        trigger.retry_at = now + timedelta(seconds=BACKOFF.after(trigger.failures))
        return
    trigger.become("abandoned", now, note)
    trigger.error, trigger.retry_at = why, None
