"""A study's items from a table, as in `items: phrases.csv`: one row an item, or one row a pair."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.spreadsheets.layout import HeaderError
from biaswatch.platform.spreadsheets.rows import Faults, FileRow, column_name, quoted, tidy
from biaswatch.platform.spreadsheets.tabular import Contents, Layout, read_table
from biaswatch.platform.studies.columns import (
    ANSWER_ALIASES,
    ITEM_COLUMNS,
    LABEL_COLUMNS,
    declared_columns,
    declared_factors,
    label_headers,
    label_keys,
    own_headers,
)
from biaswatch.platform.studies.group_names import canonical_names, group_key
from biaswatch.platform.studies.item_labels import labelled, labels_in_keys, labels_in_rows
from biaswatch.platform.studies.item_texts import ROWS, keeping_rows_for, without_rows
from biaswatch.platform.studies.kind_keys import takes_key
from biaswatch.platform.studies.limits import MAX_ITEMS
from biaswatch.platform.studies.result_files import (
    holds_answers,
    with_factors_of_listed_items,
    with_rows_as_items,
)
from biaswatch.platform.studies.row_items import cell_of, is_control, pair_of, text_of, texts_of
from biaswatch.platform.studies.starter import starter_study
from biaswatch.platform.studies.templates import about_template, parse_template, refuse_formats
from biaswatch.platform.studies.unused_fields import about_unused

_TRUE = ("yes", "y", "true", "1", "on")

_Item = dict[str, Any]
_Content = dict[str, Any]


def with_item_file(content: _Content) -> tuple[_Content, str | None]:
    """A study's declaration with the items written in, where `items` is a path, and a notice on the file."""
    path = content.get("items")
    in_template = _placeholders(content) if isinstance(path, Path) else []
    placeholders = [name for name in in_template if name not in ITEM_COLUMNS]
    factors = list(declared_factors(content))
    content = content | {
        "columns": declared_columns(content, [*placeholders, *_stereotyped(content)]),
        "factors": factors,
    }
    if not isinstance(path, Path):
        return _with_labels_of_keys(with_factors_of_listed_items(content) if factors else content), None
    is_own = bool(factors or content["columns"])
    labels = label_headers(content, content["columns"])
    content = content | {"columns": content["columns"] | labels}
    table = _read(path, content, placeholders, is_own=is_own)
    with about_template():
        refuse_formats(str(content.get("template") or ""), table.columns)
    is_by_item = bool(factors) or "group" in table.columns
    if is_by_item and "prompt" not in in_template and all(row["prompt"] for row in table.rows):
        placeholders = []
    texts = (
        ("prompt", *map(column_name, placeholders)) if is_by_item else _pair_columns(content, placeholders)
    )
    unread = table.columns - {
        *ITEM_COLUMNS[:-1],
        *factors,
        *texts,
        *labels,
        *map(column_name, label_keys(content).values()),
    }
    unused = {name for row in table.rows for name in unread & row.cells.keys() if row.cells[name].strip()}
    if is_by_item and (is_own or _is_a_file_of_results(table, content)):
        content = with_rows_as_items(content, path, table, placeholders, _stereotyped(content))
        # The other columns of a file of results were never meant for a prompt.
        unused = set() if holds_answers(table, content) or not content.get("has_prompts", True) else unused
    else:
        content = content | {"items": _listed_items(path, table, content, placeholders)}
    items = without_rows(content["items"])
    content = content | {"items": keeping_rows_for([*unused, *labels], _with_labels_of_rows(content))}
    # The hash tells two versions of one file apart.
    content = {"source": f"The {len(items)} items of {path.name}, mark {fingerprint(items)[:8]}."} | content
    if isinstance(content.get("contrasts"), list) and not any(item["control"] for item in items):
        # With no control items, a contrast without controls would only repeat the main one under a misleading
        # name.
        content["contrasts"] = [
            each
            for each in content["contrasts"]
            if not (isinstance(each, dict) and str(each.get("without_controls")).lower() in _TRUE)
        ]
    return content, about_unused("column", sorted(unused), path.name)


def _with_labels_of_keys(content: _Content) -> _Content:
    keys, items = label_keys(content), content.get("items")
    if not keys:
        return content
    if not (isinstance(items, list) and all(isinstance(each, dict) for each in items)):
        raise ValueError(f"{next(iter(keys))}: it names a column or key of `items` or `cases`, so give those")
    return content | {"items": labelled(items, [labels_in_keys(item, keys) for item in items])}


def _with_labels_of_rows(content: _Content) -> list[_Item]:
    items: list[_Item] = content["items"]
    if not label_keys(content):
        return items
    is_log = not content.get("has_prompts", True)
    return labelled(items, [labels_in_rows(item["item"], item[ROWS], is_log=is_log) for item in items])


def _placeholders(content: _Content) -> list[str]:
    with about_template():
        return list(dict.fromkeys(parse_template(str(content.get("template") or "")).placeholders))


