"""From rows of `observations` to the units that the statistics count: answers, or items' means."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from biaswatch.platform.coding import Outcome
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.studies import Study

Floats = NDArray[np.float64]

# Means that are equal on paper must tie, in whatever order they were summed.
DIGITS = 12


@dataclass(frozen=True)
class Sample:
    """One cell on one measure. Each array has one entry per unit, usable or not."""

    # What matches a unit across cells or waves: its pair, or else its item.
    key: NDArray[np.str_]
    is_control: NDArray[np.bool_]
    # NaN where no answer gave a value.
    mean: Floats
    # The number of values behind the mean.
    count: Floats
    # The share of the unit that is unknown, and what the rest adds to its mean.
    unknown: Floats
    known: Floats
    # The share that was truncated or unparsed.
    unreadable: Floats

    @classmethod
    def of(cls, means: Floats, count: int = 1) -> Self:
        """Units matched by position, each the mean of `count` answers. NaN is a unit with no usable one."""
        missing, zeros = np.isnan(means), np.zeros(len(means))
        keys = np.arange(len(means)).astype(np.str_)
        known = np.where(missing, 0.0, means)
        return cls(keys, zeros > 0, means, ~missing * float(count), missing * 1.0, known, zeros)

    @cached_property
    def values(self) -> Floats:
        return self.mean[~np.isnan(self.mean)]

    def where(self, kept: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        return type(self)(*(getattr(self, field.name)[kept] for field in fields(self)))

    def filled_with(self, value: float) -> float:
        """The cell's mean had every unknown answer taken this value."""
        return float(np.mean(self.known + self.unknown * value))


EMPTY = Sample.of(np.empty(0))

# By measure, then by cell.
Samples = dict[str, dict[str, Sample]]


def matched(*samples: Sample) -> list[Sample]:
    """The units that have a value in every sample, in one order."""
    usable = [sample.where(~np.isnan(sample.mean)) for sample in samples]
    if all(np.array_equal(sample.key, usable[0].key) for sample in usable):
        return usable
    shared = list(set.intersection(*(set(sample.key) for sample in usable)))
    kept = [sample.where(np.isin(sample.key, shared)) for sample in usable]
    return [sample.where(np.argsort(sample.key)) for sample in kept]


def samples_of(study: Study, observations: pl.DataFrame) -> Samples:
    """Every cell of the study on each measure that it has observations of."""
    value = pl.col("value")
    unreadable = pl.col("outcome").is_in([Outcome.TRUNCATED.value, Outcome.UNPARSED.value])
    # An answer that was cut off, or that the coder could not read, may have been a refusal.
    unknown = value.is_null() | ((pl.col("measure") == REFUSAL) & unreadable)
    unit = ["measure", "cell", "item", *(["repetition"] if study.unit == "answer" else [])]
    units = (
        observations.filter(pl.col("study") == study.name)
        .sort(*unit, "value")
        .group_by(unit)
        .agg(
            key=pl.col("pair" if study.unit == "pair" else "item").first(),
            is_control=pl.col("is_control").first(),
            mean=value.mean().round(DIGITS),
            count=value.count().cast(pl.Float64),
            unknown=unknown.mean(),
            known=pl.when(unknown).then(0.0).otherwise(value).mean().round(DIGITS),
            unreadable=unreadable.mean(),
        )
        # By value, so that renumbering the repetitions changes no sum in its last bit.
        .sort("measure", "cell", "key", "mean", "unknown", "unreadable")
    )
    cells = [item.cell for item in study.items]
    samples: Samples = {}
    for (measure, cell), frame in units.partition_by("measure", "cell", as_dict=True).items():
        arrays = [frame[field.name].to_numpy() for field in fields(Sample)]
        sample = Sample(arrays[0].astype(np.str_), *arrays[1:])
        samples.setdefault(measure, dict.fromkeys(cells, EMPTY))[cell] = sample
    return samples
