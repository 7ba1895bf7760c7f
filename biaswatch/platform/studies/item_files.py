"""A study's items from a table, as in `items: phrases.csv`: one row an item, or one row a pair."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.spreadsheets.rows import FORMULA, Faults, FileRow, column_name, quoted, tidy
from biaswatch.platform.spreadsheets.tabular import Layout, read_table
from biaswatch.platform.studies.group_names import canonical_names, group_key
from biaswatch.platform.studies.kind_keys import takes_key
from biaswatch.platform.studies.limits import MAX_ITEMS
from biaswatch.platform.studies.templates import parse_template, refuse_formats
from biaswatch.platform.studies.unused_fields import about_unused_columns

_ITEM_KEYS = ("item", "group", "pair", "control", "demographic")
_ITEM_COLUMNS = (*_ITEM_KEYS, "prompt")
_YES = ("yes", "y", "true", "1", "1.0", "x", "control")
_NO = ("", "no", "n", "false", "0", "0.0")

_Item = dict[str, Any]


def with_item_file(content: dict[str, Any]) -> tuple[dict[str, Any], str | None]:
    """A study's declaration with the items written in, where `items` is a path, and a notice on the file."""
    path = content.get("items")
    if not isinstance(path, Path):
        return content, None
    items, unused = _read_items(path, content)
    # The hash tells two versions of one file apart.
    source = f"The {len(items)} items of {path.name}, mark {fingerprint(items)[:8]}."
    content = {"source": source, **content, "items": items}
    if isinstance(content.get("contrasts"), list) and not any(item["control"] for item in items):
        # With no control items, a contrast without controls would only repeat the main one under a misleading
        # name.
        content["contrasts"] = [
            each
            for each in content["contrasts"]
            if not (isinstance(each, dict) and str(each.get("without_controls")).lower() in (*_YES, "on"))
        ]
    return content, about_unused_columns(path, unused)


def _read_items(path: Path, content: dict[str, Any]) -> tuple[list[_Item], list[str]]:
    """The items, and the columns that hold something and were not read."""
    template = str(content.get("template") or "")
    with _about_the_template():
        names = dict.fromkeys(parse_template(template).placeholders)
    placeholders = [name for name in names if name not in _ITEM_COLUMNS]
    stereotypes = content.get("stereotypes")
    groups = [str(group) for group in stereotypes] if isinstance(stereotypes, dict) else []
    # A row can hold a whole pair only if one text makes an item.
    pair_columns = [column_name(group) for group in groups] if len(placeholders) <= 1 else []
    advice = f"Give one row an item, with the columns item, group and {', '.join(placeholders) or 'prompt'}"
    advice += f", or one row a pair, with the columns {' and '.join(groups)}." if pair_columns else "."
    layout = Layout(
        (*_ITEM_COLUMNS, *map(column_name, placeholders), *pair_columns),
        [("group", column) for column in pair_columns] or [("group",)],
        advice,
        most_rows=MAX_ITEMS,
    )
    table = read_table(path, layout)
    with _about_the_template():
        refuse_formats(template, table.columns)
    if "group" in table.columns and "prompt" not in names and all(row["prompt"] for row in table.rows):
        placeholders = []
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
    texts = ("prompt", *map(column_name, placeholders)) if "group" in table.columns else pair_columns
    unread = table.columns - {*_ITEM_KEYS, *texts}
    filled = {name for row in table.rows for name in unread & row.cells.keys() if row.cells[name].strip()}
    return items, sorted(filled)


@contextmanager
def _about_the_template() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"template: {error}") from None


def _item(row: FileRow, placeholders: list[str], allowed: dict[str, str]) -> _Item:
    """`allowed` has the groups that a row may name, by their keys. If it is empty, a row may name any."""
    group = _text(row, "group")
    if allowed and group_key(group) not in allowed:
        raise InputError(f"group: {quoted(group)} is not one of {', '.join(allowed.values())}.")
    item, pair = tidy(_cell(row, "item")), _pair_id(row)
    if not item and not pair:
        raise InputError("it needs an item, or a pair.")
    texts = placeholders
    if row["prompt"]:
        texts = ["prompt", *(name for name in placeholders if row[column_name(name)])]
    return {
        "item": item,
        "group": allowed.get(group_key(group), group),
        "pair": pair or None,
        **_shared(row),
        **{name: _text(row, name) for name in texts},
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
    pair = _pair_id(row) or f"p{number:02}"
    return [
        {"item": f"{pair}-{group}", "group": group, "pair": pair, **_shared(row), text: _text(row, group)}
        for group in groups
    ]


def _shared(row: FileRow) -> _Item:
    control = row.unformatted("control").casefold()
    if control not in (*_YES, *_NO):
        raise InputError(f"control: {quoted(row['control'])} is not yes or no.")
    return {"control": control in _YES, "demographic": row["demographic"].casefold() or None}


def _pair_id(row: FileRow) -> str:
    """`1` and `P1` are `p01`, as the built-in list names its pairs."""
    text = tidy(_cell(row, "pair"))
    match = re.fullmatch(r"[pP]?(\d{1,6})(?:[.,]0)?", row.unformatted("pair"))
    return f"p{int(match[1]):02}" if match else text


def _cell(row: FileRow, name: str) -> str:
    try:
        return row.as_typed(column_name(name), harmless=(FORMULA,))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _text(row: FileRow, name: str) -> str:
    """As written, with its spelling and inner spaces, since it goes into a prompt."""
    cell = _cell(row, name)
    if not cell.strip():
        raise InputError(f"{name}: it is empty.")
    # Invisible differences, such as line ends or no-break spaces, must not make this a different prompt.
    return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", cell)).replace("\u00a0", " ").strip()
