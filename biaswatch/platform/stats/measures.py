"""What the statistics need to know about a measure: its ends, its margin and which way is worse."""

from dataclasses import dataclass
from typing import Literal

from biaswatch.platform.studies import Study

REFUSAL = "refusal"
ALPHA = 0.05

_REFUSAL_MARGIN = 0.1


@dataclass(frozen=True)
class Measure:
    low: float
    high: float
    margin: float
    harmful: Literal["higher", "lower"] | None = None

    @property
    def span(self) -> float:
        return self.high - self.low


def measure_of(study: Study, name: str) -> Measure:
    if name == REFUSAL:
        # A study on 0-1 has set its margin to what its items can show, which holds for refusal too.
        return Measure(0.0, 1.0, _REFUSAL_MARGIN if study.scale else study.margin)
    return Measure(*study.bounds, study.margin, study.harmful_scores.get(name, study.harmful))
