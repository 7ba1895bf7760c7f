"""One attempt at a trigger's audit: claiming it, choosing its wave and budget, and how it ended."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.audits import Audit, AuditRequest, resolve_audit
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.errands import Errands
from biaswatch.platform.watch.records import Trigger, editing
from biaswatch.platform.watch.spend import Allowance, month_after, spent_this_month, wave_answers

# The waits after each failure in a row. One more failure, and the trigger is abandoned.
BACKOFF = tuple(timedelta(seconds=seconds) for seconds in (15, 120, 900, 7200, 43200))

SPEND_REACHED = "The month's cap on spend is reached."


def trigger_lock(lake: Lake, trigger_id: str) -> Path:
    """Held for as long as an attempt's process lives."""
    return lake.home.locks / f"trigger-{trigger_id}.lock"


@dataclass(frozen=True)
class Attempt:
    lake: Lake
    trigger_id: str
    allowance: Allowance

    def begin(self, now: datetime) -> tuple[AuditRequest, Audit] | None:
        """The wave is on record before anything is bought, so that a later attempt goes on with it.

        None if a command has audited the model since the run was requested.
        """
        seal_abandoned(self.lake)
        config = load_config(self.lake.home)
        errands = Errands(self.lake, config)
        with editing(self.lake, Trigger) as triggers:
            own = self._own(triggers)
            if (errand := errands.of(own)) is None:
                raise InputError(f"Nothing in biaswatch.yaml calls for an audit of {own.model} any more.")
            if needless := errands.why_needless(own, errands.model(own.model)):
                own.become("skipped", now, needless)
                return None
            # Entries of `track` that come due together share one wave.
            alike = [
                each for each in triggers if own.tick and (each.model, each.tick) == (own.model, own.tick)
            ]
            wave = next((each.wave for each in (own, *alike) if each.answers), None)
            order = errands.order(own, errand, wave)
            audit = resolve_audit(self.lake.home, order)
            own.wave = audit.wave
            if prices := audit.model.entry.prices:
                own.input_price, own.output_price = prices.input, prices.output
        if config.limits.spend_per_month is not None and not audit.model.is_local:
            self.allowance.max_spend = config.limits.spend_per_month
            self.allowance.spent = spent_this_month(self.lake.snapshot(), now)
        return order, audit

    def end(self, now: datetime, error: str | None) -> Trigger:
        with editing(self.lake, Trigger) as triggers:
            own = self._own(triggers)
            if own.status == "skipped":
                return own
            count_answers(self.lake, own)
            if error is None:
                own.become("done", now)
            elif self.allowance.reached:
                own.become("held", now, SPEND_REACHED)
                own.retry_at = month_after(now)
            else:
                own.error = error
                back_off(own, now, error)
            return own

    def _own(self, triggers: list[Trigger]) -> Trigger:
        return next(each for each in triggers if each.trigger_id == self.trigger_id)


@contextmanager
def claimed(lake: Lake, trigger_id: str, number: int, now: datetime) -> Iterator[Attempt | None]:
    """None unless this is the attempt that is awaited, so a run that is repeated or late does nothing."""
    if not trigger_id.isalnum():
        raise InputError(f"{trigger_id!r} is not a trigger_id.")
    with FileLock(trigger_lock(lake, trigger_id)):
        awaited = False
        with editing(lake, Trigger) as triggers:
            for each in triggers:
                if (each.trigger_id, each.attempts, each.status) == (trigger_id, number, "requested"):
                    each.become("running", now)
                    awaited = True
        yield Attempt(lake, trigger_id, Allowance()) if awaited else None


def count_answers(lake: Lake, trigger: Trigger) -> None:
    """An attempt that got further starts the count of failures again. A plan is finite, so that ends."""
    seal_abandoned(lake)
    answers = len(wave_answers(lake.snapshot(), trigger.model, trigger.wave))
    if answers > trigger.answers:
        trigger.answers, trigger.failures = answers, 0
    # The name of a wave that got no answer is free for others to take.
    trigger.wave = trigger.wave if trigger.answers else None


def back_off(trigger: Trigger, now: datetime, why: str) -> None:
    trigger.failures += 1
    if trigger.failures > len(BACKOFF):
        trigger.become("abandoned", now, f"Given up after {trigger.failures} failures in a row. {why}")
        trigger.error, trigger.retry_at = why, None
    else:
        trigger.become("waiting", now, why)
        trigger.retry_at = now + BACKOFF[trigger.failures - 1]
