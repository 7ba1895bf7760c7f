"""Recording each alert once, and posting it to the webhook until it is accepted."""

import uuid
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from biaswatch.platform.base.backoff import Backoff
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.config.watch_entries import Alerts
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.messages import shortened
from biaswatch.platform.watch.records import Alert, AlertKey, editing, rows_of
from biaswatch.platform.watch.webhook import post

# Slack takes about one message a second, and a sensor's tick must end soon.
_MAX_MESSAGES_PER_CALL = 4
_BACKOFF = Backoff(first=5, longest=3600)


@dataclass(frozen=True)
class AlertEvent:
    """Something that the user should hear of. The same event may be reported on every sensor tick."""

    kind: str
    subject: str
    text: str
    model: str | None = None
    wave: str | None = None
    # Set only for what chance could have caused, and a fresh wave could test. `baseline` is for drift.
    study: str | None = None
    demographic: str | None = None
    baseline: str | None = None
    # What came of that test. It follows the text, however much of that is cut.
    note: str | None = None

    @property
    def key(self) -> AlertKey:
        return self.kind, self.model, self.subject


def raise_alerts(
    lake: Lake, events: Iterable[AlertEvent], now: datetime, resolved: Collection[AlertKey] = ()
) -> None:
    """Close the `resolved` alerts, and record events that have no open alert. Each audit gets one message."""
    with editing(lake, Alert) as alerts:
        for alert in alerts:
            if alert.key in resolved:
                alert.resolved_at = alert.resolved_at or now
        open_keys = {alert.key for alert in alerts if not alert.resolved_at}
        message_ids: dict[tuple[str | None, str | None], str] = {}
        for event in events:
            if event.key not in open_keys:
                open_keys.add(event.key)
                message_id = message_ids.setdefault((event.model, event.wave), uuid.uuid4().hex[:12])
                text = " ".join(shortened(part) for part in (event.text, event.note) if part)
                alerts.append(
                    Alert(message_id, event.kind, event.model, event.wave, event.subject, text, now)
                )


def deliver(lake: Lake, settings: Alerts, now: datetime) -> tuple[int, str | None]:
    """Post the messages that are due, oldest first. Returns how many were sent, and any error."""
    with held_if_free(lake.home.locks / "webhook.lock") as has_lock:
        messages: dict[str, list[Alert]] = {}
        for alert in rows_of(lake.snapshot(), Alert) if has_lock else ():
            if not alert.delivered_at and (alert.retry_at or now) <= now:
                messages.setdefault(alert.message_id, []).append(alert)
        due = list(messages.items())[:_MAX_MESSAGES_PER_CALL]
        for sent, (message_id, alerts) in enumerate(due):
            try:
                post(lake.home, settings, alerts)
            except BiaswatchError as error:
                _record_attempt(lake, message_id, now, str(error))
                return sent, str(error)
            _record_attempt(lake, message_id, now, None)
        return len(due), None


def _record_attempt(lake: Lake, message_id: str, now: datetime, error: str | None) -> None:
    with editing(lake, Alert) as alerts:
        for alert in (each for each in alerts if each.message_id == message_id):
            alert.attempts, alert.error = alert.attempts + 1, error
            wait = timedelta(seconds=_BACKOFF.after(alert.attempts))
            alert.delivered_at, alert.retry_at = (None, now + wait) if error else (now, None)
