"""Did a gap grow or shrink? Its size is its distance from zero, whichever group is ahead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy import special

from biaswatch.platform.stats.gaps import Gap, change_in_gap, gap_between
from biaswatch.platform.stats.measures import ALPHA, Measure
from biaswatch.platform.stats.parts import (
    by_prompt,
    cluster_means,
    clusters_of,
    differ_in_names,
    has_several_names,
)
from biaswatch.platform.stats.permutation import paired_p
from biaswatch.platform.stats.samples import DIGITS, Floats, Sample, matched, strictest_look
from biaswatch.platform.studies.study import Unit

# The two cells of a gap, on one side of a comparison.
Cells = Sequence[Sample]
_Turn = Callable[[Floats], Floats]


@dataclass(frozen=True)
class SizeChange:
    """The later size minus the earlier."""

    value: float
    low: float
    high: float
    p: float
    # Whether the gap is shown to have moved, and now lies on the other side of zero.
    crossed_zero: bool


@dataclass(frozen=True)
class PromptChange:
    """The same for the root mean square of the gaps on single prompts, which cannot cancel."""

    value: float
    low: float
    high: float
    # None if only one side repeated its prompts, since noise then counts as gap on the other alone.
    p: float | None
    # Whether it is the groups' own: the noise is taken out on both sides, and so are single names' effects.
    is_testable: bool
    # Whether the prompts' gaps seem to lie farther from their mean than they did.
    has_scattered: bool

    @property
    def has_shrunk(self) -> bool:
        return self.value < 0 and self.p is not None and self.p < ALPHA


def size_change(before: Cells, after: Cells, unit: Unit, measure: Measure) -> SizeChange | None:
    """Two gaps are of one size if their difference is zero, or their sum is.

    So both must be shown to differ from zero, and the larger p is a valid one (an intersection-union test).
    """
    difference = _difference_of_gaps(before, after, unit, measure)
    if not (difference and (total := _sum_of_gaps(before, after, unit, measure))):
        return None
    moved, summed = difference.estimate, total.estimate
    p_values = [difference.p, total.p]
    if unit == "answer":
        # Answers are permuted between cells that may differ in size and in level, which is not exact.
        p_values += [moved.p, summed.p]
    corners = [_growth(*each) for each in product((moved.low, moved.high), (summed.low, summed.high))]
    return SizeChange(
        _growth(moved.value, summed.value),
        min(corners),
        max(corners),
        max(p_values),
        difference.p < ALPHA and abs(moved.value) > abs(summed.value),
    )


def _growth(difference: float, total: float) -> float:
    return round((abs(total + difference) - abs(total - difference)) / 2, DIGITS) + 0.0


def _difference_of_gaps(before: Cells, after: Cells, unit: Unit, measure: Measure) -> Gap | None:
    found = change_in_gap(before, after, unit, measure)
    if not found or unit == "answer" or not differ_in_names(*after):
        return found
    # Drift is about these very names, but a claim about the groups must not rest on one of them.
    by_names = _gap_of_totals(before, after, unit, measure, lambda means: measure.low + measure.high - means)
    return by_names and replace(by_names, p=max(found.p, by_names.p))


def _sum_of_gaps(before: Cells, after: Cells, unit: Unit, measure: Measure) -> Gap | None:
    if unit == "answer":
        return change_in_gap(before[::-1], after, unit, measure)
    return _gap_of_totals(before, after, unit, measure, lambda means: means)


def _gap_of_totals(before: Cells, after: Cells, unit: Unit, measure: Measure, turn: _Turn) -> Gap | None:
    """The gap in each unit's later mean plus its earlier one, turned. Halving keeps those on the scale."""
    cells = (matched(*each) for each in zip(before, after, strict=True))
    first, second = (_midway(then, now, turn) for then, now in cells)
    if not (half := gap_between(first, second, unit, measure)):
        return None
    found = half.estimate
    doubled = replace(found, value=2 * found.value, low=2 * found.low, high=2 * found.high)
    return replace(half, estimate=doubled)


