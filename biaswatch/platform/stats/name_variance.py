"""What a gap owes to the choice of names, where a name is in more than one unit.

A name with a unit to itself is part of that unit's noise, and needs nothing more. A name that recurs moves
many units together, so the gap's variance gets that part added, as in Cameron, Gelbach and Miller's (2011)
clustering in two ways. Sums over names are jackknifed, since one name may have most of the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import hypot, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy import special

from biaswatch.platform.stats.intervals import Estimate, Term, unseen_share
from biaswatch.platform.stats.measures import ALPHA, Measure
from biaswatch.platform.stats.parts import Parts, differ_in_names
from biaswatch.platform.stats.samples import DIGITS, Floats, Sample, strictest_look


@dataclass(frozen=True)
class NameUse:
    """How the names of one cell make up its mean."""

    # For each part: its unit's place in the sample, its name's number, and its share of the mean.
    units: NDArray[np.intp]
    names: NDArray[np.intp]
    weights: Floats
    # How far each part lies from the mean of its unit.
    deviations: Floats
    # Whether the units are the answers to a prompt, which all have its key and its name.
    is_by_answer: bool

    @classmethod
    def of(cls, sample: Sample, parts: Parts) -> "NameUse":
        """`sample` has only usable units."""
        keys, units = parts.unit_numbers
        places = parts.places_of(sample.key)
        position = np.zeros(keys.size, dtype=np.intp)
        position[places] = np.arange(places.size)
        # Missing answers are filled in for a whole unit at once, and otherwise leave their name out.
        seen = ~np.isnan(parts.sample.mean) | np.isnan(parts.unit_means())[units]
        kept = parts.within(sample.key) & seen
        shares = np.bincount(places, minlength=keys.size) / places.size
        weights = shares[units[kept]] / np.bincount(units[kept])[units[kept]]
        deviations = np.nan_to_num(parts.sample.mean - parts.unit_means()[units])[kept]
        names = np.unique(parts.name_numbers[kept], return_inverse=True)[1]
        return cls(
            position[units[kept]], names, weights, deviations, bool(np.count_nonzero(shares) < places.size)
        )

    @property
    def count(self) -> int:
        return int(self.names.max()) + 1

    @property
    def effective_count(self) -> float:
        """The number of equally used names that would tell as much (Kish)."""
        return round(float(1 / np.square(np.bincount(self.names, self.weights)).sum()), DIGITS - 3)

    @property
    def cells(self) -> NDArray[np.intp]:
        """A number for each name within each unit."""
        return np.unique(self.units * self.count + self.names, return_inverse=True)[1]

    @property
    def reuse(self) -> float:
        """The number of units that have the name of a typical part."""
        units = np.bincount(self.names[np.unique(self.cells, return_index=True)[1]])
        return float(units @ units / units.sum())

    @property
    def has_recurring_names(self) -> bool:
        return self.is_by_answer or self.reuse > 1


def name_uses(*sides: Sample) -> list[NameUse]:
    """Empty unless each side has values, and names that tell it from the other."""
    if not (differ_in_names(*sides) and all(side.parts and side.values.size for side in sides)):
        return []
    return [NameUse.of(side.usable(), side.parts) for side in sides if side.parts]


@dataclass(frozen=True)
class _Side:
    use: NameUse
    # The variance of the gap as this side's names show it, and how much of that its units do not show.
    variance: float
    added: float
    # How far down and up the names that were not asked could move the gap.
    pulls: tuple[float, float]


def allowing_for_names(
    found: Estimate, terms: Sequence[Term], sides: Sequence[Sample], measure: Measure
) -> tuple[Estimate, float]:
    """The estimate with its interval widened, and the least p that the names allow at a single look.

    `sides` are the cells of a - b, or of (a - b) - (c - d). `terms` has one for each, or one for the pairs.
    """
    uses = name_uses(*sides)
    if not any(use.has_recurring_names for use in uses):
        return found, 0.0
    lowest, highest = sum(term.low for term in terms), sum(term.high for term in terms)
    if any(use.count == 1 for use in uses):
        return replace(found, low=lowest, high=highest, p=1.0), 1.0
    look = strictest_look(*sides)
    own = [
        _side(use, sign, terms[at % len(terms)], sides[at].usable(), measure, look.share)
        for at, (use, sign) in enumerate(zip(uses, (1, -1, -1, 1), strict=False))
    ]
    added = sum(side.added for side in own)
    se = sqrt(added + sum(_variance_of_mean(term.values) for term in terms))
    df = min(_degrees_of_freedom(own, se**2), max(1, sum(term.values.size - 1 for term in terms)))
    t = float(special.stdtrit(df, 1 - ALPHA / 2 * look.share))
    down, up = (
        max(hypot(reach, t * sqrt(added)), t * se, *(side.pulls[end] for side in own))
        for end, reach in enumerate((found.value - found.low, found.high - found.value))
    )
    p = float(2 * special.stdtr(df, -abs(found.value) / se)) if se else float(not found.value)
    # No test can do better than the two most extreme ways of dealing the names out to the groups.
    p = min(1.0, max(p, 2 / float(special.comb(uses[0].count + uses[1].count, uses[0].count))))
    low, high = max(lowest, found.value - down), min(highest, found.value + up)
    se = hypot(found.se, sqrt(added))
    return replace(found, se=se, low=low, high=high, p=max(found.p, look.repeated_p(p))), p


def _side(use: NameUse, sign: int, term: Term, sample: Sample, measure: Measure, share: float) -> _Side:
    values = term.values[use.units] + sign * use.deviations
    if use.is_by_answer and sample.parts:
        # The units are a prompt's answers, so its name's value is their mean.
        means = sample.parts.unit_means()[sample.parts.places_of(sample.key)]
        values = sign * means[use.units]
    mean = float(values @ use.weights)
    residuals = np.round(values - mean, DIGITS) * use.weights
    variance = _jackknife(residuals, use.weights, use.names)
    shown = 0.0 if use.is_by_answer else _jackknife(residuals, use.weights, use.cells)
    by_name = Term(
        np.bincount(use.names, residuals) / np.bincount(use.names, use.weights), term.low, term.high
    )
    reach = (by_name.following_spread(measure.span) if term.reach < np.inf else by_name).reach
    unseen = unseen_share(round(use.effective_count), share)
    pulls = unseen * min(reach, mean - term.low), unseen * min(reach, term.high - mean)
    return _Side(use, variance, max(0.0, variance - shown), pulls)


def _jackknife(residuals: Floats, weights: Floats, clusters: NDArray[np.intp]) -> float:
    moves = np.bincount(clusters, residuals) / (1 - np.bincount(clusters, weights))
    return float(moves @ moves) * (moves.size - 1) / moves.size


def _variance_of_mean(values: Floats) -> float:
    return float(values.var(ddof=1)) / values.size if values.size > 1 else 0.0


def _degrees_of_freedom(sides: Sequence[_Side], total: float) -> float:
    """Satterthwaite's, for a `total` variance that rests on those of the sides' names."""
    variances = np.array([side.variance for side in sides])
    each = np.array([max(1.0, side.use.effective_count - 1) for side in sides])
    if not variances.any():
        return float(each.min())
    return max(1.0, float(min(total, variances.sum()) ** 2 / (variances**2 / each).sum()))
