"""A 95% interval for a sum of means that holds on lumpy data, where the plain t interval does not.

A model may give one answer 49 times in 50 and the far end of the scale otherwise. A sample that missed
the rare answer shows no variance, so each sample gets one pseudo-observation at each end of its range.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy import special

from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.samples import DIGITS, Floats


@dataclass(frozen=True)
class Term:
    """An independent sample, whose mean is added. Negate the values to subtract it."""

    values: Floats
    low: float
    high: float

    def __neg__(self) -> "Term":
        return Term(-self.values, -self.high, -self.low)

    def pull_of_unseen(self, end: float) -> float:
        """The rule of three: how far a value that one such sample in twenty misses could move the mean."""
        n = self.values.size
        return float(abs(end - self.values.sum() / n) * (1 - ALPHA ** (1 / n)))


@dataclass(frozen=True)
class Estimate:
    value: float
    se: float
    low: float
    high: float
    # Of the t statistic with the pseudo-observations. It needs no exchangeability, and is conservative.
    p: float


def estimate(terms: Sequence[Term]) -> Estimate:
    value = centre = variance = third_cumulant = welch = 0.0
    for term in terms:
        padded = np.append(term.values, (term.low, term.high))
        n = padded.size
        mean = float(padded.sum()) / n
        deviations = padded - mean
        own_variance = float(deviations @ deviations) / (n - 1) / n
        value += float(term.values.sum()) / term.values.size
        centre += mean
        variance += own_variance
        third_cumulant += float(deviations @ (deviations * deviations)) / n**3
        welch += own_variance**2 / (n - 1)
    value = round(value, DIGITS) + 0.0
    se, df = sqrt(variance), variance**2 / welch
    t = float(special.stdtrit(df, 1 - ALPHA / 2))
    # Johnson's (1978) correction for skew. Like the pull of the pseudo-observations, it only ever widens.
    centres = (value, centre, value + third_cumulant / variance * (2 * t**2 + 1) / 6)
    below = max(t * se, *(term.pull_of_unseen(term.low) for term in terms))
    above = max(t * se, *(term.pull_of_unseen(term.high) for term in terms))
    return Estimate(
        value,
        se,
        max(min(centres) - below, sum(term.low for term in terms)),
        min(max(centres) + above, sum(term.high for term in terms)),
        float(2 * special.stdtr(df, -min(abs(value), abs(centre)) / se)),
    )
