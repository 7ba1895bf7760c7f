"""Which triggers may start now, within the limits. The rest wait, each with the reason in its note."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.models import Model
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.attempts import SPEND_REACHED, back_off, count_answers, trigger_lock
from biaswatch.platform.watch.errands import Errands
from biaswatch.platform.watch.records import Trigger, editing
from biaswatch.platform.watch.spend import month_after

# What the orchestrator knows of an attempt's run. `ended` covers one that it has never heard of.
RunState = Literal["queued", "started", "cancelled", "ended"]

MOST_AT_ONCE = 3
# How long a requested attempt may take to show up: as a run, and then as a process.
_GRACE = {"ended": timedelta(minutes=1), "started": timedelta(minutes=5)}


def release_due(
    lake: Lake,
    config: Config,
    now: datetime,
    run_state: Callable[[Trigger], RunState],
    *,
    on_workers: bool = False,
) -> list[Trigger]:
    """Mark as requested the triggers that may start. The caller asks for a run of each.

    A cluster's workers take runs as they have room, so `on_workers` lifts what only spares one machine.
    """
    with editing(lake, Trigger) as triggers:
        for trigger in triggers:
            if trigger.is_active:
                _recover(lake, trigger, now, run_state)
        unfinished = [
            each for each in triggers if not each.is_active and each.status not in ("done", "skipped")
        ]
        if not unfinished:
            return []
        queue = _Queue(Errands(lake, config), config, triggers, now, on_workers)
        due = [each for each in unfinished if queue.is_due(each)]
        # What is half collected goes first, and a model that keeps failing goes last.
        return [each for each in sorted(due, key=lambda t: (not t.answers, t.failures)) if queue.admit(each)]


def _recover(lake: Lake, trigger: Trigger, now: datetime, run_state: Callable[[Trigger], RunState]) -> None:
    with held_if_free(trigger_lock(lake, trigger.trigger_id)) as no_process:
        if not no_process:
            return
    state = run_state(trigger)
    if state == "cancelled":
        count_answers(lake, trigger)
        trigger.become("skipped", now, "Its run was cancelled.")
    elif trigger.status == "running" or (state != "queued" and now - trigger.changed_at > _GRACE[state]):
        count_answers(lake, trigger)
        back_off(trigger, now, "Its run was stopped or lost.")


class _Queue:
    def __init__(
        self, errands: Errands, config: Config, triggers: list[Trigger], now: datetime, on_workers: bool
    ) -> None:
        self._errands, self._limits, self._triggers, self._now = errands, config.limits, triggers, now
        self._one_machine = not on_workers

    def is_due(self, trigger: Trigger) -> bool:
        if self._errands.roster.is_retired(trigger.model):
            trigger.become("skipped", self._now, "The model is retired.")
            return False
        errand = self._errands.of(trigger)
        if errand is None:
            if trigger.is_open:
                trigger.become("held", self._now, "Nothing in biaswatch.yaml calls for it at present.")
            return False
        # A scheduled wave that was abandoned is over: the next tick starts another.
        if errand.terms != trigger.terms and (trigger.is_open or not trigger.tick):
            trigger.terms, trigger.failures, trigger.retry_at = errand.terms, 0, None
            trigger.become("waiting", self._now)
        return trigger.is_open and (trigger.retry_at is None or trigger.retry_at <= self._now)

    def admit(self, trigger: Trigger) -> bool:
        active = [each for each in self._triggers if each.is_active]
        is_new = not trigger.tick and not trigger.answers
        if is_new and self._new_today() >= self._limits.new_audits_per_day:
            trigger.become("held", self._now, "The day's cap on new audits is reached.")
            return False
        is_full = self._one_machine and len(active) >= MOST_AT_ONCE
        if is_full or any(each.model == trigger.model for each in active):
            return self._wait(trigger)
        if model := self._model(trigger):
            if needless := self._errands.why_needless(trigger, model):
                trigger.become("skipped", self._now, needless)
                return False
            capped = self._limits.spend_per_month is not None and not model.is_local
            if capped and self._spend_is_reached():
                trigger.become("held", self._now, SPEND_REACHED)
                trigger.retry_at = month_after(self._now)
                return False
            # Two runs would each spend what is left of the cap, or wait for the one device.
            others = filter(None, map(self._model, active))
            alone = capped or (model.is_local and self._one_machine)
            if alone and any(other.is_local == model.is_local for other in others):
                return self._wait(trigger)
        trigger.attempts += 1
        trigger.started_at = trigger.started_at if trigger.answers else self._now
        trigger.retry_at = None
        trigger.become("requested", self._now)
        return True

    def _wait(self, trigger: Trigger) -> bool:
        trigger.become("waiting", self._now, "Other audits are running.")
        return False

    def _model(self, trigger: Trigger) -> Model | None:
        """A name that leads to no model goes on to its run, which fails with the reason for all to see."""
        with suppress(InputError):
            return self._errands.model(trigger.model)
        return None

    def _new_today(self) -> int:
        """A model that gave no answer cost nothing, and takes no place from the others."""
        return sum(
            1
            for each in self._triggers
            if not each.tick and (each.answers or each.is_active)
            if each.started_at and each.started_at.date() == self._now.date()
        )

    def _spend_is_reached(self) -> bool:
        return any(
            each.note == SPEND_REACHED and each.retry_at and each.retry_at > self._now
            for each in self._triggers
        )
