"""From a failed run's events back to the error that its step raised."""

from collections.abc import Iterable

import dagster as dg

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.collection.api.blocks import UnsuitableModelError
from biaswatch.platform.collection.records import PromptTooLongError
from biaswatch.platform.config.setting_fates import RejectedSettingError
from biaswatch.platform.quality.suites import WithheldError
from biaswatch.platform.watch.spend import MonthlyCapError

_ERRORS = {
    each.__name__: each
    for each in (
        InputError,
        PromptTooLongError,
        WithheldError,
        MonthlyCapError,
        UnsuitableModelError,
        RejectedSettingError,
    )
}


def why_failed(run_id: str, step_failures: Iterable[dg.DagsterEvent]) -> BaseException | None:
    """None if no step failed, as when the run's process was killed."""
    for event in step_failures:
        data = event.step_failure_data
        if failure := data.user_failure_data:
            name = failure.metadata["error"].value if "error" in failure.metadata else None
            return _ERRORS.get(str(name), BiaswatchError)(failure.description or "")
        if error := data.error and (data.error.cause or data.error):
            if error.cls_name in ("KeyboardInterrupt", "DagsterExecutionInterruptedError"):
                return KeyboardInterrupt()
            return BiaswatchError(
                f"The step {event.step_key} failed: {error.message.strip()} "
                f"The log is in `biaswatch ui`, under run {run_id}."
            )
    return None
