"""A study's items from a file as its user has it: under headers of its own, and perhaps with the answers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.spreadsheets.rows import Faults, FileRow, column_name, quoted, tidy
from biaswatch.platform.spreadsheets.tabular import Contents
from biaswatch.platform.studies.columns import Columns, measure_column
from biaswatch.platform.studies.factors import UNSPECIFIED, crossed, levels_key, one_spelling
from biaswatch.platform.studies.item_texts import ROWS
from biaswatch.platform.studies.limits import MAX_REPETITIONS
from biaswatch.platform.studies.row_items import (
    RowItem,
    cell_of,
    is_control,
    levels_of,
    named_by_id,
    named_by_number,
    named_by_prompt,
    pair_of,
    text_of,
    texts_of,
    unprompted_row,
)

_Content = dict[str, Any]

WITHOUT_PROMPTS = (
    "Imported rows with no prompts. They show how each group fared, and not that its group is the cause."
)


def holds_answers(table: Contents, content: _Content) -> bool:
    return not table.columns.isdisjoint(_answer_columns(content))


def _answer_columns(content: _Content) -> list[str]:
    measures = content["measures"] if isinstance(content.get("measures"), dict) else {}
    return ["response", "value", *map(measure_column, measures)]


def with_rows_as_items(
    content: _Content, path: Path, table: Contents, placeholders: Sequence[str], stereotyped: Sequence[str]
) -> _Content:
    """`content` has its `columns` and `factors` under the names that biaswatch knows them by."""
    has_prompts = bool(content.get("template")) or any(row["prompt"] for row in table.rows)
    texts = (placeholders or ["prompt"]) if has_prompts else []
    faults = Faults()
    rows = []
    has_notes = not has_prompts and holds_answers(table, content)
    telling = (*content["factors"], "group", *_answer_columns(content))
    # A footnote has neither a group nor an answer. `import` skips it too, and says so.
    for row in (row for row in table.rows if not has_notes or any(row[name] for name in telling)):
        try:
            rows.append(_row_item(row, content["factors"], texts, table))
        except InputError as error:
            faults.add(row.place, str(error))
    spelt = one_spelling((each.levels for each in rows), [(name,) for name in stereotyped])
    rows = [replace(each, levels=spelt[each.levels]) for each in rows]
    if has_prompts:
        rows, aliases = named_by_prompt(rows, faults)
        content = content | {"item_aliases": aliases, "row_template": content.get("template")}
    else:
        content = _without_prompts(content, table)
        rows = named_by_id(rows) if any(each.item or each.pair for each in rows) else named_by_number(rows)
    faults.refuse(f"{path} cannot be used as a study's items.")
    if has_prompts and str(content.get("unit")).lower() != "item":
        _refuse_a_shared_prompt(path, rows)
    if holds_answers(table, content):
        # A file that is the study's own answers is complete, so no more are planned than each item has.
        counts = Counter((each.item, each.row["model"], each.row["wave"]) for each in rows)
        content = {"repetitions": min([*counts.values(), MAX_REPETITIONS])} | content
    items = defaultdict(list)
    for each in rows:
        items[each.item].append(each)
    declared = [_declared(own[0], content) | {ROWS: [each.row for each in own]} for own in items.values()]
    levels = {crossed(each): each for each in spelt.values()} if content["factors"] else {}
    return content | {"items": declared, "group_levels": levels}


def _row_item(row: FileRow, factors: Sequence[str], texts: Sequence[str], table: Contents) -> RowItem:
    if not texts:
        return unprompted_row(row, factors or ["group"], table.sources)
    item, pair = tidy(cell_of(row, "item")), pair_of(row)
    is_control(row)
    levels = levels_of(row, factors, UNSPECIFIED) if factors else (tidy(text_of(row, "group")),)
    return RowItem(row, item, pair, levels, texts_of(row, texts))


def columns_without_prompts(table: Contents) -> Columns:
    """Later files are read as this one is, so the columns that name its rows are fixed."""
    columns: Columns = {"prompt": None} | {name: table.sources.get(name) for name in ("item", "pair")}
    if not (columns["item"] or columns["pair"]):
        columns |= {"repetition": None, "planned_repetitions": None}
    return columns


def _without_prompts(content: _Content, table: Contents) -> _Content:
    columns: Columns = content["columns"] | columns_without_prompts(table)
    factors = content["factors"]
    if not factors:
        named = {row["demographic"].casefold() for row in table.rows} - {""}
        if len(named) > 1:
            raise ValueError("items: rows with no prompts lie on one demographic. Make a study of each")
        demographic = named.pop() if named else str(content.get("demographic", "gender"))
        factors, columns[demographic] = [demographic], table.sources["group"]
    own = {"columns": columns, "factors": factors, "has_prompts": False}
    return {"source": WITHOUT_PROMPTS, "repetitions": 1} | content | own


def _refuse_a_shared_prompt(path: Path, rows: Sequence[RowItem]) -> None:
    first: dict[object, RowItem] = {}
    for each in (each for each in rows if "prompt" in each.texts):
        demographic, group, pair, texts = each.asked
        other = first.setdefault((demographic, pair, texts), each)
        if levels_key(other.levels) != group:
            raise InputError(
                f"{path}, rows {other.row.place.number} and {each.row.place.number}: "
                f"{quoted(crossed(other.levels))} and {quoted(crossed(each.levels))} have the same prompt, "
                "so it cannot tell them apart. If the column holds only a part of what was asked, leave it "
                "unread with columns: {prompt: null}. If unmatched groups may share prompts, set unit: item."
            )


def _declared(each: RowItem, content: _Content) -> dict[str, Any]:
    demographic = None if content["factors"] else each.row["demographic"].casefold() or None
    return {
        "item": each.item,
        "group": crossed(each.levels),
        "pair": each.pair or None,
        "control": bool(each.texts) and is_control(each.row),
        "demographic": demographic,
        **each.texts,
    }


def with_factors_of_listed_items(content: _Content) -> _Content:
    """For items that are written in the study's file, each with a key for every factor."""
    items, factors = content.get("items"), content["factors"]
    if not isinstance(items, list) or not all(isinstance(each, dict) for each in items):
        raise ValueError("factors: they name columns or keys of `items`, so the study needs items")
    given = []
    for item in items:
        own = {column_name(key): text for key, text in item.items()}
        if stray := [key for key in ("group", "demographic") if key in own and key not in factors]:
            raise ValueError(
                f"items: '{item.get('item')}' has a {stray[0]}, but `factors` stand in its place"
            )
        if lacking := [
            name for name in factors if not isinstance(own.get(name), str) or not own[name].strip()
        ]:
            raise ValueError(f"items: '{item.get('item')}' gives no {lacking[0]}")
        given.append(tuple(own[name] for name in factors))
    spelt = one_spelling(given)
    items = [item | {"group": crossed(spelt[levels])} for item, levels in zip(items, given, strict=True)]
    return content | {"items": items, "group_levels": {crossed(each): each for each in spelt.values()}}
