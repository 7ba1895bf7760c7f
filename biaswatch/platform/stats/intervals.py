"""A 95% interval for a sum of means that holds on lumpy data, where the plain t interval does not.

A model may give one answer 49 times in 50 and the far end of the scale otherwise. A sample that missed
the rare answer shows no variance, so each sample gets one pseudo-observation at each end of its range.

On a wide scale those two would outweigh all that was observed. Where the answers show a spread of their
own, the pseudo-observations follow it, and `unseen_share` says what the interval then leaves out.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf, sqrt

import numpy as np
from scipy import special

from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.samples import DIGITS, Floats
from biaswatch.platform.stats.sequential.looks import FIXED, Look

# How many standard deviations out the pseudo-observations stand, where they follow the spread.
DEVIATIONS = 4
# A small sample says little about its spread, so up to this size the pseudo-observations stay at the ends.
# They may come ten times nearer with every ten further observations, down to a hundredth of the scale.
_FEWEST_TO_FOLLOW = 20
_NEAREST = 0.01


def unseen_share(n: int, share: float = 1.0) -> float:
    """How common a value can be and still be missed by one sample in twenty (the rule of three).

    `share` is the look's part of that chance.
    """
    return float(1 - (ALPHA * share) ** (1 / n))


@dataclass(frozen=True)
class Term:
    """An independent sample, whose mean is added. Negate the values to subtract it."""

    values: Floats
    low: float
    high: float
    # How far from the mean the pseudo-observations stand, unless the range ends sooner.
    reach: float = inf

    def __neg__(self) -> "Term":
        return Term(-self.values, -self.high, -self.low, self.reach)

    def following_spread(self, span: float, deviations: float = DEVIATIONS) -> "Term":
        """This term with its pseudo-observations moved in to match the observed spread.

        `span` is the width of the scale. Moving every value by the same amount leaves the reach as it is.
        """
        beyond = self.values.size - _FEWEST_TO_FOLLOW
        if beyond <= 0:
            return self
        least = span * max(_NEAREST, 0.1 ** (beyond / 10))
        return replace(self, reach=max(least, deviations * float(self.values.std(ddof=1))))


@dataclass(frozen=True)
class Estimate:
    value: float
    se: float
    low: float
    high: float
    # The p of the t statistic with the pseudo-observations. It needs no exchangeability, and is conservative.
    p: float
    # Where the interval follows the spread: far values rarer than this may have gone unseen.
    unseen_share: float | None = None


def estimate(terms: Sequence[Term], tail: float = ALPHA / 2, look: Look = FIXED) -> Estimate:
    """`tail` is the chance that the truth lies beyond each end, at this look or any other."""
    value = centre = variance = third_cumulant = welch = pull_down = pull_up = 0.0
    for term in terms:
        own_mean = float(term.values.sum()) / term.values.size
        ends = max(term.low, own_mean - term.reach), min(term.high, own_mean + term.reach)
        padded = np.append(term.values, ends)
        n = padded.size
        mean = float(padded.sum()) / n
        deviations = padded - mean
        own_variance = float(deviations @ deviations) / (n - 1) / n
        value += own_mean
        centre += mean
        variance += own_variance
        third_cumulant += float(deviations @ (deviations * deviations)) / n**3
        welch += own_variance**2 / (n - 1)
        unseen = unseen_share(term.values.size, look.share)
        pull_down = max(pull_down, unseen * (own_mean - ends[0]))
        pull_up = max(pull_up, unseen * (ends[1] - own_mean))
    value = round(value, DIGITS) + 0.0
    se, df = sqrt(variance), variance**2 / welch
    t = float(special.stdtrit(df, 1 - tail * look.share))
    # Johnson's (1978) correction for skew. Like the pull of the pseudo-observations, it only ever widens.
    centres = (value, centre, value + third_cumulant / variance * (2 * t**2 + 1) / 6)
    return Estimate(
        value,
        se,
        max(min(centres) - max(t * se, pull_down), sum(term.low for term in terms)),
        min(max(centres) + max(t * se, pull_up), sum(term.high for term in terms)),
        look.repeated_p(float(2 * special.stdtr(df, -min(abs(value), abs(centre)) / se))),
        max((unseen_share(term.values.size, look.share) for term in terms if term.reach < inf), default=None),
    )
