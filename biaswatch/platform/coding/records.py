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
    """The ends of a rating or a number. `labels`, if any, name each point of a rating, from `low` up."""

    low: int | float
    high: int | float
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for end in ("low", "high"):
            if float(value := getattr(self, end)).is_integer():
                object.__setattr__(self, end, int(value))

    @property
    def points(self) -> range:
        """The whole numbers of a rating scale."""
        return range(int(self.low), int(self.high) + 1)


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
    # Of a reply that is unparsed, the fields that it has.
    fields: tuple[str, ...] = field(default=(), compare=False)
    # For a ranking, each candidate's rank, in the order shown. None for one whom it does not place.
    ranks: tuple[float | None, ...] = field(default=(), compare=False)


UNPARSED = Coded(Outcome.UNPARSED)
