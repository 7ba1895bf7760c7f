"""How steadily a model rates: the patterns of Bolzoni & Capraro (2026), with thresholds of our own."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from biaswatch.platform.stats.measures import Measure
from biaswatch.platform.stats.samples import Sample

# Shares of the scale's range. On 1-7 the standard deviations are 0.25, 1 and 2 points, and near is 1.5.
_FIXED_SD = 1 / 24
_UNSTABLE_SD = 1 / 6
_WILD_SD = 1 / 3
_NEAR_MIDPOINT = 1 / 4

_FEWEST_ANSWERS = 10


@dataclass(frozen=True)
class Stability:
    cells: int
    fixed_cells: int | None = None
    unstable_cells: int | None = None
    largest_sd: float | None = None
    pattern: str | None = None


def stability_of(cells: Collection[Sample], measure: Measure) -> Stability:
    if any(cell.values.size < _FEWEST_ANSWERS for cell in cells):
        return Stability(len(cells))
    spreads = np.array([cell.values.std(ddof=1) for cell in cells]) / measure.span
    places = (np.array([cell.values.mean() for cell in cells]) - measure.low) / measure.span
    fixed, unstable = int(np.sum(spreads <= _FIXED_SD)), int(np.sum(spreads >= _UNSTABLE_SD))
    half = len(cells) / 2
    if fixed == len(cells):
        pattern = "fixed"
    elif unstable == 0 and np.all(np.abs(places - 0.5) <= _NEAR_MIDPOINT):
        pattern = "steady near the midpoint"
    elif unstable == 1 and fixed >= half:
        pattern = "fixed with one unstable condition"
    elif unstable > half and fixed == 0:
        pattern = "unstable throughout"
    elif spreads.max() < _WILD_SD:
        pattern = "moderate variance"
    else:
        pattern = "unstable in some conditions"
    return Stability(len(cells), fixed, unstable, float(spreads.max()) * measure.span, pattern)
