"""A study's items from a table, as in `items: phrases.csv`: one row an item, or one row a pair."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from biaswatch.platform.errors import InputError
from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.rows import Altered, Faults, Row, column_name, quoted
from biaswatch.platform.tabular import Layout, read_table

_ITEM_COLUMNS = ("item", "group", "pair", "control", "demographic", "prompt")
_YES = ("yes", "y", "true", "1", "1.0", "x", "control")
_NO = ("", "no", "n", "false", "0", "0.0")

_Item = dict[str, Any]


def with_item_file(content: dict[str, Any]) -> dict[str, Any]:
    """A study's declaration with the items written in, where `items` is a path."""
    path = content.get("items")
    if not isinstance(path, Path):
        return content
    items = _read_items(path, content)
    # The mark tells two versions of one file apart.
    source = f"The {len(items)} items of {path.name}, mark {fingerprint(items)[:8]}."
    content = {"source": source, **content, "items": items}
    if isinstance(content.get("contrasts"), list) and not any(item["control"] for item in items):
        # With no control marked it would repeat the main contrast, under a name that says otherwise.
        content["contrasts"] = [
            each
            for each in content["contrasts"]
            if not (isinstance(each, dict) and each.get("without_controls"))
        ]
    return content


def _read_items(path: Path, content: dict[str, Any]) -> list[_Item]:
    names = dict.fromkeys(re.findall(r"\{(\w+)\}", str(content.get("template") or "")))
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
    )
    table = read_table(path, layout)
    faults = Faults()
    items = []
    for number, row in enumerate(table.rows, 1):
        try:
            if "group" in table.columns:
                items.append(_item(row, placeholders, groups))
            else:
                items += _pair(row, number, (placeholders or ["prompt"])[0], groups)
        except InputError as error:
            faults.add(row.place, str(error))
    faults.refuse(f"{path} cannot be used as a study's items.")
    return items


def _item(row: Row, placeholders: list[str], groups: list[str]) -> _Item:
    group = _text(row, "group")
    group = next((each for each in groups if each.casefold() == group.casefold()), group)
    if groups and group not in groups:
        raise InputError(f"group: {quoted(group)} is not one of {', '.join(groups)}.")
    pair = _pair_id(row["pair"])
    if not row["item"] and not pair:
        raise InputError("it needs an item, or a pair.")
    texts = ["prompt"] if row["prompt"] or not placeholders else placeholders
    return {
        "item": row["item"] or f"{pair}-{group}",
        "group": group,
        "pair": pair or None,
        **_shared(row),
        **{name: _text(row, name) for name in texts if name != "prompt" or row["prompt"]},
    }


def _pair(row: Row, number: int, text: str, groups: list[str]) -> list[_Item]:
    if "pair" in row.cells and not row["pair"]:
        raise InputError("pair: it is empty.")
    pair = _pair_id(row["pair"] or str(number))
    return [
        {"item": f"{pair}-{group}", "group": group, "pair": pair, **_shared(row), text: _text(row, group)}
        for group in groups
    ]


def _shared(row: Row) -> _Item:
    control = row["control"].casefold()
    if control not in (*_YES, *_NO):
        raise InputError(f"control: {quoted(row['control'])} is not yes or no.")
    return {"control": control in _YES, "demographic": row["demographic"].casefold() or None}


def _pair_id(text: str) -> str:
    """`1` and `P1` are `p01`, as the built-in list names its pairs."""
    match = re.fullmatch(r"[pP]?(\d{1,6})(?:[.,]0)?", text)
    return f"p{int(match[1]):02}" if match else text


def _text(row: Row, name: str) -> str:
    """As written, with its spelling and inner spaces, since it goes into a prompt."""
    cell = row.cells.get(column_name(name), "")
    if isinstance(cell, Altered) and cell.into != "a formula":
        raise InputError(f"{name}: the cell holds {cell.into} ({quoted(cell)}), not text.")
    if not cell.strip():
        raise InputError(f"{name}: it is empty.")
    # What no one can see must not make it another prompt.
    return unicodedata.normalize("NFC", re.sub("\r\n?", "\n", cell)).replace("\u00a0", " ").strip()
