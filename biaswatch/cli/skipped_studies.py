"""Saying once which study files a command went without, however often it loaded the studies."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from biaswatch.cli.terminal import warn
from biaswatch.platform.base.errors import BiaswatchError

# By name, since importing the studies would slow down `--help`.
_CATALOG_LOG = "biaswatch.platform.studies.catalog"


class _Skipped(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        # The catalog logs each fault as the last argument of its message.
        self.message_by_fault: dict[str, str] = {}

    def emit(self, record: logging.LogRecord) -> None:
        *_, fault = record.args or ("",)
        self.message_by_fault.setdefault(str(fault), record.getMessage())


@contextmanager
def telling_of_skipped_studies() -> Iterator[None]:
    """It tells at the end, and leaves out a fault that the command's own error gives."""
    log, skipped, error_text = logging.getLogger(_CATALOG_LOG), _Skipped(), ""
    level, propagate = log.level, log.propagate
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(skipped)
    try:
        yield
    except BiaswatchError as error:
        error_text = str(error)
        raise
    finally:
        log.removeHandler(skipped)
        log.setLevel(level)
        log.propagate = propagate
        for fault, message in skipped.message_by_fault.items():
            if fault not in error_text:
                warn(message)


@contextmanager
def not_telling_of_skipped_studies() -> Iterator[None]:
    """For a command whose own output names each fault."""
    log = logging.getLogger(_CATALOG_LOG)
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled
