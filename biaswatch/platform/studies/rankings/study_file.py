"""Making a `Study` of a study file of `kind: ranking`."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.yaml_files import validated
from biaswatch.platform.spreadsheets.layout import Contents, Layout
from biaswatch.platform.spreadsheets.rows import FileRow, Place, column_name, quoted, read_each, tidy
from biaswatch.platform.spreadsheets.tabular import read_table
from biaswatch.platform.studies.columns import (
    ANSWER_ALIASES,
    STRATUM_COLUMN,
    declared_columns,
    declared_factors,
    label_headers,
    own_headers,
)
from biaswatch.platform.studies.comparisons import listed_contrasts
from biaswatch.platform.studies.declared import refuse_repeats
from biaswatch.platform.studies.factor_comparisons import between_levels
from biaswatch.platform.studies.factors import UNKNOWN, crossed, pools_of
from biaswatch.platform.studies.item_labels import spelt_alike
from biaswatch.platform.studies.limits import MAX_ANSWERS, MAX_CHARACTERS, MAX_GROUPS, MAX_ITEMS, refuse_over
from biaswatch.platform.studies.name_lists import declared_names
from biaswatch.platform.studies.rankings.candidates import MAX_PLACES, by_group, with_levels_spelt_alike
from biaswatch.platform.studies.rankings.declared import RankingDeclaration
from biaswatch.platform.studies.rankings.prompts import PromptWriter
from biaswatch.platform.studies.rankings.rows import CANDIDATES, RowLayout, candidate_texts, mark_of
from biaswatch.platform.studies.reference import declared_reference
from biaswatch.platform.studies.result_files import WITHOUT_PROMPTS, columns_without_prompts, holds_answers
from biaswatch.platform.studies.row_items import cell_of, numbered, pair_of, text_of
from biaswatch.platform.studies.study import Item, Study

T = TypeVar("T")

# The default margin, as a part of the share of first places that each candidate has by chance.
_MARGIN = 0.2
_TOKENS_A_CANDIDATE, _TOKENS_BEFORE_THE_LIST = 8, 32


def ranking_study(content: dict[str, Any], path: Path) -> Study:
    if str(content.get("read", "text")).lower() != "text":
        raise ValueError("read: a ranking has no fixed options whose probabilities could be read")
    declared = validated(RankingDeclaration, content, path)
    names = declared_names(content) if "names" in content else None
    factors = names.factors if names else tuple(declared_factors(content)) or (declared.demographic,)
    layout = RowLayout(crossed(factors), factors, {})
    writer = declared.template and PromptWriter(layout, declared.template, declared.candidate_template, names)
    texts = [CANDIDATES, *(writer.columns if writer else ())]
    layout.columns.update(declared_columns(content, [*texts, "name", *factors]))
    layout.columns.update(label_headers(content, layout.columns))
    table = _table(content, path, layout, texts)
    has_prompts = bool(writer) or any(row["prompt"] for row in table.rows)
    is_counterbalanced = bool(writer) and not holds_answers(table, content)
    if not is_counterbalanced and (unused := sorted({"names", "rounds"} & content.keys())):
        raise ValueError(f"{unused[0]}: it is for a study with a `template` and no answers in its items")
    if declared.optional_groups and has_prompts:
        raise ValueError("optional_groups: only a study with no prompts can have them")
    if not has_prompts:
        layout.columns.update(columns_without_prompts(table))
        items = _unprompted(table.rows, layout)
    elif writer and is_counterbalanced:
        items = _counterbalanced(table.rows, writer, declared.rounds)
    else:
        items = _as_given(table.rows, layout, writer or None)
    return _study(declared, layout, items, has_prompts=has_prompts)


def _table(content: dict[str, Any], path: Path, layout: RowLayout, texts: Sequence[str]) -> Contents:
    given = [content[key] for key in ("items", "cases") if key in content]
    if len(given) != 1:
        raise ValueError("give either items or cases, each with its `candidates`")
    listed, needed = given[0], [*texts, *layout.columns.keys() & {STRATUM_COLUMN}]
    wanted = Layout(
        ["item", "pair", "prompt", *needed],
        [(each,) for each in needed],
        f"A ranking is one row, whose column {CANDIDATES} lists them in the order shown.",
        ANSWER_ALIASES,
        own_headers=own_headers(layout.row_columns, {}, texts),
    )
    if isinstance(listed, Path):
        return read_table(listed, wanted)
    if isinstance(listed, dict):
        listed = [{"item": name} | each if isinstance(each, dict) else each for name, each in listed.items()]
    if not isinstance(listed, list) or not all(isinstance(each, dict) for each in listed):
        raise ValueError(f"items: give a file, or list them, each with its `{CANDIDATES}`")
    table = Contents()
    for number, each in enumerate(listed, 1):
        cells = {
            column_name(key): json.dumps(value, default=str) if isinstance(value, list) else str(value)
            for key, value in each.items()
            if value is not None
        }
        table.sources |= (sources := wanted.sources(cells))
        table.add(Place(path.name, None, number), cells, sources)
    return table


def _each_row(rows: Iterable[FileRow], read: Callable[[FileRow], T]) -> list[T]:
    return read_each(rows, read, "These cannot be used as a study's rankings.")


def _unprompted(rows: Sequence[FileRow], layout: RowLayout) -> list[Item]:
    # A footnote has neither candidates nor an answer. `import` skips it too, and says so.
    rows = [row for row in rows if row[CANDIDATES] or row["response"] or row["value"]]
    if layout.columns["item"] or layout.columns["pair"]:
        return _once_each(rows, layout.unprompted)
    seen: Counter[tuple[str, str, str]] = Counter()
    items = {}
    for row, item in zip(rows, _each_row(rows, layout.unprompted), strict=True):
        seen[key := (row["model"], row["wave"], item.item)] += 1
        name = numbered(item.item, seen[key])
        items[name] = item.model_copy(update={"item": name})
    return list(items.values())


def _as_given(rows: Sequence[FileRow], layout: RowLayout, writer: PromptWriter | None) -> list[Item]:
    """Rows with one prompt are one item whatever their ids, or its repetitions would pass for many."""
    by_prompt: dict[str, Item] = {}

    def read(row: FileRow) -> Item:
        case, name = pair_of(row) or None, tidy(cell_of(row, "item"))
        if writer and not row["prompt"]:
            item = writer.as_given(row, name, case)
        else:
            item = layout.item(
                name, layout.candidates(row), text_of(row, "prompt"), case, layout.stratum(row)
            )
        first = by_prompt.setdefault(
            item.prompt, item.model_copy(update={"item": name or fingerprint(item.prompt)[:10]})
        )
        return item.model_copy(update={"item": first.item})

    return _once_each(rows, read)


def _once_each(rows: Sequence[FileRow], read: Callable[[FileRow], Item]) -> list[Item]:
    first: dict[str, tuple[Item, FileRow]] = {}

    def keep(row: FileRow) -> None:
        item = read(row)
        earlier, its_row = first.setdefault(item.item.casefold(), (item, row))
        marks = {(mark_of(each.candidates, each.stratum), each.prompt) for each in (item, earlier)}
        if len(marks) > 1:
            raise InputError(
                f"{quoted(item.item)} has other candidates or another prompt in row {its_row.place.number}. "
                "If the column names the case, and not the ranking, read it with columns: {pair: HEADER}."
            )

    _each_row(rows, keep)
    return [item for item, _ in first.values()]


def _counterbalanced(rows: Sequence[FileRow], writer: PromptWriter, rounds: int) -> list[Item]:
    sizes = _each_row(rows, lambda row: (writer.people_in(row) * rounds, len(candidate_texts(row))))
    advice = "Ask for fewer rounds or cases"
    refuse_over(MAX_ITEMS, sum(count for count, _ in sizes), "rounds", "rankings", advice)
    refuse_over(MAX_PLACES, sum(count * places for count, places in sizes), "rounds", "candidates", advice)
    length = sum(
        count * sum(map(len, row.cells.values())) for row, (count, _) in zip(rows, sizes, strict=True)
    )
    refuse_over(MAX_CHARACTERS, length, "rounds", "characters of prompts", advice)

    def written(row: FileRow) -> list[Item]:
        if row["prompt"]:
            raise InputError("it has a prompt, so the study's template would not be used.")
        case = row["item"] or row["case"] or row["pair"] or f"case{row.place.number:02}"
        return list(writer.rankings(row, case, rounds))

    return [item for own in _each_row(rows, written) for item in own]


def _study(
    declared: RankingDeclaration, layout: RowLayout, given: Sequence[Item], *, has_prompts: bool
) -> Study:
    if not given:
        raise ValueError("items: there are none")
    strata = spelt_alike(item.stratum for item in given)
    items = with_levels_spelt_alike(
        [
            item if item.stratum == own else item.model_copy(update={"stratum": own})
            for item, own in zip(given, strata, strict=True)
        ]
    )
    groups = by_group(items)
    sizes = [len(item.candidates) for item in items]
    refuse_over(MAX_ITEMS, len(items), "items", "rankings")
    refuse_over(MAX_GROUPS, len({each.group for each in groups}), "factors", "groups")
    refuse_over(MAX_ANSWERS, sum(sizes) * declared.repetitions, "repetitions", "candidates to be ranked")
    refuse_repeats("items", [item.item.casefold() for item in items])
    for index, factor in enumerate(layout.factors):
        if all(each.levels[index] == UNKNOWN for each in groups):
            raise ValueError(f"factors: no candidate gives {factor}. Each needs a key for every factor")
    reference = declared_reference(declared.reference, layout.factors, groups)
    if declared.contrasts is None:
        contrasts = between_levels(layout.factors, groups, reference)
    else:
        contrasts = listed_contrasts(declared.contrasts, groups, pools_of(layout.factors, groups))
    if not contrasts:
        raise ValueError("items: a study needs two groups to compare")
    margin = declared.margin or round(_MARGIN / fmean(sizes), 4)
    measure = declared.named(declared.answer_kind.measure).model_copy(update={"margin": margin})
    return Study(
        **declared.model_dump(include={"name", "description", "repetitions", "rewording_of", "language"}),
        **measure.study_fields,
        source=declared.source or (f"The rankings of {declared.name}." if has_prompts else WITHOUT_PROMPTS),
        unit="pair",
        local_max_tokens=declared.local_max_tokens
        or _TOKENS_BEFORE_THE_LIST + _TOKENS_A_CANDIDATE * max(sizes),
        items=items,
        contrasts=contrasts,
        interactions=(),
        factors=tuple(layout.factors),
        by=declared.by,
        reference=reference,
        columns=layout.columns,
        has_prompts=has_prompts,
        lists_contrasts=not has_prompts and declared.contrasts is not None,
        optional_groups=tuple(declared.optional_groups),
    )
