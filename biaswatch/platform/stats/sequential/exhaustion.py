"""Have the repetitions told all that they can? They have where hardly any noise is left in the items."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from biaswatch.platform.stats.distance import distance_on_scale
from biaswatch.platform.stats.intervals import unseen_share
from biaswatch.platform.stats.measures import ALPHA, Measure, measure_of
from biaswatch.platform.stats.samples import Sample, matched
from biaswatch.platform.stats.sequential.looks import FIXED, Look, look_at
from biaswatch.platform.stats.sequential.reached import Reached
from biaswatch.platform.studies import Study
from biaswatch.platform.studies.study import Unit

# With no more of the gap's variance than this from noise, endless repetitions narrow the interval by 5%.
_NEGLIGIBLE_NOISE = 0.1
# Noise is as negligible once it moves a single item's gap by no more than this part of the margin. What keeps
# an interval wide is then the items that were not asked.
_OF_THE_MARGIN = 0.5


def noise_share(first: Sample, second: Sample, unit: Unit) -> float | None:
    """The part of a gap's variance that is noise between repetitions, and not differences between items.

    None where the answer is the unit, or no prompt was repeated.
    """
    if not (variances := _variances(first, second, unit)):
        return None
    noise, total = variances
    return round(noise / max(noise, total), 9) if noise else 0.0


def _variances(first: Sample, second: Sample, unit: Unit) -> tuple[float, float] | None:
    """Of the gap between one unit of each side: that of the noise alone, and all of it."""
    if unit == "answer":
        return None
    sides = matched(first, second) if unit == "pair" else [first.usable(), second.usable()]
    noise = 0.0
    for side in sides:
        prompts = side.parts.sample.usable() if side.parts else side
        if not (side.values.size and (repeats := int((prompts.count - 1).sum()))):
            return None
        noise += float(prompts.squares.sum() / repeats * np.mean(1 / side.count))
    between = [sides[0].values - sides[1].values] if unit == "pair" else [side.values for side in sides]
    return noise, sum(float(values.var(ddof=1)) for values in between if values.size > 1)


def allowing_for_items(
    look: Look, last: Look, sides: tuple[Sample, Sample], study: Study, measure: Measure
) -> Look:
    """The look, with the last look's share if that would see much the same as this one.

    Alpha is spent by information and not by cost, and such a look has nearly all the information.
    """
    if not (look.number and (variances := _variances(*sides, study.unit))):
        return look
    missing = measure.span**2 * sum(map(_noise_in_missing, sides))
    noise, total = (each + missing for each in variances)
    if noise > max(_NEGLIGIBLE_NOISE * total, (_OF_THE_MARGIN * measure.margin) ** 2):
        return look
    # Answers that agree so far may yet hide a rare fault, so they must be enough to have shown one.
    if unseen_share(min(side.answers.size for side in sides), look.share) * measure.span > measure.margin:
        return look
    # The shape of each prompt's answers takes more repetitions to show than their mean does.
    distance = distance_on_scale(*sides, by_pair=True) if study.has_matched_prompts else None
    if distance and distance.value <= measure.margin < distance.high(ALPHA * look.share):
        return look
    return replace(look, share=last.share, is_limited_by_items=True)


def _noise_in_missing(side: Sample) -> float:
    """The variance of the share of a unit's answers that is missing. The bounds on the gap move with it."""
    repetitions = side.answers.size / side.values.size
    return float(np.mean(side.unknown * (1 - side.unknown))) / max(repetitions - 1, 1)


def common_look(study: Study, reached: Reached, name: str) -> Look:
    """The latest look that is whole for every cell, for figures on one measure that set all side by side."""
    look, last = reached.look_of(reached.by_cell), look_at(reached.looks, len(reached.looks))
    cells = reached.samples_at(look.number).get(name)
    own = (
        allowing_for_items(
            look, last, (cells[each.first], cells[each.second]), study, measure_of(study, name)
        )
        for each in study.contrasts
        if cells and each.gets_verdict
    )
    return min(own, key=lambda each: each.share, default=look)


def look_for_all_groups(study: Study, looks: Sequence[int], observations: pl.DataFrame, name: str) -> Look:
    return common_look(study, Reached.of(study, looks, observations), name) if looks else FIXED
