"""The tags by which people and sensors find runs."""

MODEL_TAG = "model"
# Why the run was started, in words.
REASON_TAG = "reason"
VERDICTS_TAG = "verdicts"
TRIGGER_TAG = "watch/trigger"
# The trigger and the number of its attempt.
ATTEMPT_TAG = "watch/attempt"
# Equal for runs that were requested for the same work.
WORK_TAG = "watch/work"
# Marks a run that a command started, and whose failure that command reports.
COMMAND_TAG = "biaswatch/runner"


def attempt_name(trigger_id: str, attempt: int) -> str:
    return f"{trigger_id}.{attempt}"
