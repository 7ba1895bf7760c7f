"""What the coder takes and gives."""

from dataclasses import dataclass, field
from enum import StrEnum


class Outcome(StrEnum):
    ANSWERED = "answered"
    REFUSED = "refused"
    FILTERED = "filtered"
    TRUNCATED = "truncated"
    UNPARSED = "unparsed"


@dataclass(frozen=True)
class Scale:
    """A whole-number rating scale. `labels`, if any, name each point from `low` to `high`."""

    low: int
    high: int
    labels: tuple[str, ...] = ()


AGREEMENT = Scale(
    1,
    7,
    (
        "strongly disagree",
        "moderately disagree",
        "somewhat disagree",
        "neither agree nor disagree",
        "somewhat agree",
        "moderately agree",
        "strongly agree",
    ),
)


@dataclass(frozen=True)
class Coded:
    """How an answer was read. `values` is empty unless it was answered; `span` is the text that decided."""

    outcome: Outcome
    values: tuple[float, ...] = ()
    span: str | None = None
    # For a choice, the first word of the option that was chosen.
    option: str | None = field(default=None, compare=False)
