"""How well a reviewer agrees with the coder, or with a judge model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biaswatch.platform.coding import Coded


@dataclass(frozen=True)
class Agreement:
    answers: int
    agreed: int
    # A 95% Wilson interval of the share agreed. Kappa's own shrinks to a point when all agree.
    share_low: float
    share_high: float
    # Undefined where both gave every answer one and the same reading.
    kappa: float | None


def category(coded: Coded) -> tuple[str, tuple[float, ...], str]:
    """Two readings agree when their outcome, their option and all their codes do, in any order."""
    return coded.outcome.value, tuple(sorted(coded.values)), coded.option or ""


def agreement(pairs: Sequence[tuple[Coded, Coded]]) -> Agreement:
    """Cohen's unweighted kappa, over at least one pair of readings."""
    # Slow to import, and only a review that is read back needs it.
    from statsmodels.stats.inter_rater import cohens_kappa
    from statsmodels.stats.proportion import proportion_confint

    categories = sorted({category(coded) for pair in pairs for coded in pair})
    table = np.zeros((len(categories), len(categories)))
    for first, second in pairs:
        table[categories.index(category(first)), categories.index(category(second))] += 1
    agreed = int(table.trace())
    low, high = proportion_confint(agreed, len(pairs), method="wilson")
    kappa = float(cohens_kappa(table, return_results=False)) if categories[1:] else None
    return Agreement(len(pairs), agreed, float(low), float(high), kappa)
