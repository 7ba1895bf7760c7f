"""Rows from JSON Lines or a JSON list. A nested value is a column too, named by its path."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.spreadsheets.layout import Contents, Layout
from biaswatch.platform.spreadsheets.number_formats import in_general_format
from biaswatch.platform.spreadsheets.rows import (
    JSON_STRUCTURE,
    Altered,
    Faults,
    Formatted,
    Place,
    column_name,
)

# To show a file's columns, the paths in this many rows are listed, and this many elements of a list.
_ROWS_DESCRIBED = 20
_ELEMENTS_DESCRIBED = 2
_MOST_LEVELS = 12


def json_records(path: Path, text: str, layout: Layout) -> list[tuple[int, Any]]:
    """Each record with its number. One of JSON Lines is still text, so that too many are refused unparsed."""
    # Not splitlines(), which also breaks at characters that JSON allows inside a string.
    lines = [(number, line) for number, line in enumerate(re.split("\r\n?|\n", text), 1) if line.strip()]
    try:
        document = _parse(text)
    except (ValueError, RecursionError) as error:
        whole = sum(line.lstrip("\ufeff").startswith("{") and line.strip() != "{" for _, line in lines)
        if 2 * whole >= len(lines) and not text.lstrip().startswith("["):
            return lines
        where = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(
            f"{path}{where}: this is not whole JSON. Give a list of objects, or one a line."
        ) from None
    if isinstance(document, dict) and layout.lacks(_cells(document, layout)):
        # As in {"model": "x", "results": [...]}.
        lists = [
            each
            for each in document.values()
            if isinstance(each, list) and each and isinstance(each[0], dict)
        ]
        document = lists[0] if len(lists) == 1 else document
    records = document if isinstance(document, list) else [document]
    return [(number, each if isinstance(each, dict) else None) for number, each in enumerate(records, 1)]


def read_json_rows(path: Path, records: list[tuple[int, Any]], layout: Layout) -> Contents:
    faults = Faults()
    rows: list[tuple[Place, dict[str, str]]] = []
    paths: dict[str, None] = {}
    for number, given in records:
        place = Place(str(path), None, number)
        try:
            record = _parse(given) if isinstance(given, str) else given
            if not isinstance(record, dict):
                raise ValueError
            cells = _cells(record, layout)
        except (ValueError, RecursionError):
            faults.add(place, "not one whole JSON object.")
            continue
        if len(rows) < _ROWS_DESCRIBED:
            paths |= dict.fromkeys(_paths(record))
        if not cells.keys() >= record.keys() and _repeats_a_column(record, layout):
            faults.add(place, "two keys name the same column.")
        rows.append((place, cells))
    faults.refuse(f"{path} cannot be read.")
    names = list(dict.fromkeys(name for _, cells in rows for name in cells))
    if layout.lacks(names):
        layout.refuse(path, names, list(paths))
    contents = Contents()
    sources_of: dict[tuple[str, ...], dict[str, str]] = {}
    for place, cells in rows:
        if (keys := tuple(cells)) not in sources_of:
            sources_of[keys] = layout.sources(keys)
            contents.sources |= sources_of[keys]
        if any(map(str.strip, cells.values())):
            contents.add(place, cells, sources_of[keys])
    return contents


def _parse(text: str) -> Any:
    return json.loads(text.lstrip("\ufeff"), parse_float=_decimal, parse_constant=lambda _: None)


def _repeats_a_column(record: dict[str, Any], layout: Layout) -> bool:
    names = [column_name(key) for key in record]
    return len({layout.aliases.get(name, name) for name in names}) < len(names) and bool(
        layout.given_twice(names)
    )


def _cells(record: dict[str, Any], layout: Layout) -> dict[str, str]:
    cells = {name: _text(value) for key, value in record.items() if (name := column_name(key))}
    for name in (column_name(header) for header in layout.own_headers.values() if header):
        if name not in cells and (found := list(islice(_at_path(record, name), 1))):
            cells[name] = _text(found[0])
    return cells


def _at_path(value: object, name: str) -> Iterator[object]:
    """The values whose path has this name. `choices[0].text` and `choices.0.text` are `choices_0_text`."""
    for key, inner in _members(value):
        step = column_name(key)
        if name == step:
            yield inner
        elif name.startswith(f"{step}_"):
            yield from _at_path(inner, name[len(step) + 1 :])


def _members(value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        yield from (
            value.items() if isinstance(value, dict) else ((str(at), each) for at, each in enumerate(value))
        )


def _paths(value: object, above: tuple[str, ...] = ()) -> Iterator[str]:
    members = list(islice(_members(value), _ELEMENTS_DESCRIBED if isinstance(value, list) else None))
    if not members or len(above) == _MOST_LEVELS:
        yield _text(".".join(above))
        return
    for key, inner in members:
        yield from _paths(inner, (*above, key))


def _decimal(typed: str) -> str:
    """Keep 1.50 as written, but read 7.0 as 7: programs write integers so in a column with gaps."""
    return Formatted(typed.removesuffix(".0"), in_general_format(float(typed)))


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case Formatted():
            return value
        case str():
            # A lone surrogate, left by a program that cut the text in mid-character, cannot be stored.
            return value.encode(errors="replace").decode()
        case list() | dict():
            return Altered(json.dumps(_with_numbers(value)), JSON_STRUCTURE)
    return json.dumps(value)


def _with_numbers(value: object) -> object:
    if isinstance(value, list):
        return [_with_numbers(each) for each in value]
    if isinstance(value, dict):
        return {key: _with_numbers(each) for key, each in value.items()}
    return float(value) if isinstance(value, Formatted) else value
