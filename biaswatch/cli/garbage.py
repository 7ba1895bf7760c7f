"""Python's garbage collector, set for a process that imports large libraries and then ends."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """The libraries bring a million objects that live to the end. Searching them takes seconds."""
    gc.set_threshold(50_000, 50)
    atexit.register(gc.freeze)
