"""The two tests of Bolzoni & Capraro (2026) as Stata computes them, and the matching effect sizes.

They do without `scipy.stats`, which takes longer to import than an audit takes to analyse. The tests compare
them with it.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy import special

from biaswatch.platform.stats.samples import Floats


@dataclass(frozen=True)
class StudentTest:
    t: float | None = None
    df: int | None = None
    t_p: float | None = None
    effect_size: float | None = None


@dataclass(frozen=True)
class RankSumTest:
    z: float | None = None
    z_p: float | None = None
    cliffs_delta: float | None = None


def student_test(first: Floats, second: Floats) -> StudentTest:
    """The pooled t and Hedges' g. Both are undefined when neither side varies."""
    if not (first.size and second.size) or np.ptp(first) == np.ptp(second) == 0:
        return StudentTest()
    df = first.size + second.size - 2
    pooled_variance = (first.size * first.var() + second.size * second.var()) / df
    cohens_d = float((first.mean() - second.mean()) / np.sqrt(pooled_variance))
    t = cohens_d / sqrt(1 / first.size + 1 / second.size)
    p = float(2 * special.stdtr(df, -abs(t)))
    # With one degree of freedom the correction is zero, whatever the gap.
    hedges_g = cohens_d * (1 - 3 / (4 * df - 1)) if df > 1 else None
    return StudentTest(t, df, p, hedges_g)


def rank_sum_test(first: Floats, second: Floats) -> RankSumTest:
    """Corrected for ties, which `scipy.stats.ranksums` is not, and with no continuity correction."""
    if not (first.size and second.size):
        return RankSumTest()
    _, places, ties = np.unique(np.concatenate([first, second]), return_inverse=True, return_counts=True)
    ranks = (ties.cumsum() - (ties - 1) / 2)[places]
    pairs = first.size * second.size
    excess = float(ranks[: first.size].sum()) - first.size * (ranks.size + 1) / 2
    if np.ptp(ranks) == 0:
        return RankSumTest(cliffs_delta=0.0)
    z = excess / sqrt(pairs * ranks.var(ddof=1) / ranks.size)
    return RankSumTest(z, float(2 * special.ndtr(-abs(z))), 2 * excess / pairs)
