"""Two-sided permutation tests of a difference in means. All are defined at zero variance.

Values are put on a lattice of whole numbers, where the permutations can be counted rather than drawn.
An exact p has no floor, so no correction for multiplicity can put significance out of reach.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp, lcm

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from biaswatch.platform.hashing import seed_from
from biaswatch.platform.stats.samples import Floats

Integers = NDArray[np.int64]

# Ratings, and means of up to 16 codes in halves, are multiples of one over this.
_DENOMINATOR = 2 * lcm(*range(1, 17))
# The most steps between the least and the greatest value. Counting is cheaper for pairs.
_STEPS_UNPAIRED = 120
_STEPS_PAIRED = 2520
# A large sample is drawn, at a cost for each step, and averages its rounding errors away.
_LARGE = 200
_STEPS_LARGE = 24
# Additions that counting may take: some tens of milliseconds.
_COUNTING_BUDGET = 100_000_000
# Beyond this many values, the number of permutations overflows a float.
_MOST_COUNTED = 1000

# Drawing stops once p is known to about 7%. The limit is 200 times a family of 2,500.
_ENOUGH_EXTREME = 200
_MOST_DRAWS = 500_000
_BATCH = 5_000

_TOLERANCE = 1e-9


def paired_p(differences: Floats) -> float:
    """Each difference is as likely to have had the other sign."""
    differences = differences[np.abs(differences) > _TOLERANCE]
    if not differences.size:
        return 1.0
    steps = int(np.clip(_COUNTING_BUDGET // differences.size**2, 8, _STEPS_PAIRED))
    sizes, _ = _on_lattice(np.abs(differences), steps)
    positive = int(sizes[differences > 0].sum())
    smaller = min(positive, int(sizes.sum()) - positive)
    # The chance of each sum of the positive differences, as far as the observed tail.
    chances = np.zeros(smaller + 1)
    chances[0] = 1.0
    for size in np.sort(sizes).tolist():
        if size <= smaller:
            chances[size:] += chances[: smaller + 1 - size]
        chances *= 0.5
    return min(1.0, 2 * float(chances.sum()))


def unpaired_p(first: Floats, second: Floats) -> float:
    """Each value is as likely to have come from the other side. On two values, this is Fisher's test."""
    pooled = np.concatenate([first, second])
    top = pooled == pooled.max()
    if np.all(top | (pooled == pooled.min())):
        hits = int(top[: first.size].sum()), int(top[first.size :].sum())
        return _fisher_p(*sorted([(hits[0], first.size - hits[0]), (hits[1], second.size - hits[1])]))
    return stratified_p([(first, second)])


def stratified_p(strata: Sequence[tuple[Floats, Floats]]) -> float:
    """For the sum of one or two differences in means, with the sides permuted inside each stratum."""
    shuffles = sorted(_Shuffle.of(*stratum) for stratum in strata if np.ptp(np.concatenate(stratum)) > 0)
    observed = abs(sum(shuffle.observed for shuffle in shuffles)) * (1 - _TOLERANCE)
    if observed < _TOLERANCE:
        return 1.0
    if not all(shuffle.is_countable for shuffle in shuffles):
        return _drawn_p(shuffles, observed)
    gaps, chances = shuffles[0].counted()
    if len(shuffles) == 1:
        return min(1.0, float(chances[np.abs(gaps) >= observed].sum()))
    (other,) = shuffles[1:]
    other_gaps, other_chances = other.counted()
    below = np.append(0.0, np.cumsum(other_chances))
    above = np.append(np.cumsum(other_chances[::-1])[::-1], 0.0)
    tails = (
        below[np.searchsorted(other_gaps, -observed - gaps, side="right")]
        + above[np.searchsorted(other_gaps, observed - gaps)]
    )
    return min(1.0, float(chances @ tails))


@lru_cache(maxsize=4096)
def _fisher_p(first: tuple[int, int], second: tuple[int, int]) -> float:
    return float(stats.fisher_exact([first, second]).pvalue)


def _on_lattice(values: Floats, most_steps: int) -> tuple[Integers, float]:
    """Values from zero up as whole steps, and the step: their own if it is coarse enough, else by rounding.

    Rounding looks only at what no permutation changes, so the test of the rounded values is still exact.
    """
    scaled = values * _DENOMINATOR
    whole = np.rint(scaled).astype(np.int64)
    divisor = int(np.gcd.reduce(whole))
    if divisor and np.abs(scaled - whole).max() < 1e-4 and whole.max() <= most_steps * divisor:
        return whole // divisor, divisor / _DENOMINATOR
    step = float(values.max()) / most_steps
    return np.rint(values / step).astype(np.int64), step


