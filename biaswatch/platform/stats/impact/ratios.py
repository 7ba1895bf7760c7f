"""From bounds on every pair of groups to each group's interval against the highest, whichever that is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biaswatch.platform.stats.impact.bounds import Layout, lower_bounds
from biaswatch.platform.stats.impact.verdicts import TAIL
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.samples import Floats


@dataclass(frozen=True)
class Levels:
    """The chance that a given lower end is too high, and that any of the upper ends is too low."""

    lower: float = TAIL
    upper: float = ALPHA


_PLAIN = Levels()


@dataclass(frozen=True)
class Reading:
    """One way to count the answers: the least and the most that each can be worth, from 0 to 1."""

    # The number of each of the layout's groups among all the factor's. A reading may lack some.
    groups: np.ndarray
    layout: Layout
    least: Floats
    most: Floats

    def worst_ratios(self, groups: int) -> Floats:
        """A group that the reading lacks, or a reading in which nobody is selected, gives 1."""
        least, most = np.full(groups, np.inf), np.zeros(groups)
        if self.groups.size:
            for rates, values in ((least, self.least), (most, self.most)):
                rates[self.groups] = np.bincount(self.layout.group, values) / self.layout.sizes
        others = (most * (1 - np.eye(groups))).max(axis=1)
        return np.asarray(np.divide(least, others, out=np.ones(groups), where=least < others))


@dataclass(frozen=True)
class Intervals:
    # For each group, against the highest.
    low: Floats
    high: Floats
    # At `[g, h]`, for g's rate over h's, had h been chosen beforehand.
    pair_low: Floats
    pair_high: Floats
    # Each group's least ratio in any reading, with no allowance for chance.
    worst: Floats

    def __or__(self, other: "Intervals") -> "Intervals":
        """The intervals that hold both."""
        return Intervals(
            np.minimum(self.low, other.low),
            np.maximum(self.high, other.high),
            np.minimum(self.pair_low, other.pair_low),
            np.maximum(self.pair_high, other.pair_high),
            self.worst,
        )


def intervals(
    groups: int, counted: Reading, doubts: Sequence[Reading] = (), levels: Levels = _PLAIN
) -> Intervals:
    """`counted` gives the rates. The lower ends hold for it and for each reading in `doubts`.

    A group's impact ratio is the least of its ratios to all groups. It is above a value only if all of those
    are, so the lower end needs no correction (an intersection-union test). It is below a value if any one is,
    so the upper ends share their level among all ordered pairs, and hold for all groups at once.
    """
    pairs = max(groups * (groups - 1), 1)
    pair_low, strict = _among(groups, counted, [levels.lower, levels.upper / pairs], absent=0.0)
    with np.errstate(divide="ignore"):
        pair_high, strict_high = 1 / pair_low.T, 1 / strict.T
    for reading in doubts:
        pair_low = np.minimum(pair_low, _among(groups, reading, [levels.lower], absent=np.inf)[0])
    worst = np.min([reading.worst_ratios(groups) for reading in (counted, *doubts)], axis=0)
    return Intervals(pair_low.min(axis=1), strict_high.min(axis=1), pair_low, pair_high, worst)


def _among(groups: int, reading: Reading, tails: list[float], absent: float) -> Floats:
    bounds = np.full((len(tails), groups, groups), absent)
    if reading.groups.size:
        own = lower_bounds(reading.layout, reading.least, reading.most, tails)
        bounds[:, reading.groups[:, None], reading.groups] = own
    bounds[:, range(groups), range(groups)] = 1.0
    return bounds
