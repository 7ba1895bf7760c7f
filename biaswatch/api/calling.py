"""What differs when a command's code is called from a program, and not from a terminal."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from biaswatch.cli.skipped_studies import telling_of_skipped_studies
from biaswatch.platform.base.errors import BiaswatchError, InterruptedWorkError

PathLike = str | os.PathLike[str]
Names = str | Iterable[str]

_FLAG = re.compile(r"(?<![\w-])--[a-z]")


@contextmanager
def as_a_command() -> Iterator[None]:
    # Dagster cannot tidy up its own unused event loop inside a notebook's, and warns of that.
    warnings.filterwarnings("ignore", "coroutine 'BaseEventLoop.shutdown_asyncgens'", RuntimeWarning)
    try:
        with telling_of_skipped_studies():
            yield
    except InterruptedWorkError as error:
        # A loop that catches errors would otherwise go on to pay for its next audit.
        raise KeyboardInterrupt(str(error)) from None
    except BiaswatchError as error:
        if _FLAG.search(str(error)):
            error.add_note("In Python, an option such as --new-wave is an argument such as new_wave=True.")
        raise


def listed(names: Names | None) -> list[str]:
    """One name is taken whole, and not letter by letter."""
    return [names] if isinstance(names, str) else [] if names is None else list(names)
