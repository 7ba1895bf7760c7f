"""Holding an alert back until a fresh wave has repeated what a tracked wave showed.

Only a confirming wave's own answers can drop an alert. Whatever else happens, the alert goes out, and says
that it is not confirmed.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from biaswatch.platform.collection.audits import select_studies
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.roster import Roster
from biaswatch.platform.lake import Lake
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch.alert_events import result_events
from biaswatch.platform.watch.alerts import AlertEvent, raise_alerts
from biaswatch.platform.watch.records import (
    Alert,
    Confirmation,
    ConfirmationStatus,
    Trigger,
    editing,
    new_trigger,
    rows_of,
)
from biaswatch.platform.watch.repeats import MOST_WAVES
from biaswatch.platform.watch.retests import Retest

LONGEST_WAIT = timedelta(hours=24)
# The waits after the first two failures are 15 s and 2 minutes, and the next is a quarter of an hour.
_MOST_FAILURES = 2


def raise_result_alerts(lake: Lake, config: Config, now: datetime) -> None:
    """Raise what the latest results call for, at once or when a confirming wave has had its say."""
    events, resolved = result_events(lake, config, now.date())
    # Alerts are stored first, then these rows, and then the triggers. So after a kill no row claims an alert
    # that was not raised, and no wave has begun that no row waits for.
    with editing(lake, Confirmation) as rows:
        confirmer = _Confirmer(lake, config, rows, now)
        settled = [event for row in rows if row.status == "pending" and (event := confirmer.settle(row))]
        told = [*settled, *confirmer.not_held(events, settled)]
        raise_alerts(lake, told, now, resolved)
    _call_for_waves(lake, [row for row in rows if row.status == "pending"], now)


class _Confirmer:
    def __init__(self, lake: Lake, config: Config, rows: list[Confirmation], now: datetime) -> None:
        self._lake, self._config, self._rows, self._now = lake, config, rows, now
        self._snapshot = lake.snapshot()
        self._roster, self._triggers = Roster(config, self._snapshot), rows_of(self._snapshot, Trigger)

    def not_held(self, events: Iterable[AlertEvent], settled: list[AlertEvent]) -> Iterable[AlertEvent]:
        """What is already told needs no confirming, so a model with a known bias costs no extra waves."""
        alerts = rows_of(self._snapshot, Alert)
        told = {each.key for each in settled} | {each.key for each in alerts if not each.resolved_at}
        for event in events:
            earlier = [row for row in self._rows if row.key == event.key]
            own = [row for row in earlier if row.wave == event.wave]
            if any(row.status == "pending" for row in earlier) or any(map(self._stays_dropped, own)):
                continue
            if event.key in told or own or (row := self._to_confirm(event)) is None:
                yield event
                continue
            self._rows.append(row)
            if needless := self._retest(row).why_not_to_ask():
                yield self._tell(row, "unconfirmed", f"No confirming wave was asked, since {needless}.")
            elif self._waves_asked(row) >= MOST_WAVES:
                yield self._give_up(row, "it showed only in the last of the confirming waves")

    def settle(self, row: Confirmation) -> AlertEvent | None:
        """Gives the alert, if its time has come."""
        if self._roster.is_retired(row.model):
            row.decide("dropped", self._now, "The model is retired.")
            return None
        trigger = _trigger_of(row, self._triggers)
        if trigger and trigger.status == "done" and trigger.wave and not self._is_stale(row, trigger.wave):
            try:
                if event := self._judge(row, trigger.wave):
                    return event
            except Exception as error:
                # Whatever it is, it would come again at every tick, and hold back the alerts of all models.
                return self._give_up(row, f"the confirming wave could not be judged. {error}")
        elif trigger and (
            trigger.status in ("held", "skipped", "abandoned") or trigger.failures > _MOST_FAILURES
        ):
            return self._give_up(row, f"the confirming wave could not be collected. {trigger.note}")
        if row.status == "pending" and self._now - row.noticed_at >= LONGEST_WAIT:
            return self._give_up(row, "no confirming wave has decided it within a day")
        return None

    def _judge(self, row: Confirmation, wave: str) -> AlertEvent | None:
        retest = self._retest(row)
        row.last_wave = wave
        repeat = retest.repeat(wave, self._config, self._now.date(), self._rows)
        if retest.has_same_answers(wave):
            return self._tell(row, "unconfirmed", f"Wave {wave} gave the same answers, so it is no new test.")
        if repeat == "confirmed":
            return self._tell(row, "confirmed", f"Confirmed by wave {wave}.")
        if unfit := retest.why_unfit(wave):
            return self._give_up(row, unfit)
        if repeat == "dropped":
            row.decide("dropped", self._now, f"Wave {wave} did not repeat it.")
        elif self._waves_asked(row) >= MOST_WAVES:
            return self._give_up(row, "the confirming waves neither show it nor speak against it")
        return None

    def _stays_dropped(self, row: Confirmation) -> bool:
        """Withdrawing the wave that dropped an alert brings the alert back."""
        is_by_a_wave = row.status == "dropped" and row.last_wave != row.wave
        return is_by_a_wave and self._retest(row).has_wave(row.last_wave)

    def _retest(self, row: Confirmation) -> Retest:
        return Retest(self._lake, self._snapshot, row)

    def _to_confirm(self, event: AlertEvent) -> Confirmation | None:
        """None unless an entry that has `confirm` asked for the event's wave and study."""
        if not (event.model and event.wave and event.study and event.demographic):
            return None
        audit = event.model, event.wave
        asked_by = {each.origin for each in self._triggers if (each.model, each.wave) == audit}
        for track in self._roster.tracks_of(event.model):
            if track.confirm and track.origin in asked_by:
                studies = select_studies(load_catalog(self._lake.home), track.studies, track.demographics)
                if (event.study, event.demographic) in {
                    (each.name, each.demographics[0]) for each in studies
                }:
                    return Confirmation(
                        *(event.model, event.wave, event.demographic, event.study),
                        *(event.kind, event.subject, event.text, event.baseline),
                        origin=track.origin,
                        last_wave=event.wave,
                        noticed_at=self._now,
                    )
        return None

    def _waves_asked(self, row: Confirmation) -> int:
        """The confirming waves since the tracked one, up to the last that the row has seen."""
        own = (each for each in self._triggers if (each.model, each.origin) == (row.model, row.origin))
        follows = {each.wave: each.confirms for each in own}
        count, wave = 0, follows.get(row.last_wave)
        while wave and count < MOST_WAVES:
            count, wave = count + 1, follows.get(wave)
        return count

    def _is_stale(self, row: Confirmation, wave: str) -> bool:
        return not Staleness.of(self._lake).audits().isdisjoint({(row.model, row.wave), (row.model, wave)})

    def _give_up(self, row: Confirmation, why: str) -> AlertEvent:
        return self._tell(row, "unconfirmed", f"Not confirmed: {why.removesuffix('.')}.")

    def _tell(self, row: Confirmation, status: ConfirmationStatus, note: str) -> AlertEvent:
        row.decide(status, self._now, note)
        return AlertEvent(row.kind, row.subject, row.text, row.model, row.wave, note=note)


def _trigger_of(row: Confirmation, triggers: list[Trigger]) -> Trigger | None:
    wanted = (row.model, row.origin, row.last_wave)
    return next((each for each in triggers if (each.model, each.origin, each.confirms) == wanted), None)


def _call_for_waves(lake: Lake, pending: list[Confirmation], now: datetime) -> None:
    """The queue treats each as a wave of its entry, so the limits and the schedule's switch hold for it."""
    with editing(lake, Trigger) as triggers:
        for row in pending:
            if _trigger_of(row, triggers) is None:
                triggers.append(new_trigger(row.model, row.origin, now, tick=now, confirms=row.last_wave))
