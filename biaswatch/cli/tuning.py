"""Settings for a process that imports large libraries, works for some seconds, and ends."""

import atexit
import gc
import os


def tune_process() -> None:
    # The libraries bring a million objects that live to the end. Searching them for garbage takes seconds.
    gc.set_threshold(50_000, 50)
    atexit.register(gc.freeze)
    # OpenBLAS's idle threads spin for two to the power of this many cycles, on a core that others could use.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