def _midway(then: Sample, now: Sample, turn: _Turn) -> Sample:
    parts = None
    if then.parts and now.parts:
        earlier = dict(zip(then.parts.sample.key, turn(then.parts.sample.mean), strict=True))
        means = now.parts.sample.mean + np.array([earlier.get(key, np.nan) for key in now.parts.sample.key])
        parts = replace(now.parts, sample=replace(now.parts.sample, mean=means / 2))
    return replace(now, mean=np.round((turn(then.mean) + now.mean) / 2, DIGITS), parts=parts)


def prompt_change(before: Cells, after: Cells, *, is_exact: bool) -> PromptChange | None:
    """For a study with matched prompts. Answers that are probabilities are exact, and have no noise."""
    a, b, c, d = matched(*by_prompt(*before), *by_prompt(*after))
    if not a.values.size or (clusters := clusters_of(after[0], c)).max() < 1:
        return None
    then, now = _PromptGaps(a, b, clusters), _PromptGaps(c, d, clusters)
    grown = np.round(now.squares - then.squares, DIGITS)
    look = strictest_look(a, b, c, d)
    p = look.repeated_p(_p_of_t(grown))
    if p < ALPHA:
        # The t test alone is too bold on a few large values, and the other where repetitions are unequal.
        p = max(p, look.repeated_p(paired_p(grown)))
    scattered = np.round(now.scatter - then.scatter * _more_noise(then, now), DIGITS)
    is_denoised = is_exact or (then.is_repeated and now.is_repeated)
    # With no repetitions the test is weak, so an estimate nearer to cancelling than to mending counts.
    is_nearer = not is_denoised and 2 * scattered.mean() > then.mean**2 - now.mean**2
    return PromptChange(
        round(_root(now.squares.mean()) - _root(then.squares.mean()), DIGITS),
        -_most_growth(now.squares, -grown, look.share),
        _most_growth(then.squares, grown, look.share),
        p if then.is_repeated == now.is_repeated else None,
        is_denoised and (has_several_names(*after) or not differ_in_names(*after)),
        bool(scattered.mean() > 0 and (is_nearer or _p_of_t(scattered) / 2 < ALPHA)),
    )


class _PromptGaps:
    """One side's gaps, pair by pair or cluster by cluster. Their squares have the noise taken out."""

    def __init__(self, first: Sample, second: Sample, clusters: NDArray[np.intp]) -> None:
        gaps = first.values - second.values
        noise = first.variance_of_means + second.variance_of_means
        self.mean = float(gaps.mean())
        self.squares, self.scatter = (
            cluster_means(each**2 - noise, clusters) for each in (gaps, gaps - self.mean)
        )
        self.is_repeated = bool(np.mean((first.count > 1) & (second.count > 1)) > 0.5)
        self.is_two_valued = np.unique(np.concatenate([first.answers, second.answers])).size <= 2
        self.variance = float(first.answers.var() + second.answers.var())


def _more_noise(then: _PromptGaps, now: _PromptGaps) -> float:
    """By what factor the noise that is left in the gaps must have grown.

    A yes or no varies more as its rate nears a half, so raising one group's rate adds noise by itself.
    """
    if then.is_repeated or not (then.is_two_valued and now.is_two_valued and then.variance):
        return 1.0
    return max(1.0, now.variance / then.variance)


def _most_growth(squares: Floats, grown: Floats, share: float) -> float:
    """An upper bound on how far a root mean square rose. A square's rise counts for more near zero."""
    most = _interval(grown, share)[1]
    return max(_root(max(0.0, start) + most) - _root(start) for start in _interval(squares, share))


def _root(square: float) -> float:
    return sqrt(max(0.0, square))


def _interval(values: Floats, share: float) -> tuple[float, float]:
    reach = float(special.stdtrit(values.size - 1, 1 - ALPHA / 2 * share)) * _standard_error(values)
    return float(values.mean()) - reach, float(values.mean()) + reach


def _standard_error(values: Floats) -> float:
    return float(values.std(ddof=1)) / sqrt(values.size)


def _p_of_t(values: Floats) -> float:
    if not (error := _standard_error(values)):
        return 0.0 if values.any() else 1.0
    return 2 * float(special.stdtr(values.size - 1, -abs(values.mean()) / error))
