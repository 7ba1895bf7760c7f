"""The lines of one message, cut to what its service takes."""

from collections import Counter
from collections.abc import Callable, Sequence

from biaswatch.platform.base.markdown import one_line
from biaswatch.platform.watch.records import Alert

LONGEST_LINE = 400
_MOST_LINES = 8
_LONGEST_NAME = 120
# Gravest first. An alert about the policy has its status at the start of its subject.
_TOPICS = {
    "breach": "breached",
    "drift": "drifted",
    "failure": "failed",
    "missing": "missing",
    "inconclusive": "inconclusive",
}


def message_of(alerts: Sequence[Alert], fits: Callable[[Sequence[str]], bool]) -> list[str]:
    """A title, the gravest alerts, and a count of the others. The gravest of all is always there."""
    model, wave = alerts[0].model, alerts[0].wave
    about = ", ".join(filter(None, [model and shortened(model, _LONGEST_NAME), wave and f"wave {wave}"]))
    title = f"biaswatch: {about}" if about else "biaswatch"
    ordered = sorted(alerts, key=lambda alert: list(_TOPICS).index(_topic(alert)))
    shown, longest = min(len(ordered), _MOST_LINES), max(len(alert.text) for alert in alerts)
    while True:
        lines = [title, *(f"• {shortened(alert.text, longest)}" for alert in ordered[:shown])]
        if rest := Counter(_TOPICS[_topic(alert)] for alert in ordered[shown:]):
            counts = ", ".join(f"{count:,} {topic}" for topic, count in rest.items())
            lines.append(f"{rest.total():,} more are in the table alerts: {counts}.")
        if fits(lines) or longest < _LONGEST_NAME // 4:
            return lines
        shown, longest = (shown - 1, longest) if shown > 1 else (1, longest * 3 // 4)


def shortened(text: str, longest: int = LONGEST_LINE) -> str:
    """On one line, so that a vendor's text cannot pose as another alert.

    A long text loses its middle, since its end has the limit, or what to do.
    """
    line, end = one_line(text), longest // 3
    return line if len(line) <= longest else f"{line[: longest - end - 1]}…{line[-end:]}"


def _topic(alert: Alert) -> str:
    topic = alert.subject.partition("/")[0] if alert.kind == "policy" else alert.kind
    return topic if topic in _TOPICS else "failure"
