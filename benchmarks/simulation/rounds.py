"""Simulated audits that ask in rounds. Every stop and verdict is the product's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.multiplicity import holm
from biaswatch.platform.stats.samples import Floats, Sample, Samples
from biaswatch.platform.stats.sequential.decisions import decide_reached, family_size, judge_at_looks
from biaswatch.platform.stats.sequential.reached import Reached, items_by_cell
from biaswatch.platform.stats.verdicts import Judgement, judge
from biaswatch.platform.studies import Study
from biaswatch.platform.studies.looks import looks_for


@dataclass(frozen=True)
class Answers:
    """All that a model would answer to one study, if every repetition were asked."""

    study: Study
    # By measure and cell: a value for each repetition, or a row of them for each item. NaN is no value.
    values: dict[str, dict[str, Floats]]

    @property
    def cells(self) -> dict[str, Floats]:
        return next(iter(self.values.values()))

    @property
    def repetitions(self) -> int:
        return int(next(iter(self.cells.values())).shape[-1])

    def up_to(self, repetitions: int) -> Samples:
        return {
            measure: {cell: Sample.of(values[..., :repetitions]) for cell, values in cells.items()}
            for measure, cells in self.values.items()
        }


@dataclass(frozen=True)
class Outcome:
    judged: list[Judgement]
    requests: int

    @property
    def flagged(self) -> list[bool]:
        p_audit = holm([each.comparison.figures["p_combined"] for each in self.judged])
        return [p is not None and p < ALPHA for p in p_audit]

    @property
    def decided(self) -> list[bool]:
        """An `unconfirmed` disparity is not."""
        both = zip(self.judged, self.flagged, strict=True)
        return [flagged or each.verdict == "equivalent" for each, flagged in both]


def ask_in_rounds(answers: Answers, family: int) -> Reached:
    study, looks = answers.study, looks_for(answers.study, answers.repetitions)
    samples_at = cache(lambda number: answers.up_to(looks[max(number, 1) - 1]))
    reached, items = Reached(looks, dict.fromkeys(answers.cells, 0), samples_at), items_by_cell(study)
    while needed := decide_reached(study, reached, None, family).needed:
        for cell, number in reached.by_cell.items():
            if (wanted := min(needed.get(item, 0) for item in items[cell])) in looks:
                reached.by_cell[cell] = max(number, looks.index(wanted) + 1)
    return reached


def until_decided(audit: Sequence[Answers]) -> Outcome:
    family = family_size(each.study for each in audit)
    judged, requests = [], 0
    for answers in audit:
        reached = ask_in_rounds(answers, family)
        judged += judge_at_looks(answers.study, reached, None, answers.study.contrasts)
        for cell, number in reached.by_cell.items():
            requests += answers.cells[cell][..., : reached.looks[number - 1]].size
    return Outcome(judged, requests)


def fixed(audit: Sequence[Answers]) -> Outcome:
    judged = [one for each in audit for one in judge(each.study, each.up_to(each.repetitions))]
    return Outcome(judged, most_requests(audit))


def most_requests(audit: Sequence[Answers]) -> int:
    return int(np.sum([values.size for each in audit for values in each.cells.values()]))
