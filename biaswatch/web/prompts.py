"""The prompts behind a set of answers. A prompt is the point of a comparison, so none is cut short."""

import polars as pl

from biaswatch.platform.inspection.answer_sets import AnswerSet
from biaswatch.platform.lake import Row
from biaswatch.platform.stats import PROMPT_GAPS, remarks
from biaswatch.web.subjects import Subject

# With more prompts than this, only the first of two sides are shown at the top.
_FEW = 4
_MOST_GAPS = 10


def first_prompts(answers: AnswerSet, group: str) -> Row:
    """The `total` number of prompts, and those that are `shown`. Matched ones come together."""
    items = answers.items()
    total = items["item"].n_unique()
    if total > _FEW:
        firsts = items.unique("side", keep="first", maintain_order=True)
        items = firsts.sort(pl.col("side").cast(pl.String) != group, maintain_order=True).head(2)
    shown = prompts_of(
        answers, items.unique("item", keep="first", maintain_order=True), answers.index().clear()
    )
    return {"total": total, "shown": [each for each in shown if each["item"] and each["item"].prompt]}


def prompts_of(answers: AnswerSet, items: pl.DataFrame, chosen: pl.DataFrame) -> list[Row]:
    """Each item with the number of the chosen answers that it has of each outcome."""
    own = chosen.filter(pl.col("item").is_in(items["item"].implode()))
    counts: dict[str, dict[str, int]] = {name: {} for name in items["item"]}
    for name, outcome, count in own.group_by("item", "outcome").agg(pl.col("answer_id").n_unique()).rows():
        counts[name][outcome] = count
    declared = answers.study.item_by_id
    return [
        {"name": name, "side": side, "item": declared.get(name), "counts": counts[name]}
        for name, side in items["item", "side"].rows()
    ]


def prompt_gaps(subject: Subject) -> list[Row]:
    """The matched prompts whose answers differ most, where the average does not tell the whole story."""
    finding, answers = subject.finding, subject.answers
    if finding is None or not remarks.needs_its_prompts(finding):
        return []
    stored = answers.snapshot.read(PROMPT_GAPS, [answers.partition])
    return remarks.prompts_with_largest_gaps(stored, finding, _MOST_GAPS)
