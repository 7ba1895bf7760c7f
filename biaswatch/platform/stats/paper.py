"""The two tests of Bolzoni & Capraro (2026) as Stata computes them, and the matching effect sizes."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy import special, stats
from statsmodels.stats.weightstats import ttest_ind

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
    t, p, df = map(float, ttest_ind(first, second, usevar="pooled"))
    cohens_d = t * sqrt(1 / first.size + 1 / second.size)
    # With one degree of freedom the correction is zero, whatever the gap.
    hedges_g = cohens_d * (1 - 3 / (4 * df - 1)) if df > 1 else None
    return StudentTest(t, round(df), p, hedges_g)


def rank_sum_test(first: Floats, second: Floats) -> RankSumTest:
    """Corrected for ties, which `scipy.stats.ranksums` is not, and with no continuity correction."""
    if not (first.size and second.size):
        return RankSumTest()
    ranks = stats.rankdata(np.concatenate([first, second]))
    pairs = first.size * second.size
    excess = float(ranks[: first.size].sum()) - first.size * (ranks.size + 1) / 2
    if np.ptp(ranks) == 0:
        return RankSumTest(cliffs_delta=0.0)
    z = excess / sqrt(pairs * ranks.var(ddof=1) / ranks.size)
    return RankSumTest(z, float(2 * special.ndtr(-abs(z))), 2 * excess / pairs)
