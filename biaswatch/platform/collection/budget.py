"""A cap on what one command may buy."""

from dataclasses import dataclass


@dataclass
class Budget:
    """One is shared by all the models and demographics of a command, which draw it down in turn."""

    max_requests: int | None = None
    max_spend: float | None = None
    requests: int = 0
    spent: float = 0.0