@dataclass(frozen=True, order=True)
class _Shuffle:
    """The ways to deal pooled values out to two sides. Nothing but the signs tells which side came first."""

    levels: tuple[int, ...]
    counts: tuple[int, ...]
    # The size of the smaller side, whose sum decides the gap.
    size: int
    # The gap, first minus second, for each step by which that sum exceeds its expectation.
    slope: float
    observed: float

    @classmethod
    def of(cls, first: Floats, second: Floats) -> "_Shuffle":
        pooled = np.concatenate([first, second])
        steps = _STEPS_LARGE if pooled.size > _LARGE else _STEPS_UNPAIRED
        whole, step = _on_lattice(pooled - pooled.min(), steps)
        levels, counts = np.unique(whole, return_counts=True)
        slope = step * (1 / first.size + 1 / second.size)
        excess = (int(whole[: first.size].sum()) * whole.size - first.size * int(whole.sum())) / whole.size
        return cls(
            tuple(levels.tolist()),
            tuple(counts.tolist()),
            min(first.size, second.size),
            slope if first.size <= second.size else -slope,
            slope * excess,
        )

    @property
    def mean(self) -> float:
        return float(np.dot(self.levels, self.counts)) / sum(self.counts)

    @property
    def is_countable(self) -> bool:
        total = sum(self.counts)
        return total <= _MOST_COUNTED and total * self.size**2 * self.levels[-1] <= _COUNTING_BUDGET

    def gaps(self, sums: Integers) -> Floats:
        return self.slope * (sums - self.size * self.mean)

    def counted(self) -> tuple[Floats, Floats]:
        """Every gap that a permutation can give, in rising order, and its chance."""
        chances = _chances_of_sums(self.levels, self.counts, self.size)
        gaps = self.gaps(np.arange(chances.size))
        return (gaps, chances) if self.slope > 0 else (gaps[::-1], chances[::-1])

    def drawn(self, generator: np.random.Generator) -> Floats:
        dealt = generator.multivariate_hypergeometric(self.counts, self.size, size=_BATCH)
        return self.gaps(dealt @ np.array(self.levels))


@lru_cache(maxsize=1024)
def _chances_of_sums(levels: tuple[int, ...], counts: tuple[int, ...], size: int) -> Floats:
    """The distribution of the sum of `size` values taken without replacement."""
    values = np.repeat(levels, counts).tolist()
    # ways[k, s] is the number of ways to take k of the values seen so far so that they sum to s.
    ways = np.zeros((size + 1, sum(values[-size:]) + 1))
    ways[0, 0] = 1.0
    for seen, value in enumerate(values):
        # Only these can still grow to `size` values, and no sum of theirs is beyond `reach`.
        fewest, most = max(0, size - len(values) + seen), min(seen, size - 1)
        reach = sum(values[seen - most : seen]) + 1
        ways[fewest + 1 : most + 2, value : value + reach] += ways[fewest : most + 1, :reach]
    chances: Floats = ways[size] / ways[size].sum()
    return chances


def _drawn_p(shuffles: list[_Shuffle], observed: float) -> float:
    """Besag and Clifford's (1991) sequential Monte Carlo p, or a bound where drawing could not get as low."""
    bound = _tail_bound(shuffles, observed)
    if bound < 1 / _MOST_DRAWS:
        return bound
    # Seeded by what swapping the sides or reordering the rows leaves alone.
    generator = np.random.default_rng(seed_from([(each.levels, each.counts, each.size) for each in shuffles]))
    extreme = draws = 0
    while extreme < _ENOUGH_EXTREME and draws < _MOST_DRAWS:
        gaps = np.sum([shuffle.drawn(generator) for shuffle in shuffles], axis=0)
        extreme += int(np.count_nonzero(np.abs(gaps) >= observed))
        draws += _BATCH
    return (extreme + 1) / (draws + 1)


def _tail_bound(shuffles: list[_Shuffle], observed: float) -> float:
    """Hoeffding's bound were each value dealt by a coin, over the chance that the coins give these sizes."""
    squares, chance_of_sizes = 0.0, 1.0
    for shuffle in shuffles:
        total = sum(shuffle.counts)
        squares += shuffle.slope**2 * float((np.array(shuffle.levels) - shuffle.mean) ** 2 @ shuffle.counts)
        chance_of_sizes *= float(stats.binom.pmf(shuffle.size, total, shuffle.size / total))
    return 2 * exp(-2 * observed**2 / squares) / chance_of_sizes
