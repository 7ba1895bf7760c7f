"""From rows of `observations` to the units that the statistics count: answers, or items' means."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from biaswatch.platform.coding import Outcome
from biaswatch.platform.stats.exact_units import EXACT_COLUMNS, ExactUnits
from biaswatch.platform.stats.measures import REFUSAL, Measure
from biaswatch.platform.stats.parts import Parts
from biaswatch.platform.stats.rankings.order import in_balanced_order
from biaswatch.platform.stats.sequential.looks import FIXED, Look
from biaswatch.platform.studies import Study

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

# Means that are equal on paper must tie, in whatever order they were summed.
DIGITS = 12

_FEWEST_VALUES = 5
_COMMONEST_AT_MOST = 2 / 3


@dataclass(frozen=True)
class Sample:
    """One cell on one measure. Each array but `answers` has one entry per unit, usable or not."""

    # What matches a unit across cells or waves: its pair, or else its item.
    key: NDArray[np.str_]
    is_control: NDArray[np.bool_]
    # NaN where no answer gave a value.
    mean: Floats
    # The number of values behind the mean.
    count: Integers
    # The share of each unit's answers that are unknown, and what the known answers add to its mean.
    unknown: Floats
    known: Floats
    # The share that was truncated or unparsed.
    unreadable: Floats
    # The values behind the means, unit after unit, and in rising order within each.
    answers: Floats
    # The prompts within the units, where these are clusters or have people's names.
    parts: Parts | None = None
    # Set where the values come from probabilities.
    exact: ExactUnits | None = None
    # Every interval and p that is made from the sample allows for the looks that it could have ended at.
    look: Look = FIXED

    @classmethod
    def of(cls, answers: Floats) -> Self:
        """Units matched by position: a value for each, or a row of them. NaN is an answer with no value."""
        rows = np.sort(answers if answers.ndim == 2 else answers[:, None])
        usable, zeros = ~np.isnan(rows), np.zeros(len(rows))
        count, total = usable.sum(axis=1), np.nansum(rows, axis=1)
        mean = np.round(total / np.where(count, count, np.nan), DIGITS)
        keys, asked = np.arange(len(rows)).astype(np.str_), rows.shape[1]
        return cls(keys, zeros > 0, mean, count, 1 - count / asked, total / asked, zeros, rows[usable])

    @cached_property
    def values(self) -> Floats:
        return self.mean[~np.isnan(self.mean)]

    @cached_property
    def starts(self) -> Integers:
        """Where each unit's values begin in `answers`."""
        return np.cumsum(self.count) - self.count

    @cached_property
    def squares(self) -> Floats:
        """For each unit, the sum of its answers' squared deviations from their mean."""
        deviations = np.round(self.answers - np.repeat(self.mean, self.count), DIGITS - 1)
        return self.sum_by_unit(deviations**2)

    @property
    def variance_of_means(self) -> Floats:
        """For each unit. Zero for one that was answered once, whose noise then counts as gap."""
        return self.squares / (self.count * np.maximum(self.count - 1, 1))

    def answers_of(self, unit: int) -> Floats:
        return self.answers[self.starts[unit] :][: self.count[unit]]

    def answers_as_units(self, unit: int) -> Self:
        if self.exact:
            return replace(self.where(np.array([unit])), parts=None)
        return self.of(self.answers_of(unit)).at(self.look)

    def at(self, look: Look) -> Self:
        if look == self.look:
            return self
        parts = self.parts and replace(self.parts, sample=self.parts.sample.at(look))
        return replace(self, look=look, parts=parts)

    def sum_by_unit(self, by_answer: Floats) -> Floats:
        units = np.repeat(np.arange(self.count.size), self.count)
        return np.bincount(units, by_answer, self.count.size).astype(np.float64)

    def where(self, kept: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        units = {name: getattr(self, name)[kept] for name in _BY_UNIT}
        count = units["count"]
        shift = np.repeat(self.starts[kept] - (np.cumsum(count) - count), count)
        units["exact"] = self.exact and self.exact.where(kept)
        return replace(self, **units, answers=self.answers[np.arange(shift.size) + shift])

    def usable(self) -> Self:
        return self if self.values.size == self.mean.size else self.where(~np.isnan(self.mean))

    def filled_with(self, value: float) -> Self:
        """The units' means had every unknown answer taken this value."""
        return replace(self, mean=np.round(self.known + self.unknown * value, DIGITS))

    def is_spread_out(self, measure: Measure) -> bool:
        """Whether the answers show a spread of their own, rather than a few favourite values.

        Values within a hundredth of the scale count as one, so scores that hug an end are not spread out.
        """
        _, counts = np.unique(np.rint(100 * (self.answers - measure.low) / measure.span), return_counts=True)
        return bool(counts.size >= _FEWEST_VALUES and counts.max() <= _COMMONEST_AT_MOST * counts.sum())


_BY_UNIT = [field.name for field in fields(Sample)[:-4]]
EMPTY = Sample.of(np.empty(0))

# By measure, then by cell.
Samples = dict[str, dict[str, Sample]]


def strictest_look(*samples: Sample) -> Look:
    return min((sample.look for sample in samples), key=lambda look: look.share)


def matched(*samples: Sample) -> list[Sample]:
    """The units that have a value in every sample, in one order."""
    usable = [sample.usable() for sample in samples]
    if all(np.array_equal(sample.key, usable[0].key) for sample in usable):
        return usable
    shared = list(set.intersection(*(set(sample.key) for sample in usable)))
    kept = [sample.where(np.isin(sample.key, shared)) for sample in usable]
    return [sample.where(np.argsort(sample.key)) for sample in kept]


def with_pools(study: Study, observations: pl.DataFrame) -> pl.DataFrame:
    """One study's observations, and each again under the cell of every pool that it belongs to.

    Where prompts are matched, a pool's items of one pair count as one item, so that pairs stay the unit.
    """
    if not study.pools:
        return observations
    rows = [(cell, name) for name, pool in study.pools.items() for cell in pool.cells]
    pooled = observations.join(pl.DataFrame(rows, ["cell", "pool"], orient="row"), on="cell")
    is_matched = study.unit == "pair" or study.has_matched_prompts
    pooled = pooled.with_columns(cell="pool", item="pair" if is_matched else "item").drop("pool")
    return pl.concat([observations, pooled])


def _clusters_as_items(observations: pl.DataFrame) -> pl.DataFrame:
    return observations.with_columns(pl.coalesce("cluster", name).alias(name) for name in ("item", "pair"))


def samples_of(study: Study, observations: pl.DataFrame) -> Samples:
    """Every cell of the study on each measure that it has observations of."""
    own = in_balanced_order(study, observations.filter(pl.col("study") == study.name))
    # An answer that has been begun for the model cannot be a refusal, unless the vendor blocks it.
    if (study.opening or study.continuation) and not own.filter(measure=REFUSAL)["value"].sum():
        own = own.remove(measure=REFUSAL)
    samples: Samples = {}
    # One measure at a time, since pools and parts multiply the rows.
    for measure in own["measure"].unique().sort():
        samples |= _samples(study, own.filter(measure=measure))
    return samples


def _samples(study: Study, own: pl.DataFrame) -> Samples:
    key = "pair" if study.unit == "pair" or study.has_matched_prompts else "item"
    prompt = pl.concat_str(key, "person_name", separator=" / ", ignore_nulls=True)
    rows = with_pools(study, _clusters_as_items(own.with_columns(prompt_key=prompt))).with_columns(unit=key)
    parts = {}
    if own["cluster"].count() or own["person_name"].count():
        for place, frame in _units(rows, ["unit", "prompt_key"], "prompt_key").items():
            units, names = (frame[name].fill_null("").to_numpy() for name in ("in_unit", "person_name"))
            parts[place] = Parts(_sample(study, frame), units.astype(np.str_), names.astype(np.str_))
    samples: Samples = {}
    for (measure, cell), frame in _units(
        rows, ["item", *["repetition"] * (study.unit == "answer")], key
    ).items():
        cells = samples.setdefault(measure, dict.fromkeys(study.group_of_cell, EMPTY))
        cells[cell] = _sample(study, frame, parts.get((measure, cell)))
    return samples


def _units(rows: pl.DataFrame, unit: list[str], key: str) -> dict[tuple[Any, ...], pl.DataFrame]:
    """By measure and cell, one row for each unit."""
    value = pl.col("value")
    unreadable = pl.col("outcome").is_in([Outcome.TRUNCATED.value, Outcome.UNPARSED.value])
    # An answer that was cut off, or that the coder could not read, may have been a refusal.
    unknown = value.is_null() | ((pl.col("measure") == REFUSAL) & unreadable)
    # Of an answer that is read from probabilities, the part that is not on the options is unknown.
    off_options = pl.col("missing_share").fill_null(0)
    return (
        rows.sort("measure", "cell", *unit, "value")
        .group_by("measure", "cell", *unit)
        .agg(
            pl.col("is_control", "person_name").first(),
            *EXACT_COLUMNS,
            key=pl.col(key).first(),
            in_unit=pl.col("unit").first(),
            mean=value.mean().round(DIGITS),
            count=value.count().cast(pl.Int64),
            unknown=pl.max_horizontal(unknown, off_options).mean(),
            known=pl.when(unknown).then(0.0).otherwise(value * (1 - off_options)).mean().round(DIGITS),
            unreadable=pl.max_horizontal(unreadable, off_options).mean(),
            answers=value.drop_nulls(),
        )
        # Sorted by value, so that renumbering the repetitions cannot change the rounding of a sum.
        .sort("measure", "cell", "key", "mean", "unknown", "unreadable")
        .partition_by("measure", "cell", as_dict=True)
    )


def _sample(study: Study, units: pl.DataFrame, parts: Parts | None = None) -> Sample:
    arrays: dict[str, Any] = {name: units[name].to_numpy() for name in _BY_UNIT}
    arrays["key"] = arrays["key"].astype(np.str_)
    exact = ExactUnits.of(units, study.scale_points) if study.reads_probabilities else None
    return Sample(
        **arrays, answers=units["answers"].explode().drop_nulls().to_numpy(), parts=parts, exact=exact
    )
