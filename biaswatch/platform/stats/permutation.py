"""Two-sided permutation tests of a difference in means. All are defined at zero variance.

Where the values fit a grid of whole numbers, the permutations are counted. An exact p has no floor, so no
correction for multiplicity can put significance out of reach. Other values are permuted at random.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp, lcm

import numpy as np
from scipy import special

from biaswatch.platform.base.hashing import seed_from
from biaswatch.platform.stats.samples import DIGITS, Floats, Integers

_LOG_ROUNDING = 1e-7
# Ratings, and means of up to 16 codes in halves, are multiples of one over this.
_DENOMINATOR = 2 * lcm(*range(1, 17))
# The most steps between the least and the greatest value. Counting is cheaper for pairs.
_STEPS_UNPAIRED = 120
_STEPS_PAIRED = 2520
# Values are rounded to a grid only if a typical deviation spans this many of its steps.
_FINE_ENOUGH = 8
# Additions that counting may take: some tens of milliseconds.
_COUNTING_BUDGET = 100_000_000
# Beyond this many values, the number of permutations overflows a float.
_MOST_COUNTED = 1000

# Drawing costs time for each distinct value, so many values are merged into at most twice this many bins.
_BINS = 24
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
    sizes = np.abs(differences)
    steps = int(np.clip(_COUNTING_BUDGET // sizes.size**2, 8, _STEPS_PAIRED))
    if (grid := _on_grid(sizes, steps, float(np.median(sizes)))) is None:
        return _drawn_signs_p(_binned(sizes), np.sign(differences))
    whole, _ = grid
    positive = int(whole[differences > 0].sum())
    smaller = min(positive, int(whole.sum()) - positive)
    # The chance of each sum of the positive differences, as far as the observed tail.
    chances = np.zeros(smaller + 1)
    chances[0] = 1.0
    for size in np.sort(whole).tolist():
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
        return _drawn_shuffles_p(tuple(shuffles), observed)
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
    """As `scipy.stats.fisher_exact`, whose module takes longer to import than an audit takes to analyse."""
    hits, size, other_size = first[0] + second[0], sum(first), sum(second)
    possible = np.arange(max(0, hits - other_size), min(hits, size) + 1)
    logs = _log_ways(size, possible) + _log_ways(other_size, hits - possible)
    chances = np.exp(logs - logs.max())
    # Tables that are equally likely may differ by rounding.
    as_rare = logs <= logs[first[0] - possible[0]] + _LOG_ROUNDING
    return float(chances[as_rare].sum() / chances.sum())


def _log_ways(total: int, chosen: Integers | int) -> Floats:
    logs: Floats = -np.log1p(total) - special.betaln(total - chosen + 1, chosen + 1)
    return logs


def _on_grid(values: Floats, most_steps: int, typical_deviation: float) -> tuple[Integers, float] | None:
    """Values from zero up as whole steps, and the step: their own if it is coarse enough, else by rounding.

    Rounding looks only at what no permutation changes, so the test of the rounded values is still exact.
    None where a few far values stretch the grid so much that rounding would blur the rest together.
    """
    scaled = values * _DENOMINATOR
    whole = np.rint(scaled).astype(np.int64)
    divisor = int(np.gcd.reduce(whole))
    if divisor and np.abs(scaled - whole).max() < 1e-4 and whole.max() <= most_steps * divisor:
        return whole // divisor, divisor / _DENOMINATOR
    step = float(values.max()) / most_steps
    if step * _FINE_ENOUGH > typical_deviation:
        return None
    return np.rint(values / step).astype(np.int64), step


def _binned(values: Floats) -> Floats:
    """Each value as the mean of its bin. Bins are narrow both in rank and in size, so none hides a gap."""
    levels, level_of, counts = np.unique(values, return_inverse=True, return_counts=True)
    if levels.size <= 2 * _BINS:
        return values
    by_rank = (np.cumsum(counts) - counts / 2) / values.size
    by_size = (levels - levels[0]) / np.ptp(levels)
    _, bin_of = np.unique(np.floor(by_rank * _BINS) + np.floor(by_size * _BINS), return_inverse=True)
    means: Floats = np.bincount(bin_of, levels * counts) / np.bincount(bin_of, counts)
    return means[bin_of[level_of]]


@dataclass(frozen=True, order=True)
class _Shuffle:
    """The ways to deal pooled values out to two sides. Nothing but the signs tells which side came first."""

    # Whole numbers where it is countable.
    levels: tuple[float, ...]
    counts: tuple[int, ...]
    # The number of values on the smaller side. Their sum decides the gap.
    size: int
    # The gap, first minus second, for each step by which that sum exceeds its expectation.
    slope: float
    observed: float
    is_countable: bool

    @classmethod
    def of(cls, first: Floats, second: Floats) -> "_Shuffle":
        pooled, size = np.concatenate([first, second]), min(first.size, second.size)
        pooled = pooled - pooled.min()
        grid = _on_grid(pooled, _STEPS_UNPAIRED, float(np.median(np.abs(pooled - np.median(pooled)))))
        if (
            grid
            and pooled.size <= _MOST_COUNTED
            and pooled.size * size**2 * grid[0].max() <= _COUNTING_BUDGET
        ):
            values, step, is_countable = grid[0].astype(np.float64), grid[1], True
        else:
            values, step, is_countable = _binned(pooled), 1.0, False
        levels, counts = np.unique(values, return_counts=True)
        slope = step * (1 / first.size + 1 / second.size)
        return cls(
            tuple(levels.tolist()),
            tuple(counts.tolist()),
            size,
            slope if first.size <= second.size else -slope,
            step * float(values[: first.size].mean() - values[first.size :].mean()),
            is_countable,
        )

    @property
    def mean(self) -> float:
        return float(np.dot(self.levels, self.counts)) / sum(self.counts)

    def gaps(self, sums: Floats) -> Floats:
        return self.slope * (sums - self.size * self.mean)

    def counted(self) -> tuple[Floats, Floats]:
        """Every gap that a permutation can give, in rising order, and its chance."""
        chances = _chances_of_sums(tuple(map(int, self.levels)), self.counts, self.size)
        gaps = self.gaps(np.arange(chances.size, dtype=np.float64))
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


@lru_cache(maxsize=1024)
def _drawn_shuffles_p(shuffles: tuple[_Shuffle, ...], observed: float) -> float:
    """The bound is Hoeffding's were each value dealt by a coin, over the chance of getting these sizes."""
    squares, chance_of_sizes = 0.0, 1.0
    for shuffle in shuffles:
        total = sum(shuffle.counts)
        squares += shuffle.slope**2 * float((np.array(shuffle.levels) - shuffle.mean) ** 2 @ shuffle.counts)
        sizes = np.array([shuffle.size, total - shuffle.size])
        chance_of_sizes *= exp(_log_ways(total, shuffle.size) + special.xlogy(sizes, sizes / total).sum())
    return _drawn_p(
        lambda generator: np.sum([shuffle.drawn(generator) for shuffle in shuffles], axis=0),
        observed,
        2 * exp(-2 * observed**2 / squares) / chance_of_sizes,
        seed_from([(each.counts, each.size) for each in shuffles]),
    )


def _drawn_signs_p(sizes: Floats, signs: Floats) -> float:
    levels, counts = np.unique(sizes, return_counts=True)
    observed = abs(round(float(sizes @ signs), DIGITS)) * (1 - _TOLERANCE)
    return _drawn_p(
        lambda generator: (2 * generator.binomial(counts, 0.5, (_BATCH, counts.size)) - counts) @ levels,
        observed,
        2 * exp(-(observed**2) / (2 * float(levels**2 @ counts))),
        seed_from(counts.tolist()),
    )


def _drawn_p(
    draw: Callable[[np.random.Generator], Floats], observed: float, bound: float, seed: int
) -> float:
    """Besag and Clifford's (1991) sequential Monte Carlo p, or the bound where drawing could not get as low.

    The seed must be one that swapping the sides or reordering the rows leaves alone.
    """
    if bound < 1 / _MOST_DRAWS:
        return bound
    generator = np.random.default_rng(seed)
    extreme = draws = 0
    while extreme < _ENOUGH_EXTREME and draws < _MOST_DRAWS:
        extreme += int(np.count_nonzero(np.abs(draw(generator)) >= observed))
        draws += _BATCH
    return (extreme + 1) / (draws + 1)