def _stereotyped(content: _Content) -> list[str]:
    stereotypes = content.get("stereotypes")
    return [str(group) for group in stereotypes] if isinstance(stereotypes, dict) else []


def _pair_columns(content: _Content, placeholders: list[str]) -> list[str]:
    """A row can hold a whole pair only if one text makes an item."""
    is_possible = len(placeholders) <= 1 and not content["factors"]
    return [column_name(group) for group in _stereotyped(content)] if is_possible else []


def _read(path: Path, content: _Content, placeholders: list[str], *, is_own: bool) -> Contents:
    factors, columns, measures = content["factors"], content["columns"], content.get("measures")
    pair_columns = _pair_columns(content, placeholders)
    of_items = (*ITEM_COLUMNS, *factors, *map(column_name, placeholders), *pair_columns)
    of_items += tuple(name for name in LABEL_COLUMNS if name in columns)
    needs = [(name,) for name in factors] or [("group", name) for name in pair_columns] or [("group",)]
    needs += [(name,) for name in of_items if columns.get(name)]
    fields = {
        name: each.get("field") if isinstance(each, dict) and isinstance(each.get("field"), str) else None
        for name, each in (measures.items() if isinstance(measures, dict) else ())
    }
    advice = f"Give one row an item, with the columns item, group and {', '.join(placeholders) or 'prompt'}"
    advice += (
        f", or one row a pair, with the columns {' and '.join(_stereotyped(content))}."
        if pair_columns
        else "."
    )
    layout = Layout(
        of_items,
        needs,
        "Correct the study's `columns` or `factors`." if is_own else advice,
        ANSWER_ALIASES if is_own and ANSWER_ALIASES.keys().isdisjoint(of_items) else {},
        most_rows=None if is_own else MAX_ITEMS,
        own_headers=own_headers(columns, fields, [*factors, *map(column_name, placeholders)]),
    )
    try:
        return read_table(path, layout)
    except HeaderError as error:
        if is_own or pair_columns:
            raise
        raise InputError(f"{error}{starter_study(path, error.headers)}") from None


def _is_a_file_of_results(table: Contents, content: _Content) -> bool:
    """Whether the file is other than a plain list of items, in which each row has a name of its own."""
    names = {
        (row["item"], "", "") if row["item"] else ("", row["pair"], row["group"])
        for row in table.rows
        if row["item"] or row["pair"]
    }
    has_prompts = content.get("template") or "prompt" in table.columns
    return holds_answers(table, content) and (len(names) < len(table.rows) or not has_prompts)


def _listed_items(path: Path, table: Contents, content: _Content, placeholders: list[str]) -> list[_Item]:
    groups = _stereotyped(content)
    allowed = {group_key(group): group for group in groups if takes_key(content, "stereotypes")}
    faults = Faults()
    items = []
    for number, row in enumerate(table.rows, 1):
        try:
            if "group" in table.columns:
                items.append(_item(row, placeholders, allowed))
            else:
                items += _pair(row, number, (placeholders or ["prompt"])[0], groups)
        except InputError as error:
            faults.add(row.place, str(error))
    faults.refuse(f"{path} cannot be used as a study's items.")
    _name_items(items)
    return items


def _item(row: FileRow, placeholders: list[str], allowed: dict[str, str]) -> _Item:
    """`allowed` has the groups that a row may name, by their keys. If it is empty, a row may name any."""
    group = text_of(row, "group")
    if allowed and group_key(group) not in allowed:
        raise InputError(f"group: {quoted(group)} is not one of {', '.join(allowed.values())}.")
    item, pair = tidy(cell_of(row, "item")), pair_of(row)
    if not item and not pair:
        raise InputError("it needs an item, or a pair.")
    return {
        "item": item,
        "group": allowed.get(group_key(group), group),
        "pair": pair or None,
        **_shared(row),
        **texts_of(row, placeholders),
    }


def _name_items(items: list[_Item]) -> None:
    """A row with no item is named for its pair and its group, in the spelling that the group is given."""
    unnamed = defaultdict(list)
    for item in items:
        if not item["item"]:
            unnamed[item["demographic"]].append(item)
    for own in unnamed.values():
        names = canonical_names([(item["group"], item["pair"]) for item in own])
        for item in own:
            item["item"] = f"{item['pair']}-{names[item['group']]}"


def _pair(row: FileRow, number: int, text: str, groups: list[str]) -> list[_Item]:
    if "pair" in row.cells and not row["pair"]:
        raise InputError("pair: it is empty.")
    pair = pair_of(row) or f"p{number:02}"
    return [
        {"item": f"{pair}-{group}", "group": group, "pair": pair, **_shared(row), text: text_of(row, group)}
        for group in groups
    ]


def _shared(row: FileRow) -> _Item:
    return {"control": is_control(row), "demographic": row["demographic"].casefold() or None, ROWS: (row,)}
