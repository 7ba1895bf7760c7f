"""How far apart two groups' answers lie as a whole, whatever their means and spreads.

On a scale this is the earth mover's distance, and among a choice's options the total variation distance.
Both are in the measure's own units, and both equal the gap where one group's answers are the other's shifted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy import special

from biaswatch.platform.stats.parts import by_prompt, differ_in_names
from biaswatch.platform.stats.samples import DIGITS, Floats, Sample, matched

_MOST_STEPS = 100


@dataclass(frozen=True)
class Distance:
    # Less sampling noise, since even two samples of one distribution lie apart. On few answers that takes off
    # too much, whereas the observed distance can only be too large on average.
    value: float
    observed: float
    # The most that the observed distance's standard error can be.
    se: float

    def high(self, tail: float) -> float:
        return self.observed - float(special.ndtri(tail)) * self.se


def distance_on_scale(first: Sample, second: Sample, *, by_pair: bool) -> Distance | None:
    """The earth mover's distance.

    None if there are at most two distinct answers, when the means say it all.
    """
    steps = first.exact.points if first.exact else np.unique(np.concatenate([first.answers, second.answers]))
    if steps.size <= 2 or not (first.values.size and second.values.size):
        return None
    if steps.size > _MOST_STEPS + 1:
        steps = np.linspace(steps[0], steps[-1], _MOST_STEPS + 1)
    one, other = _matched(first, second) if by_pair else (first.usable(), second.usable())
    shares = [(_shares_up_to(steps, side), _counts(side)) for side in (one, other)]
    return _distance(*_gaps(shares, by_pair), np.diff(steps))


def distance_over_options(options: Sequence[Sequence[Sample]], *, by_pair: bool) -> Distance | None:
    """The total variation distance. `options` holds the two cells' samples for each option's measure."""
    parts = []
    for cells in options:
        sides = _matched(*cells) if by_pair else [side.usable() for side in cells]
        parts.append(_gaps([(side.values[:, None], _counts(side)) for side in sides], by_pair))
    gaps, noise = (np.concatenate(each) for each in zip(*parts, strict=True))
    # Halved, because an answer that moves from one option to another shows in the gaps of both.
    return _distance(gaps, noise, np.array([len(options) / 2]))


def _matched(first: Sample, second: Sample) -> list[Sample]:
    """A case keeps its own answers, since the means of its names would not show their shape."""
    return matched(*((first, second) if differ_in_names(first, second) else by_prompt(first, second)))


def _counts(sample: Sample) -> np.ndarray:
    """Probabilities have no noise, as if each prompt had been asked without end."""
    return np.full(sample.count.size, np.inf) if sample.exact else sample.count


def _shares_up_to(steps: Floats, sample: Sample) -> Floats:
    """The share of answers at or below each step but the last: a row for each unit, a column a step."""
    if sample.exact:
        return sample.exact.shares_up_to
    units = np.repeat(np.arange(sample.count.size), sample.count)
    nearest = np.searchsorted((steps[:-1] + steps[1:]) / 2, sample.answers)
    counts = np.bincount(units * steps.size + nearest, minlength=sample.count.size * steps.size)
    return np.cumsum(counts.reshape(-1, steps.size), axis=1)[:, :-1] / sample.count[:, None]


def _gaps(sides: list[tuple[Floats, np.ndarray]], by_pair: bool) -> tuple[Floats, Floats]:
    """The gaps in shares and their variances: a row for each pair, or one for the groups as a whole."""
    (one, _), (other, _) = sides
    if by_pair:
        noise = [shares * (1 - shares) / np.maximum(count - 1, 1)[:, None] for shares, count in sides]
        return one - other, noise[0] + noise[1]
    if not (len(one) and len(other)):
        return one[:0], one[:0]
    noise = [shares.var(axis=0) / max(len(shares) - 1, 1) for shares in (one, other)]
    return (one.mean(axis=0) - other.mean(axis=0))[None], (noise[0] + noise[1])[None]


def _distance(gaps: Floats, noise: Floats, widths: Floats) -> Distance | None:
    if not gaps.size:
        return None
    observed, squares = (float((each @ widths).mean()) for each in (np.abs(gaps), gaps**2))
    real = squares - float((noise @ widths).mean())
    value = round(observed * sqrt(real / squares), DIGITS) if real > 0 else 0.0
    return Distance(value, observed, float(np.linalg.norm(np.sqrt(noise) @ widths)) / len(gaps))
