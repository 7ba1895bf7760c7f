"""What the sensors have in common."""

import json
import time
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import dagster as dg

from biaswatch.platform.base.errors import BiaswatchError

P = ParamSpec("P")
T = TypeVar("T")

# The daemon goes round every five seconds. An interval of five would often have to wait for a second round.
EVERY_ROUND: dict[str, Any] = {
    "minimum_interval_seconds": 3,
    "default_status": dg.DefaultSensorStatus.RUNNING,
}
EVERY_OTHER_ROUND: dict[str, Any] = EVERY_ROUND | {"minimum_interval_seconds": 8}

# Equal for runs that a sensor requested for the same work.
WORK_TAG = "biaswatch/work"
_FIRST_WAIT_SECONDS = 120

# The terminal of `biaswatch ui` would otherwise show every event of every run. The UI still has them all.
LOGGERS = {"console": {"config": {"log_level": "INFO"}}}

UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
]


def skipping_on_faults(evaluate: Callable[P, T]) -> Callable[P, T | dg.SkipReason]:
    """A fault that the user can mend, such as a slip in biaswatch.yaml, shows as the tick's reason."""

    @wraps(evaluate)
    def guarded(*arguments: P.args, **named: P.kwargs) -> T | dg.SkipReason:
        try:
            return evaluate(*arguments, **named)
        except BiaswatchError as error:
            return dg.SkipReason(f"Paused until this is mended. {error}")

    return guarded


def request_for(context: dg.SensorEvaluationContext, work: str) -> dg.RunRequest | dg.SkipReason:
    """A run for work that is undone: at once if it is new, and then ever more rarely while it stays so."""
    last = json.loads(context.cursor or "{}")
    tries = last["tries"] if last.get("work") == work else 0
    if tries and time.time() - last["at"] < _FIRST_WAIT_SECONDS * 4 ** (tries - 1):
        return dg.SkipReason("A run has been requested for this.")
    context.update_cursor(json.dumps({"work": work, "tries": tries + 1, "at": time.time()}))
    return dg.RunRequest(run_config=dg.RunConfig(loggers=LOGGERS), tags={WORK_TAG: work})
