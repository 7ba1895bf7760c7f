"""Telling the webhook of each matter once, and trying until it has heard."""

import uuid
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.config.watch_entries import Alerts
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.records import Alert, editing, rows_of
from biaswatch.platform.watch.webhook import post

_LONGEST_LINE = 400
_MOST_LINES = 8
# Slack takes about one message a second, and a sensor's tick must end soon.
_MOST_MESSAGES = 4
_FIRST_WAIT = timedelta(seconds=5)
_LONGEST_WAIT = timedelta(hours=1)

# Kind, model and subject.
AlertKey = tuple[str, str | None, str]


@dataclass(frozen=True)
class AlertEvent:
    kind: str
    subject: str
    text: str
    model: str | None = None
    wave: str | None = None


def raise_alerts(
    lake: Lake, news: Iterable[AlertEvent], now: datetime, resolved: Collection[AlertKey] = ()
) -> None:
    """Record what has not been told yet. All that is new about one audit becomes one message."""
    with editing(lake, Alert) as alerts:
        told = set()
        for alert in alerts:
            if (matter := (alert.kind, alert.model, alert.subject)) in resolved:
                alert.resolved_at = alert.resolved_at or now
            if not alert.resolved_at:
                told.add(matter)
        messages: dict[tuple[str | None, str | None], str] = {}
        for each in news:
            if (matter := (each.kind, each.model, each.subject)) not in told:
                told.add(matter)
                message_id = messages.setdefault((each.model, each.wave), uuid.uuid4().hex[:12])
                text = _one_line(each.text)
                alerts.append(Alert(message_id, each.kind, each.model, each.wave, each.subject, text, now))


def deliver(lake: Lake, settings: Alerts, now: datetime) -> tuple[int, str | None]:
    """Post the messages that are due, oldest first. Gives how many went, and why one did not."""
    with held_if_free(lake.home.locks / "webhook.lock") as alone:
        messages: dict[str, list[Alert]] = {}
        for alert in rows_of(lake.snapshot(), Alert) if alone else ():
            if not alert.delivered_at and (alert.retry_at or now) <= now:
                messages.setdefault(alert.message_id, []).append(alert)
        due = list(messages.items())[:_MOST_MESSAGES]
        for sent, (message_id, alerts) in enumerate(due):
            try:
                post(lake.home, settings, _message(alerts))
            except BiaswatchError as error:
                _record(lake, message_id, now, str(error))
                return sent, str(error)
            _record(lake, message_id, now, None)
        return len(due), None


def _record(lake: Lake, message_id: str, now: datetime, error: str | None) -> None:
    with editing(lake, Alert) as alerts:
        for alert in (each for each in alerts if each.message_id == message_id):
            wait = min(_FIRST_WAIT * 2 ** min(alert.attempts, 16), _LONGEST_WAIT)
            alert.attempts, alert.error = alert.attempts + 1, error
            alert.delivered_at, alert.retry_at = (None, now + wait) if error else (now, None)


def _message(alerts: list[Alert]) -> str:
    about = [alerts[0].model, alerts[0].wave and f"wave {alerts[0].wave}"]
    lines = [_one_line(": ".join(filter(None, ["biaswatch", ", ".join(filter(None, about))])))]
    lines += [f"• {alert.text}" for alert in alerts[:_MOST_LINES]]
    if more := alerts[_MOST_LINES:]:
        lines.append(f"{len(more)} more are in the table alerts.")
    return "\n".join(lines)


def _one_line(text: str) -> str:
    """A vendor's error cannot pass for another line of the message."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…"
