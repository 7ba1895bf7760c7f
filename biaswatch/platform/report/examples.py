"""Example answers behind findings, chosen by a fixed rule so that nobody picks the worst."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import TypeVar

import polars as pl

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.coding import split_reasoning
from biaswatch.platform.lake import Row
from biaswatch.platform.report.quotes import as_sent
from biaswatch.platform.report.results import Results
from biaswatch.platform.sql.marts import ANSWERS, OBSERVATIONS
from biaswatch.platform.stats import PROMPT_GAPS
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.remarks import needs_its_prompts, prompts_with_largest_gaps

_LONGEST = 600
_MOST_PROMPTS = 10
_T = TypeVar("_T")


def add_examples(results: Results, findings: Sequence[Row]) -> None:
    """Give each finding `examples`: a list for each of its two cells, and its `prompt_gaps`."""
    by_partition: dict[Partition, list[Row]] = defaultdict(list)
    for finding in findings:
        by_partition[finding["result"].partition].append(finding)
    for partition, own in by_partition.items():
        values = (
            results.scan(OBSERVATIONS, [partition])
            .filter(
                *(pl.col(name).is_in(list({each[name] for each in own})) for name in ("study", "measure"))
            )
            .group_by("study", "measure", "cell", "item", "pair", "is_control", "repetition")
            .agg(pl.col("value").mean())
            .sort("value", "is_control", "repetition", "item")
            .collect()
            .partition_by("study", "measure", "cell", as_dict=True)
        )
        for finding in own:
            sides = [_values_of(finding, finding[cell], values) for cell in ("cell_1", "cell_2")]
            paired = finding["unit"] == "pair" and finding["measure"] != REFUSAL and _matched(*sides)
            finding["examples"] = paired or [_typical(side, finding["measure"]) for side in sides]
        _add_texts(results, partition, own)
        _add_prompt_gaps(results, partition, own)


def _values_of(finding: Row, side: str, values: dict[tuple[object, ...], pl.DataFrame]) -> list[Row]:
    keys = ((finding["study"], finding["measure"], cell) for cell in finding["result"].study.cells_in(side))
    frames = [values[key] for key in keys if key in values]
    return pl.concat(frames).sort("value", maintain_order=True).to_dicts() if frames else []


def _add_prompt_gaps(results: Results, partition: Partition, findings: list[Row]) -> None:
    gaps = results.snapshot.read(PROMPT_GAPS, [partition] * any(map(needs_its_prompts, findings)))
    for finding in findings:
        rows = prompts_with_largest_gaps(gaps, finding, _MOST_PROMPTS) if needs_its_prompts(finding) else []
        items = finding["result"].study.items if rows else ()
        first = finding["result"].study.cells_in(finding["cell_1"])
        of_pair = {key: item for item in items if item.cell in first for key in (item.cluster, item.pair)}
        finding["prompt_gaps"] = [
            row | {"prompt": as_sent(finding["result"], item) if (item := of_pair.get(row["pair"])) else ""}
            for row in rows
        ]


def _quartiles(ordered: Sequence[_T]) -> list[_T]:
    return [ordered[at] for at in sorted({len(ordered) // 4, 3 * len(ordered) // 4})] if ordered else []


def _typical(side: list[Row], measure: str) -> list[Row]:
    if measure == REFUSAL:
        return list({row["value"]: row for row in reversed(side)}.values())
    return _quartiles([row for row in side if row["value"] is not None] or side)


def _matched(*sides: list[Row]) -> list[list[Row]]:
    """The same pairs on both sides, each shown by the answer nearest to its item's mean."""
    pairs: list[dict[str, list[Row]]] = [defaultdict(list), defaultdict(list)]
    for own, side in zip(pairs, sides, strict=True):
        for row in side:
            if row["value"] is not None and not row["is_control"]:
                own[row["pair"]].append(row)
    means = [{pair: fmean(row["value"] for row in rows) for pair, rows in own.items()} for own in pairs]
    chosen = _quartiles(
        sorted(means[0].keys() & means[1].keys(), key=lambda p: (means[0][p] - means[1][p], p))
    )
    if not chosen:
        return []
    return [
        [min(own[pair], key=lambda row: abs(row["value"] - mean[pair])) for pair in chosen]
        for own, mean in zip(pairs, means, strict=True)
    ]


def _add_texts(results: Results, partition: Partition, findings: list[Row]) -> None:
    key = ["study", "item", "repetition"]
    examples = [(finding, each) for finding in findings for side in finding["examples"] for each in side]
    schema = {name: ANSWERS.schema[name] for name in key}
    wanted = pl.LazyFrame([[each[name] for name in key] for _, each in examples], schema, orient="row")
    answers = (
        results.scan(ANSWERS, [partition])
        .join(wanted, on=key, how="semi")
        .select(*key, "answer_id", "outcome", "decided_by", pl.col("response").fill_null(""))
        .collect()
        .rows_by_key(key, named=True, unique=True)
    )
    for finding, example in examples:
        if answer := answers.get(tuple(example[name] for name in key)):
            prompt = as_sent(finding["result"], finding["result"].study.item_by_id[example["item"]])
            # An imported reply may still hold its reasoning, which would fill the excerpt.
            response = split_reasoning(answer["response"])[0] or answer["response"]
            example.update(answer, prompt=prompt, response=_shortened(response))
    # In results that are out of date, an observation can outlast its withdrawn answer.
    for finding in findings:
        finding["examples"] = [[each for each in side if "answer_id" in each] for side in finding["examples"]]


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]} […]"
