"""The one place that reads CSV, TSV, xlsx and JSON Lines, as people save them."""

import csv
import io
import json
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from biaswatch.platform.errors import InputError
from biaswatch.platform.rows import Altered, Faults, Place, Row, column_name, tidy

MAX_BYTES = 200_000_000
MAX_ROWS = 500_000

# How far down a header may stand, below titles and notes.
_HEADER_DEPTH = 50
_SEPARATORS = ",;\t|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CONTINUED = re.compile(r"(.+)_continued_\d+")

csv.field_size_limit(MAX_BYTES)


@dataclass(frozen=True)
class Layout:
    """The columns that a kind of file has, by which its header is found."""

    columns: Sequence[str]
    # A file needs at least one column of each of these sets.
    needs: Sequence[Sequence[str]]
    # Said when it does not have them.
    advice: str
    aliases: Mapping[str, str] = field(default_factory=dict)

    def names(self, header: Iterable[str]) -> list[str]:
        names = [column_name(cell) for cell in header]
        return [name if self.aliases.get(name) in names else self.aliases.get(name, name) for name in names]

    def lacks(self, names: Iterable[str]) -> list[str]:
        present = set(names)
        return [" or ".join(choice) for choice in self.needs if present.isdisjoint(choice)]


@dataclass
class Contents:
    rows: list[Row] = field(default_factory=list)
    columns: set[str] = field(default_factory=set)
    unread_tabs: list[str] = field(default_factory=list)
    # Whether cells are parted by something other than commas, as where decimals are written with one.
    decimal_commas: bool = False


def read_table(path: Path, layout: Layout) -> Contents:
    """The rows below the header that are not empty. Of a workbook, those of every tab with such a header."""
    try:
        with path.open("rb") as file:
            _refuse_size(path, path.stat().st_size)
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    _refuse_size(path, len(content))
    if content.startswith(_OLD_EXCEL):
        raise InputError(f"{path} is an old .xls workbook, or has a password. Save it as plain .xlsx.")
    if content.startswith(_ZIP):
        contents = _read_workbook(path, content, layout)
    else:
        text = _decode(path, content)
        is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*"', text)
        contents = (_read_json_lines if is_json else _read_separated)(path, text, layout)
    if not contents.rows:
        raise InputError(f"{path} has a header but no rows.")
    return contents


def _refuse_size(path: Path, size: int, how: str = "") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB a file{how}. Split it.")


