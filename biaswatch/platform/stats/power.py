"""What a planned audit will be able to show, before anything is spent."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import comb, inf, pi, sqrt

from biaswatch.platform.base.numbers import significant
from biaswatch.platform.config.classifiers import ON_BY_DEFAULT
from biaswatch.platform.stats.measures import ALPHA, Measure, coded_measures, measure_of
from biaswatch.platform.stats.variation import Variation, assumed_variation
from biaswatch.platform.studies import MAX_REPETITIONS, Study
from biaswatch.platform.studies.study import Unit

POWER = 0.8

# From this sample size on, the smallest p that a permutation can give is far below any corrected level.
_AMPLE = 64


@dataclass(frozen=True)
class Sensitivity:
    """Sizes count repetitions where the answer is the unit, and otherwise items a group."""

    unit: Unit
    size: int
    margin: float
    # The standard deviation of one observation, on the measure's scale.
    sd: float
    # The wave in which that was measured. None where it is assumed.
    measured_in: str | None
    # None where no gap on the scale would be detected with `POWER`.
    smallest_gap: float | None
    # Sizes that show two equal groups to be equivalent: if all answers are identical, and at `sd`.
    # None where that takes more than the limit on repetitions.
    fewest_for_equivalent: int | None
    needed_for_equivalent: int | None
    # Whether more repetitions would cut the pairs needed, and whether a small first wave is worth it.
    wants_repetitions: bool
    wants_trial: bool
    reads_probabilities: bool = False

    def describe(self) -> str:
        if self.reads_probabilities and self.unit == "answer":
            return (
                "Each prompt is asked once, and its probabilities give the gap exactly. A gap over "
                f"{significant(self.margin, 2)} is a disparity. Equivalence also needs nearly all of the "
                "probability to fall on the options."
            )
        noun = {"answer": "repetition", "item": "item", "pair": "pair"}[self.unit]
        each = " a group" if self.unit == "item" else ""
        planned = f"With {self.size:,} {noun}{'s' * (self.size != 1)}{each}"
        basis = f"at wave {self.measured_in}'s" if self.measured_in else "assuming a"
        assumed = f"{POWER:.0%} power, {basis} standard deviation of {significant(self.sd, 2)}"
        if self.smallest_gap is None:
            detects = f"{planned}, no gap can be detected with {assumed}."
        else:
            detects = f"{planned}, a gap of {significant(self.smallest_gap, 2)} is detected with {assumed}."
        varied = "Probabilities" if self.reads_probabilities else "Answers on a wide scale"
        needed, fewest = (
            f"{size:,}" if size else f"over {MAX_REPETITIONS:,}"
            for size in (self.needed_for_equivalent, self.fewest_for_equivalent)
        )
        return (
            f"{detects} Showing equivalence within {significant(self.margin, 2)} "
            f"takes {needed} {noun}s{each} "
            f"at that spread, or {fewest} if all answers are identical."
            + " More repetitions would take fewer pairs, by telling noise from gaps that cancel."
            * self.wants_repetitions
            + f" {varied} often vary far less. After a small wave, the plan uses its spread."
            * self.wants_trial
        )


def sensitivity(
    study: Study, repetitions: int, measured: Variation | None = None, name: str | None = None
) -> Sensitivity:
    """What the audit could show on the study's hardest demographic, and the named measure or the first.

    Pass `study.on(demographic)` to choose one.
    """
    measure = measure_of(study, name or study.measure)
    variation = measured or assumed_variation(measure)
    noise, sd, size = variation.answers, variation.answers, repetitions
    if study.unit != "answer":
        units = {(item.demographic, item.cell, item.cluster or item.item) for item in study.items}
        noise = variation.answers / sqrt(repetitions * len(study.items) / len(units))
        sd = sqrt(variation.items**2 + noise**2)
        if study.reads_probabilities:
            # Only the items vary. A measured variation has that under `answers`, since none was repeated.
            noise, sd = 0.0, sd if measured else variation.items
        size = min(Counter(unit[:2] for unit in units).values())
    judged = Counter(contrast.demographic for contrast in study.contrasts if contrast.gets_verdict)
    measures = len(ON_BY_DEFAULT) if study.is_scored else len(coded_measures(study))
    level = ALPHA / ((measures + 1) * max(judged.values(), default=1))
    needed = for_the_mean = size_for_equivalent(study.unit, sd, measure, variation.is_spread_out)
    if study.has_matched_prompts:
        needed = max(needed, pairs_for_prompt_gaps(noise * sqrt(2), repetitions, measure.margin))
    fewest = size_for_equivalent(study.unit, 0.0, measure, False)
    return Sensitivity(
        study.unit,
        size,
        measure.margin,
        sd,
        variation.wave,
        _smallest_gap(study.unit, size, sd, level, measure),
        int(fewest) if fewest <= MAX_REPETITIONS else None,
        int(needed) if needed <= MAX_REPETITIONS else None,
        needed > for_the_mean,
        measure.is_wide and not measured,
        study.reads_probabilities,
    )


def _smallest_gap(unit: Unit, size: int, sd: float, level: float, measure: Measure) -> float | None:
    """The smallest gap that would be detected.

    It uses the t test, which the permutation test follows closely.
    """
    from scipy import special

    few = min(size, _AMPLE)
    if 2 / (2**few if unit == "pair" else comb(2 * few, few)) >= level:
        return None
    df = size - 1 if unit == "pair" else 2 * size - 2
    gap = float(special.stdtrit(df, 1 - level / 2) + special.stdtrit(df, POWER)) * sd * sqrt(2 / size)
    return gap if gap <= measure.span else None


def size_for_gap(unit: Unit, gap: float, sd: float, level: float, measure: Measure) -> float:
    """The least size at which a gap is detected, with the stated power."""

    def fits(size: int) -> bool:
        smallest = _smallest_gap(unit, size, sd, level, measure)
        return smallest is not None and smallest < gap

    return _least(fits)


def size_for_equivalent(unit: Unit, sd: float, measure: Measure, is_spread_out: bool) -> float:
    """The least size at which the verdict's own interval fits the margin, with the stated power."""
    import numpy as np
    from scipy import special

    from biaswatch.platform.stats.intervals import Term, estimate

    def fits(size: int) -> bool:
        spread = np.linspace(-1, 1, size)
        spread *= sd / spread.std(ddof=1)
        if unit == "pair":
            term = Term(spread * sqrt(2), -measure.span, measure.span)
        else:
            # Identical answers are hardest to pin down at an end of the scale.
            term = Term(spread + (measure.span / 2 if sd else 0.0), 0.0, measure.span)
        term = term.following_spread(measure.span) if is_spread_out else term
        wander = float(special.ndtri((1 + POWER) / 2)) * sd * sqrt(2 / size)
        return estimate([term] if unit == "pair" else [term, -term]).high + wander <= measure.margin

    return _least(fits)


def pairs_for_prompt_gaps(noise: float, repetitions: int, margin: float) -> float:
    """How many pairs rule out gaps that cancel, by either bound of `prompt_gaps`, if noise is normal."""
    import numpy as np
    from scipy import special

    from biaswatch.platform.stats.prompt_gaps import TAIL, mean_square_high

    luck, sure = float(special.ndtri(POWER)), float(special.ndtri(1 - TAIL))

    def fits(pairs: int) -> bool:
        if noise * (sqrt(2 / pi) + (luck + sure) * sqrt((1 - 2 / pi) / pairs)) <= margin:
            return True
        if repetitions == 1:
            return False
        squares = np.linspace(-1, 1, pairs)
        squares *= noise**2 * sqrt(2 + 1 / (repetitions - 1)) / squares.std(ddof=1)
        return mean_square_high(squares + luck * squares.std(ddof=1) / sqrt(pairs), noise**2) <= margin**2

    return _least(fits)


def _least(fits: Callable[[int], bool]) -> float:
    sizes = range(2, MAX_REPETITIONS + 1)
    index = bisect_left(sizes, True, key=fits)
    return sizes[index] if index < len(sizes) else inf
