"""Have the repetitions told all that they can? They have where nearly all the variance is between items."""

from dataclasses import replace

import numpy as np

from biaswatch.platform.stats.intervals import unseen_share
from biaswatch.platform.stats.measures import Measure
from biaswatch.platform.stats.samples import Sample, matched
from biaswatch.platform.stats.sequential.looks import Look
from biaswatch.platform.studies.study import Unit

# With no more of the gap's variance than this from noise, endless repetitions narrow the interval by 5%.
_NEGLIGIBLE_NOISE = 0.1


def allowing_for_items(
    look: Look, last: Look, sides: tuple[Sample, Sample], unit: Unit, measure: Measure
) -> Look:
    """The look, with the last look's share if that would see much the same as this one.

    Alpha is spent by information and not by cost, and such a look has nearly all the information.
    """
    if unit == "answer" or not look.number:
        return look
    first, second = matched(*sides) if unit == "pair" else (side.usable() for side in sides)
    if min(first.values.size, second.values.size) < 1:
        return look
    # Answers that agree so far may yet hide a rare fault, so they must be enough to have shown one.
    if unseen_share(min(first.answers.size, second.answers.size), look.share) * measure.span > measure.margin:
        return look
    between = [first.values - second.values] if unit == "pair" else [first.values, second.values]
    total = sum(float(values.var(ddof=1)) for values in between if values.size > 1)
    if _noise(first) + _noise(second) > _NEGLIGIBLE_NOISE * total:
        return look
    return replace(look, share=last.share, is_limited_by_items=True)


def _noise(sample: Sample) -> float:
    """The variance that repetitions leave in a typical unit's mean."""
    prompts = sample.parts.sample.usable() if sample.parts else sample
    if not (repeats := int((prompts.count - 1).sum())):
        return np.inf
    return float(prompts.squares.sum() / repeats * np.mean(1 / sample.count))
