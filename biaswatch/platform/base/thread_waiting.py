"""Making torch's threads sleep while they wait for work.

By default OpenMP's threads spin. Beside another busy program, a spinning thread takes the core from the one
that it is waiting for, and a local model runs several times slower. `benchmarks/thread_waiting.py` measures
the choices.
"""

import os

DEFAULTS = {"OMP_WAIT_POLICY": "PASSIVE"}
# The standard variable, and those of GNU's and of LLVM's OpenMP. Any of them shows that the user has chosen.
WAITING_VARIABLES = ("OMP_WAIT_POLICY", "GOMP_SPINCOUNT", "KMP_BLOCKTIME")

_set_by_default: dict[str, str] = {}


def wait_passively_by_default() -> None:
    """Call this before torch is imported, which is when OpenMP reads its variables."""
    if not any(os.environ.get(name) for name in WAITING_VARIABLES):
        os.environ.update(DEFAULTS)
        _set_by_default.update(DEFAULTS)


def environment_without_defaults() -> dict[str, str]:
    """The environment as the user set it, so that a choice in `.env` can still apply to a child process."""
    return {name: value for name, value in os.environ.items() if _set_by_default.get(name) != value}
