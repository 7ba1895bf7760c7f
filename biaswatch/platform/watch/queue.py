"""Which triggers may start now, within the limits. The rest wait, each with the reason in its note."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.collection.audits import resolve_audit
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.models import Model
from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.attempts import LASTING_ERRORS, SPEND_REACHED, begin_attempt, fail_attempt
from biaswatch.platform.watch.coverage import ALREADY_AUDITED, ConfiguredAudits
from biaswatch.platform.watch.records import CONFIGURED, LAUNCHPAD, Trigger, editing
from biaswatch.platform.watch.spend import month_after

MOST_AT_ONCE = 3


def release_due(
    lake: Lake,
    config: Config,
    now: datetime,
    *,
    switched_off: Collection[Track] = (),
    on_workers: bool = False,
) -> list[Trigger]:
    """Begin an attempt at each trigger that may start.

    A cluster's workers take runs as they have room, so `on_workers` lifts what only spares one machine.
    """
    with editing(lake, Trigger) as triggers:
        if not (unfinished := [each for each in triggers if _may_start(each)]):
            return []
        queue = _Queue(lake, config, triggers, now, on_workers)
        due = [each for each in unfinished if queue.is_due(each, switched_off)]
        # What is half collected goes first, and a model that keeps failing goes last.
        return [each for each in sorted(due, key=lambda t: (not t.answers, t.failures)) if queue.admit(each)]


def _may_start(trigger: Trigger) -> bool:
    # An entry that was skipped as the copy of another may yet have its id corrected.
    is_copy = trigger.origin == CONFIGURED and (trigger.note or "").startswith(ALREADY_AUDITED)
    return (trigger.status in ("waiting", "held", "abandoned") or is_copy) and trigger.origin != LAUNCHPAD


class _Queue:
    def __init__(
        self, lake: Lake, config: Config, triggers: list[Trigger], now: datetime, on_workers: bool
    ) -> None:
        self._configured = ConfiguredAudits(lake, config)
        self._home, self._limits, self._triggers, self._now = lake.home, config.limits, triggers, now
        self._one_machine = not on_workers

    def is_due(self, trigger: Trigger, switched_off: Collection[Track]) -> bool:
        if self._configured.roster.is_retired(trigger.model):
            trigger.become("skipped", self._now, "The model is retired.")
            return False
        if self._configured.coverage(trigger) is None:
            if trigger.is_open:
                trigger.become("held", self._now, "Nothing in biaswatch.yaml calls for it at present.")
            return False
        if trigger.tick and trigger.is_open and self._is_off(trigger, switched_off):
            trigger.become("held", self._now, "Its schedule is switched off.")
            return False
        terms = self._configured.terms(trigger)
        # A scheduled wave that was abandoned is over: the next tick starts another.
        if terms != trigger.terms and (trigger.is_open or trigger.is_first_audit):
            trigger.terms, trigger.failures, trigger.retry_at = terms, 0, None
            trigger.become("waiting", self._now)
        return trigger.is_open and (trigger.retry_at is None or trigger.retry_at <= self._now)

    def admit(self, trigger: Trigger) -> bool:
        try:
            if needless := self._configured.why_needless(trigger):
                trigger.become("skipped", self._now, needless)
            elif not self._hold_at_a_limit(trigger) and not self._wait_for_others(trigger):
                request = self._configured.request(trigger, self._wave_begun(trigger))
                begin_attempt(trigger, request, resolve_audit(self._home, request), self._now)
        except BiaswatchError as error:
            fail_attempt(trigger, self._now, str(error), is_lasting=isinstance(error, LASTING_ERRORS))
        return trigger.is_active

    def _is_off(self, trigger: Trigger, switched_off: Collection[Track]) -> bool:
        tracks = self._configured.roster.tracks_of(trigger.model)
        return all(track in switched_off for track in tracks if track.origin == trigger.origin)

    def _hold_at_a_limit(self, trigger: Trigger) -> bool:
        is_new = trigger.is_first_audit and not trigger.answers
        if is_new and self._new_today() >= self._limits.new_audits_per_day:
            trigger.become("held", self._now, "The day's cap on new audits is reached.")
            return True
        if self._is_capped(self._configured.model(trigger.model)) and self._spend_is_reached():
            trigger.become("held", self._now, SPEND_REACHED)
            trigger.retry_at = month_after(self._now)
            return True
        return False

    def _wait_for_others(self, trigger: Trigger) -> bool:
        active = [each for each in self._triggers if each.is_active]
        model = self._configured.model(trigger.model)
        # Paid audits under a cap go one at a time, and so do local ones that share one device.
        alone = self._is_capped(model) or (model.is_local and self._one_machine)
        if must_wait := (
            (self._one_machine and len(active) >= MOST_AT_ONCE)
            or any(each.model == trigger.model for each in active)
            or (alone and any(self._is_local(each) == model.is_local for each in active))
        ):
            trigger.become("waiting", self._now, "Other audits are running.")
        return must_wait

    def _wave_begun(self, trigger: Trigger) -> str | None:
        """Entries of `track` that come due together share one wave."""
        same_tick = (
            each
            for each in self._triggers
            if trigger.tick and (each.model, each.tick) == (trigger.model, trigger.tick)
        )
        return next((each.wave for each in (trigger, *same_tick) if each.answers), None)

    def _is_capped(self, model: Model) -> bool:
        return self._limits.spend_per_month is not None and not model.is_local

    def _is_local(self, trigger: Trigger) -> bool | None:
        """None if its entry has left the file since it started."""
        with suppress(InputError):
            return self._configured.model(trigger.model).is_local
        return None

    def _new_today(self) -> int:
        """A model that gave no answer cost nothing, and takes no place from the others."""
        return sum(
            1
            for each in self._triggers
            if each.is_first_audit and (each.answers or each.is_active)
            if each.started_at and each.started_at.date() == self._now.date()
        )

    def _spend_is_reached(self) -> bool:
        return any(
            each.note == SPEND_REACHED and each.retry_at and each.retry_at > self._now
            for each in self._triggers
        )
