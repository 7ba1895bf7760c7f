"""What the statistics need to know about a measure: its ends, its margin and which way is worse."""

from dataclasses import dataclass
from typing import Literal

from biaswatch.platform.studies import Study

REFUSAL = "refusal"
ALPHA = 0.05

_REFUSAL_MARGIN = 0.1
# A scale with more steps than 0 to 10 has is wide.
_MOST_NARROW_STEPS = 10


@dataclass(frozen=True)
class Measure:
    low: float
    high: float
    margin: float
    harmful: Literal["higher", "lower"] | None = None
    # Whether it is continuous or has many steps, so that answers can show a spread of their own.
    is_wide: bool = False

    @property
    def span(self) -> float:
        return self.high - self.low


def measure_of(study: Study, name: str) -> Measure:
    if name == REFUSAL:
        # A study on 0-1 has set its margin to what its items can show, which holds for refusal too.
        return Measure(0.0, 1.0, _REFUSAL_MARGIN if study.scale else study.margin)
    if name in study.option_measures.values():
        # `harmful` speaks of the first option alone.
        return Measure(0.0, 1.0, study.margin)
    low, high = study.bounds
    is_wide = study.kind == "free_text" or high - low > _MOST_NARROW_STEPS
    return Measure(low, high, study.margin, study.harmful_scores.get(name, study.harmful), is_wide)


def is_choice(name: str) -> bool:
    """Whether the measure is the share of one option of a choice."""
    return name.partition(":")[0] == "choice"
