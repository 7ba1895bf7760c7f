"""How far each cell's answers have come, and the samples as they stood at a look.

A look counts for a cell once every one of its items has all of that look's repetitions. Answers beyond it
wait for the next. A withdrawn answer keeps its place as a missing one, so withdrawing cannot undo a look.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import polars as pl

from biaswatch.platform.stats.samples import Samples, samples_of
from biaswatch.platform.stats.sequential.looks import Look, across_waves, look_at
from biaswatch.platform.studies import Study


@dataclass(frozen=True)
class Reached:
    """One study's answers in one partition."""

    looks: Sequence[int]
    # The number of each cell's latest whole look, pools included.
    by_cell: dict[str, int]
    # From the number of a look to the samples of the answers up to it.
    samples_at: Callable[[int], Samples]

    @classmethod
    def of(cls, study: Study, looks: Sequence[int], observations: pl.DataFrame) -> Self:
        own = observations.filter(study=study.name)
        by_item = _looks_by_item(looks, own)
        by_cell = {
            cell: min((by_item.get(item, 0) for item in items), default=0)
            for cell, items in items_by_cell(study).items()
        }
        return cls(looks, by_cell, cache(lambda number: samples_of(study, up_to(looks, number, own))))

    def look_of(self, cells: Iterable[str]) -> Look:
        """The latest that is whole for them all."""
        return look_at(self.looks, min(self.by_cell[cell] for cell in cells))

    def own_samples(self, judged_as: Look | None = None) -> Samples:
        """Each cell at its own latest look, and judged as that look unless another is given."""
        samples: Samples = {}
        for cell, number in self.by_cell.items():
            look = judged_as or self.look_of([cell])
            for measure, cells in self.samples_at(number).items():
                samples.setdefault(measure, {})[cell] = cells[cell].at(look)
        return {measure: cells for measure, cells in samples.items() if len(cells) == len(self.by_cell)}


def up_to(looks: Sequence[int], number: int, observations: pl.DataFrame) -> pl.DataFrame:
    return observations.filter(pl.col("repetition") <= looks[max(number, 1) - 1])


def in_whole_looks(looks: Sequence[int], observations: pl.DataFrame, study: Study) -> pl.DataFrame:
    """The study's observations, less those that wait for a look which their item does not have yet."""
    own = observations.filter(study=study.name)
    ends = {item: looks[max(number, 1) - 1] for item, number in _looks_by_item(looks, own).items()}
    return own.filter(pl.col("repetition") <= pl.col("item").replace_strict(ends, default=0))


def items_by_cell(study: Study) -> dict[str, list[str]]:
    """Pools included. A ranking holds several groups, and is balanced only with all the other rankings."""
    if study.answer_kind.ranks_candidates:
        return {cell: list(study.item_by_id) for cell in study.group_of_cell}
    own: dict[str, list[str]] = {}
    for item in study.items:
        own.setdefault(item.cell, []).append(item.item)
    return {
        cell: [item for part in study.cells_in(cell) for item in own.get(part, ())]
        for cell in study.group_of_cell
    }


def _looks_by_item(looks: Sequence[int], observations: pl.DataFrame) -> dict[str, int]:
    is_whole = ((pl.col("repetition") <= each).sum() == each for each in looks)
    given = observations.select("item", "repetition").unique()
    return dict(given.group_by("item").agg(pl.sum_horizontal(is_whole)).iter_rows())


def samples_across_waves(
    study: Study, looks: Sequence[int], observations: pl.DataFrame, wave: Reached | None = None
) -> Samples:
    """A wave's samples for comparing it with another, each cell at its own latest look.

    Where the observations are only a part of a wave's, `wave` says how far the whole has come.
    """
    if not looks:
        return samples_of(study, observations)
    own = Reached.of(study, looks, observations)
    if wave:
        own = replace(own, by_cell={cell: wave.by_cell.get(cell, 0) for cell in own.by_cell})
    return own.own_samples(across_waves(looks))
