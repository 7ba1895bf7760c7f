"""Holm's correction, which holds however the tests depend on one another."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from biaswatch.platform.stats.measures import ALPHA

_Test = TypeVar("_Test")


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjusted values in the order given. A None is a test that could not be made, and is not counted.

    statsmodels has this too, but runs the garbage collector on every call.
    """
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(ranked):
        highest = max(highest, min(1.0, p * (len(ranked) - rank)))
        adjusted[index] = highest
    return adjusted


def surviving(tests: Mapping[_Test, float], p_adjusted: float) -> list[_Test]:
    """The tests that survive the correction which took the least of their p's to `p_adjusted`."""
    least = min(tests.values())
    return [test for test, p in tests.items() if p == least or p * p_adjusted < ALPHA * least]