def _refuse_length(path: Path, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{path} is over the limit of {MAX_ROWS:,} rows a file. Split it.")


def _decode(path: Path, content: bytes) -> str:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8 (in Excel, as "
            "'CSV UTF-8'), or as .xlsx."
        ) from None
    if not text.strip():
        raise InputError(f"{path} is empty.")
    return text


class _Header(NamedTuple):
    known: int
    number: int
    names: list[str]


def _find_header(records: Iterable[Sequence[str]], layout: Layout) -> _Header:
    """The first of the rows that name the most known columns."""
    best = _Header(0, 0, [])
    for number, record in enumerate(islice(records, _HEADER_DEPTH), 1):
        names = layout.names(cell[:100] for cell in record)
        if (known := len(set(names) & set(layout.columns))) > best.known:
            best = _Header(known, number, names)
    return best


def _check_header(path: Path, names: Sequence[str], layout: Layout) -> None:
    if lacking := layout.lacks(names):
        found = f"Its columns are {', '.join(filter(None, names[:30]))}" if names else "No header was found"
        raise InputError(f"{path} has no column {', and no '.join(lacking)}. {found}. {layout.advice}")
    if twice := [name for name in layout.columns if names.count(name) > 1]:
        raise InputError(f"{path} has two columns named {twice[0]}. Rename or remove one.")


def _is_data(record: Sequence[str], header: Sequence[str]) -> bool:
    """Not empty, and not the header again, as it stands where files were joined."""
    if not any(map(str.strip, record)):
        return False
    return not all(
        tidy(a).casefold() == tidy(b).casefold() for a, b in zip(record, header, strict=False)
    ) or (len(record) < 2)


def _records(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _read_separated(path: Path, text: str, layout: Layout) -> Contents:
    headers = {
        each: _find_header(_records(text[:200_000], each, strict=False), layout) for each in _SEPARATORS
    }
    separator = max(headers, key=lambda each: headers[each].known)
    header = headers[separator]
    _check_header(path, header.names, layout)
    file, number = str(path), 0
    titles: list[str] = []
    records: list[tuple[int, list[str]]] = []
    try:
        for number, record in enumerate(_records(text, separator, strict=True), 1):
            if number == header.number:
                titles = record
            elif number > header.number and _is_data(record, titles):
                records.append((number, record))
                _refuse_length(path, len(records))
    except csv.Error:
        raise InputError(
            f"{path}, row {number + 1}: a cell opens with a quotation mark that does not close at its end. "
            'Put the whole cell in quotation marks, and write each one inside it twice ("").'
        ) from None

    named = max(index for index, name in enumerate(header.names, 1) if name)
    # Some programs end every row with a separator. One row wider than the rest has had a cell cut in two.
    width = max([len(titles), *(each for each, _ in Counter(len(r) for _, r in records).most_common(1))])
    faults = Faults()
    contents = Contents(columns=set(header.names) - {""}, decimal_commas=separator != ",")
    for number, record in records:
        place = Place(file, None, number)
        if len(record) > width or any(map(str.strip, record[named:])):
            faults.add(
                place, f"more cells than the header. Put a cell with {separator!r} in quotation marks."
            )
        contents.rows.append(Row(place, _by_name(header.names, record)))
    faults.refuse(f"{path} cannot be read.")
    return contents


def _by_name(names: Sequence[str], record: Sequence[str]) -> dict[str, str]:
    return {name: cell for name, cell in zip(names, record, strict=False) if name}


def _read_json_lines(path: Path, text: str, layout: Layout) -> Contents:
    if text.lstrip().startswith("["):
        raise InputError(f"{path} is a JSON list. Write it as JSON Lines: one object a line, with no [ ].")
    # Not splitlines(), which also breaks at characters that JSON allows inside a string.
    lines = [(number, line) for number, line in enumerate(re.split("\r\n?|\n", text), 1) if line.strip()]
    _refuse_length(path, len(lines))
    contents, faults = Contents(), Faults()
    names_of: dict[tuple[str, ...], list[str]] = {}
    for number, line in lines:
        place = Place(str(path), None, number)
        try:
            record = json.loads(line.lstrip("\ufeff"), parse_constant=lambda _: None)
            if not isinstance(record, dict):
                raise ValueError
        except (ValueError, RecursionError):
            faults.add(place, "not one whole JSON object.")
            continue
        if (keys := tuple(record)) not in names_of:
            names_of[keys] = layout.names(_text(key) for key in keys)
        cells = _by_name(names_of[keys], [_text(value) for value in record.values()])
        if any(names_of[keys].count(name) > 1 for name in layout.columns):
            faults.add(place, "two keys name the same column.")
        contents.columns.update(cells)
        if any(map(str.strip, cells.values())):
            contents.rows.append(Row(place, cells))
    faults.refuse(f"{path} cannot be read.")
    _check_header(path, sorted(contents.columns), layout)
    return contents


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            # Half of a character, as a program leaves that cuts text short, cannot be stored.
            return value.encode(errors="replace").decode()
        case float() if value.is_integer():
            return str(int(value))
        case datetime():
            return Altered(value.isoformat().removesuffix("T00:00:00"), "a date")
        case date() | time() | timedelta():
            return Altered(str(value), "a date or a time")
        case list() | dict():
            return Altered(json.dumps(value), "a JSON list or object")
    return str(value)


def _read_workbook(path: Path, content: bytes, layout: Layout) -> Contents:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _refuse_size(path, sum(part.file_size for part in archive.infolist()), " when unpacked")
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it would drop in saving.
            warnings.simplefilter("ignore")
            tabs = _load_tabs(path, content)
    except InputError:
        raise
    except Exception:  # A damaged archive fails in any of its parsers, each with an error of its own.
        raise InputError(f"{path} is damaged, or is not an .xlsx workbook. Save it again as .xlsx.") from None

    headers = {title: _find_header(records, layout) for title, records in tabs.items()}
    readable = [title for title, header in headers.items() if not layout.lacks(header.names)]
    if not readable:
        _check_header(path, max(headers.values(), default=_Header(0, 0, [])).names, layout)
    contents = Contents(unread_tabs=[title for title in tabs if title not in readable and tabs[title]])
    for title in readable:
        header, records = headers[title], tabs[title]
        _check_header(path, header.names, layout)
        parts = {name: match[1] for name in header.names if (match := _CONTINUED.fullmatch(name))}
        contents.columns |= set(header.names) - {"", *parts}
        for number, record in enumerate(records[header.number :], header.number + 1):
            if _is_data(record, records[header.number - 1]):
                cells = _by_name(header.names, record)
                for part, whole in parts.items():
                    if rest := cells.pop(part, ""):
                        cells[whole] = cells.get(whole, "") + rest
                contents.rows.append(Row(Place(str(path), title if readable[1:] else None, number), cells))
    _refuse_length(path, len(contents.rows))
    return contents


def _load_tabs(path: Path, content: bytes) -> dict[str, list[list[str]]]:
    """Every cell of every tab, as text. A formula gives its result or, if it was never calculated, itself."""
    tabs: dict[str, list[list[str]]] = {}
    formulas = set()
    for title, number, cells in _cells(content, results=False):
        tabs.setdefault(title, []).append([_cell_text(cell) for cell in cells])
        formulas |= {(title, number, index) for index, cell in enumerate(cells) if cell.data_type == "f"}
    for title, number, cells in _cells(content, results=True) if formulas else ():
        for index, cell in enumerate(cells):
            if (title, number, index) not in formulas:
                continue
            if cell.value is not None and cell.data_type != "e":
                tabs[title][number][index] = Altered(_cell_text(cell), "a formula")
            elif cell.data_type != "n":  # An error, or the empty text that =IF(...,"") gives.
                tabs[title][number][index] = _cell_text(cell)
    return tabs


def _cells(content: bytes, *, results: bool) -> Iterator[tuple[str, int, Sequence[Any]]]:
    import openpyxl  # Slow to import, and most commands read no workbook.

    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results)
    for tab in workbook.worksheets:
        tab.reset_dimensions()  # Some programs record too few rows.
        for number, cells in enumerate(tab.iter_rows()):
            yield tab.title, number, cells


def _cell_text(cell: Any) -> str:
    if cell.data_type == "e":
        return Altered(str(cell.value), "an error")
    if isinstance(cell.value, str):
        # A workbook spells a control character as _x000D_.
        return re.sub("_x(00[01][0-9A-F])_", lambda match: chr(int(match[1], 16)), cell.value)
    return _text(cell.value)
