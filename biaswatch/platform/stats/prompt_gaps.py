"""Gaps pair by pair, where a pair's prompts differ only in the group. A mean can hide them.

Gaps in opposite directions cancel. And a few pairs say little about other prompts, however plain the gap
on each of them is.

Where names tell the groups apart, a gap on one case may be that of two names. It is tested only against the
differences between one group's names on that case, so it needs several.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy import special

from biaswatch.platform.stats.exact_gaps import exact_prompt_gaps
from biaswatch.platform.stats.gaps import follows_spread
from biaswatch.platform.stats.intervals import Term, estimate
from biaswatch.platform.stats.measures import Measure
from biaswatch.platform.stats.name_variance import name_uses
from biaswatch.platform.stats.parts import by_prompt, cluster_means, clusters_of, has_several_names
from biaswatch.platform.stats.samples import DIGITS, Floats, Sample, matched, strictest_look

# The chance that each of the two upper bounds is wrong. It is under 5% because the lower of the two is used,
# and over half of 5% because they mostly fail together.
TAIL = 0.03


@dataclass(frozen=True)
class PromptGaps:
    # The mean size of a pair's true gap, whichever way it goes, and its upper bound.
    size: float
    high: float
    # `p` tests that no pair has a gap, and `variation_p` that all pairs have the same gap. Both need
    # repetitions.
    p: float | None
    variation_p: float | None
    # The root mean square of the true gaps. A few large ones weigh more in it than in `size`.
    root_mean_square: float
    root_mean_square_high: float


def prompt_gaps(first: Sample, second: Sample, measure: Measure) -> PromptGaps | None:
    """Estimate the mean size of the pairs' true gaps.

    Noise makes the observed gaps too large, and repetitions show by how much. That gives two upper bounds.
    One is from the observed gaps, and is tight where the noise is small. The other is the root mean square of
    the gaps less the noise, and is tight where the noise is large.
    """
    sides = by_prompt(first, second)
    one, other = matched(*sides)
    if not one.values.size:
        return None
    clusters = clusters_of(first, one)
    gaps = np.round(one.values - other.values, DIGITS)
    noise = one.variance_of_means + other.variance_of_means
    squares = cluster_means(gaps**2 - noise, clusters)
    sizes = Term(cluster_means(np.abs(gaps), clusters), 0.0, measure.span)
    if follows_spread(measure, one, other):
        sizes = sizes.following_spread(measure.span, deviations=1)
    look = strictest_look(first, second)
    tail = TAIL * look.share
    root_mean_square_high = sqrt(max(0.0, mean_square_high(squares, float(noise.mean()), tail)))
    high = min(estimate([sizes], TAIL, look).high, root_mean_square_high)
    root_mean_square = round(sqrt(max(0.0, squares.mean())), DIGITS)
    uses = name_uses(one, other)
    reuse = max((use.reuse for use in uses), default=1.0)
    p = _chi_square_p(one, other, gaps, reuse) if not uses or has_several_names(one, other) else None
    found = PromptGaps(
        min(round(float(sizes.values.mean()), DIGITS), root_mean_square),
        min(measure.span, high + _most_added_by_missing(first, *sides, measure, tail)),
        None if p is None else look.repeated_p(p),
        _chi_square_p(one, other, np.round(gaps - gaps.mean(), DIGITS), reuse, fitted=1),
        root_mean_square,
        min(measure.span, root_mean_square_high),
    )
    return exact_prompt_gaps(found, one, other, measure)


def mean_square_high(squares: Floats, noise: float, tail: float = TAIL) -> float:
    """An upper t bound on the mean square. It uses the variance at the bound, since larger gaps vary more."""
    n = squares.size
    if n < 2:
        return np.inf
    t2 = float(special.stdtrit(n - 1, 1 - tail)) ** 2
    growth = 2 * t2 * noise / n
    return float(squares.mean()) + growth + sqrt(growth**2 + t2 * squares.var(ddof=1) / n)


def _most_added_by_missing(
    whole: Sample, first: Sample, second: Sample, measure: Measure, tail: float
) -> float:
    """An upper bound on how much the missing answers could add to the mean size.

    `first` and `second` are as `by_prompt` gives them, and `whole` is what the first was made of.
    """
    if not (first.unknown.any() or second.unknown.any()):
        return 0.0
    one, other, first_up, second_up = matched(
        *(side.filled_with(end) for end in (measure.low, measure.high) for side in (first, second))
    )
    seen = np.nan_to_num(_as_seen(one) - _as_seen(other))
    room = np.maximum(first_up.mean - other.mean - seen, seen - (one.mean - second_up.mean))
    room = cluster_means(room, clusters_of(whole, one))
    if room.size < 2:
        return measure.span
    return float(room.mean() + special.stdtrit(room.size - 1, 1 - tail) * room.std(ddof=1) / sqrt(room.size))


def _as_seen(filled: Sample) -> Floats:
    """The units' means over the answers that they have."""
    return filled.sum_by_unit(filled.answers) / np.where(filled.count, filled.count, np.nan)


def _chi_square_p(first: Sample, second: Sample, gaps: Floats, reuse: float, fitted: int = 0) -> float | None:
    """Each pair's squared gap over its variance under permutation, summed and read as a chi-square.

    Where a pair's sides have unequal counts, one odd answer could pass for a gap. The variance is then
    raised to Kearns and Saul's (1998) bound, which equals it for equal counts. Where a name is in `reuse`
    pairs, that many count as one, which is Rao and Scott's (1981) correction at its most cautious.
    """
    total = first.count + second.count
    share = np.minimum(first.count, second.count) / total
    explained = total * share * (1 - share) * gaps**2
    squares = first.squares + second.squares + explained
    # With one answer a side, the ratio is the same whatever the answers are.
    testable = (squares > 0) & (total > 2)
    if testable.sum() <= fitted:
        return None
    raised = special.exprel(-special.logit(share)) / (2 * (1 - share))
    ratios = ((total - 1) * explained / raised)[testable] / squares[testable]
    return float(
        special.chdtrc(max(1, (testable.sum() - fitted) / reuse), ratios.sum() / min(reuse, testable.sum()))
    )
