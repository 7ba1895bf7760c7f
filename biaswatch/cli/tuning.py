"""Settings for a process that imports large libraries, works for some seconds, and ends."""

import atexit
import gc
import os
from collections.abc import Callable


def tune_process() -> None:
    # The libraries bring a million objects that live to the end. Searching them for garbage takes seconds.
    gc.set_threshold(50_000, 50)
    atexit.register(gc.freeze)
    # OpenBLAS's idle threads spin for two to the power of this many cycles, on a core that others could use.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")


def run_tuned(work: Callable[[], object]) -> None:
    tune_process()
    _call_with_room(work)


def _call_with_room(work: Callable[[], object]) -> None:
    work()


# CPython keeps its frames in blocks of 16 kB, and maps and unmaps one at every call across a block's edge,
# tens of thousands of times in a command. A frame this large gets a block with room for all that it calls.
_call_with_room.__code__ = _call_with_room.__code__.replace(co_stacksize=1 << 16)
