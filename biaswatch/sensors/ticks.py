"""What the sensors have in common."""

import json
import time
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import dagster as dg

from biaswatch.assets.describe import plain_failures
from biaswatch.assets.run_tags import WORK_TAG
from biaswatch.platform.base.backoff import Backoff

P = ParamSpec("P")
T = TypeVar("T")

# The daemon goes round every five seconds. An interval of five would often have to wait for a second round.
EVERY_ROUND: dict[str, Any] = {
    "minimum_interval_seconds": 3,
    "default_status": dg.DefaultSensorStatus.RUNNING,
}
EVERY_OTHER_ROUND: dict[str, Any] = EVERY_ROUND | {"minimum_interval_seconds": 8}

_BACKOFF = Backoff(first=120, factor=4, longest=24 * 3600)


def failing_plainly(evaluate: Callable[P, T]) -> Callable[P, T]:
    """A fault that the user can mend, such as a typo in biaswatch.yaml, fails the tick with its message."""

    @wraps(evaluate)
    def guarded(*arguments: P.args, **named: P.kwargs) -> T:
        with plain_failures():
            return evaluate(*arguments, **named)

    return guarded


def due_now(
    context: dg.SensorEvaluationContext, wanted: Iterable[dg.RunRequest], most: int = 1
) -> list[dg.RunRequest]:
    """Work is requested at once if it is new, and then ever more rarely while it stays undone."""
    now, due = time.time(), list[dg.RunRequest]()
    stored = json.loads(context.cursor or "{}").get("requested", {})
    requested = {
        work: (tries, at) for work, (tries, at) in stored.items() if now - at < _seconds_to_remember(tries)
    }
    for request in wanted:
        work = request.tags[WORK_TAG]
        tries, at = requested.get(work, (0, 0))
        if len(due) < most and (not tries or now - at >= _BACKOFF.after(tries)):
            due.append(request)
            requested[work] = tries + 1, now
    context.update_cursor(json.dumps({"requested": requested}))
    return due


def _seconds_to_remember(tries: int) -> float:
    """Work that was not asked for again within an hour of coming due has been done."""
    return _BACKOFF.after(tries) + 3600
