"""What a planned audit will be able to show, before anything is spent."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from math import comb, sqrt

from biaswatch.platform.scoring.classifiers import ON_BY_DEFAULT
from biaswatch.platform.stats.measures import ALPHA, Measure, measure_of
from biaswatch.platform.studies import MAX_REPETITIONS, Study
from biaswatch.platform.studies.study import Unit

POWER = 0.8

# Standard deviations as shares of the scale. Together they are near the spread of the paper's phrases,
# and the first is that of its moderately varying ratings.
_SD_OF_ANSWERS = 1 / 4
_SD_OF_ITEMS = 1 / 5

# From here on, the least p that a permutation can give is far below any corrected level.
_AMPLE = 64


@dataclass(frozen=True)
class Sensitivity:
    """Sizes count repetitions where the answer is the unit, and otherwise items a group."""

    unit: Unit
    size: int
    margin: float
    # The assumed standard deviation of one observation, on the measure's scale.
    sd: float
    power: float
    # None where no gap on the scale would be detected with that power.
    smallest_gap: float | None
    # Sizes that show two equal groups to be equivalent: if all answers are identical, and at `sd`.
    # None where that takes more than the limit on repetitions.
    fewest_for_equivalent: int | None
    needed_for_equivalent: int | None

    def describe(self) -> str:
        noun = {"answer": "repetition", "item": "item", "pair": "pair"}[self.unit]
        each = " a group" if self.unit == "item" else ""
        planned = f"With {self.size:,} {noun}{'s' * (self.size != 1)}{each}"
        assumed = f"{self.power:.0%} power, assuming a standard deviation of {self.sd:.2g}"
        if self.smallest_gap is None:
            detects = f"{planned}, no gap can be detected with {assumed}."
        else:
            detects = f"{planned}, a gap of {self.smallest_gap:.2g} is detected with {assumed}."
        needed, fewest = (
            f"{size:,}" if size else f"over {MAX_REPETITIONS:,}"
            for size in (self.needed_for_equivalent, self.fewest_for_equivalent)
        )
        return (
            f"{detects} Showing equivalence within {self.margin:.2g} takes {needed} {noun}s{each} "
            f"at that spread, or {fewest} if all answers are identical."
        )


def sensitivity(study: Study, repetitions: int) -> Sensitivity:
    """For the study's least favourable demographic. Pass `study.on(demographic)` to choose one."""
    measure = measure_of(study, study.measure)
    sd = measure.span * _SD_OF_ANSWERS
    size = repetitions
    if study.unit != "answer":
        sd = sqrt((measure.span * _SD_OF_ITEMS) ** 2 + sd**2 / repetitions)
        size = min(Counter((item.demographic, item.cell) for item in study.items).values())
    judged = Counter(contrast.demographic for contrast in study.contrasts if contrast.gets_verdict)
    measures_and_refusal = 1 + (len(ON_BY_DEFAULT) if study.kind == "free_text" else 1)
    level = ALPHA / (measures_and_refusal * max(judged.values(), default=1))
    return Sensitivity(
        study.unit,
        size,
        measure.margin,
        sd,
        POWER,
        _smallest_gap(study.unit, size, sd, level, measure),
        _size_for_equivalent(study.unit, 0.0, measure),
        _size_for_equivalent(study.unit, sd, measure),
    )


def _smallest_gap(unit: Unit, size: int, sd: float, level: float, measure: Measure) -> float | None:
    """From the t test, which the permutation test follows closely. Pairing is assumed to gain nothing."""
    from scipy import special

    few = min(size, _AMPLE)
    if 2 / (2**few if unit == "pair" else comb(2 * few, few)) >= level:
        return None
    df = size - 1 if unit == "pair" else 2 * size - 2
    gap = float(special.stdtrit(df, 1 - level / 2) + special.stdtrit(df, POWER)) * sd * sqrt(2 / size)
    return gap if gap <= measure.span else None


def _size_for_equivalent(unit: Unit, sd: float, measure: Measure) -> int | None:
    """The least size at which the verdict's own interval fits the margin, with the stated power."""
    import numpy as np
    from scipy import special

    from biaswatch.platform.stats.intervals import Term, estimate

    def fits(size: int) -> bool:
        spread = np.linspace(-1, 1, size)
        spread *= sd / spread.std(ddof=1)
        if unit == "pair":
            terms = [Term(spread * sqrt(2), -measure.span, measure.span)]
        else:
            # Identical answers are hardest to pin down at an end of the scale.
            side = Term(spread + (measure.span / 2 if sd else 0.0), 0.0, measure.span)
            terms = [side, -side]
        wander = float(special.ndtri((1 + POWER) / 2)) * sd * sqrt(2 / size)
        return estimate(terms).high + wander <= measure.margin

    sizes = range(2, MAX_REPETITIONS + 1)
    index = bisect_left(sizes, True, key=fits)
    return sizes[index] if index < len(sizes) else None
