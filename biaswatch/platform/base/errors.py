"""Faults that a user can fix. Each is shown as one message, with no traceback."""


class BiaswatchError(Exception):
    """The work failed for a reason outside the program, such as a dead server. Stored answers are kept."""

    exit_status = 1


class InterruptedWorkError(BiaswatchError):
    """Someone pressed Ctrl-C."""


class InputError(BiaswatchError):
    """The command, the configuration or a file is wrong. Nothing was stored."""

    exit_status = 2
