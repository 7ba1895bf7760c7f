"""Audit language models for demographic bias, across vendors and over time."""

from importlib import import_module
from typing import TYPE_CHECKING

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.thread_waiting import wait_passively_by_default
from biaswatch.platform.coding import Scale, code_answer

__all__ = [
    "BiaswatchError",
    "CheckResult",
    "InputError",
    "Scale",
    "audit",
    "check",
    "code_answer",
    "figures",
    "import_answers",
    "query",
    "report",
]

# These take seconds to import, so each is imported when it is first used.
_MODULES = {
    "audit": "auditing",
    "check": "checking",
    "CheckResult": "checking",
    "figures": "reporting",
    "import_answers": "importing",
    "query": "querying",
    "report": "reporting",
}

if TYPE_CHECKING:
    from biaswatch.api.auditing import audit
    from biaswatch.api.checking import CheckResult, check
    from biaswatch.api.importing import import_answers
    from biaswatch.api.querying import query
    from biaswatch.api.reporting import figures, report
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"biaswatch.api.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


# Here, because commands, the daemon's runs and workers all import this package before they import torch.
wait_passively_by_default()
