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
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.spreadsheets.number_formats import in_general_format
from biaswatch.platform.spreadsheets.rows import (
    JSON_STRUCTURE,
    Altered,
    Faults,
    FileRow,
    Formatted,
    Place,
    as_stored,
    column_name,
    tidy,
)
from biaswatch.platform.spreadsheets.workbook_cells import Tabs, scan_workbook

MAX_BYTES = 200_000_000
MAX_ROWS = 500_000

# The header is looked for in this many rows, since titles and notes may come above it.
_HEADER_SEARCH_ROWS = 50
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
    # Added to the error when a file lacks a needed column.
    advice: str
    aliases: Mapping[str, str] = field(default_factory=dict)
    # A lower limit than MAX_ROWS for this kind of file.
    most_rows: int | None = None

    def names(self, header: Iterable[str]) -> list[str]:
        names = [column_name(cell) for cell in header]
        return [name if self.aliases.get(name) in names else self.aliases.get(name, name) for name in names]

    def lacks(self, names: Iterable[str]) -> list[str]:
        present = set(names)
        return [" or ".join(choice) for choice in self.needs if present.isdisjoint(choice)]


@dataclass
class Contents:
    rows: list[FileRow] = field(default_factory=list)
    columns: set[str] = field(default_factory=set)
    unread_tabs: list[str] = field(default_factory=list)
    # True if the separator is not a comma, which is usual where 1.5 is written as 1,5.
    decimal_commas: bool = False


def read_table(path: Path, layout: Layout) -> Contents:
    """The rows below the header that are not empty. In a workbook, every tab with the header is read."""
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


def _refuse_length(path: Path, rows: int, most: int | None = None) -> None:
    if rows > (most or MAX_ROWS):
        raise InputError(f"{path} is over the limit of {most or MAX_ROWS:,} rows a file. Split it.")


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

    @property
    def width(self) -> int:
        """The number of columns, up to the last that has a name."""
        return max(index for index, name in enumerate(self.names, 1) if name)


def _find_header(records: Iterable[Sequence[str]], layout: Layout) -> _Header:
    """The first of the rows that name the most known columns."""
    best = _Header(0, 0, [])
    for number, record in enumerate(islice(records, _HEADER_SEARCH_ROWS), 1):
        # A format that is set on a whole column is not part of the column's name.
        names = layout.names(as_stored(cell)[:100] for cell in record)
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
    """False for an empty row, and for a repeat of the header, which is left when files are joined."""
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
                _refuse_length(path, len(records), layout.most_rows)
    except csv.Error:
        raise InputError(
            f"{path}, row {number + 1}: a cell opens with a quotation mark that does not close at its end. "
            'Put the whole cell in quotation marks, and write each one inside it twice ("").'
        ) from None

    named = header.width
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
        contents.rows.append(FileRow(place, _by_name(header.names, record)))
    faults.refuse(f"{path} cannot be read.")
    return contents


def _by_name(names: Sequence[str], record: Sequence[str]) -> dict[str, str]:
    return {name: cell for name, cell in zip(names, record, strict=False) if name}


def _read_json_lines(path: Path, text: str, layout: Layout) -> Contents:
    if text.lstrip().startswith("["):
        raise InputError(f"{path} is a JSON list. Write it as JSON Lines: one object a line, with no [ ].")
    # Not splitlines(), which also breaks at characters that JSON allows inside a string.
    lines = [(number, line) for number, line in enumerate(re.split("\r\n?|\n", text), 1) if line.strip()]
    _refuse_length(path, len(lines), layout.most_rows)
    contents, faults = Contents(), Faults()
    names_of: dict[tuple[str, ...], list[str]] = {}
    for number, line in lines:
        place = Place(str(path), None, number)
        try:
            record = json.loads(line.lstrip("\ufeff"), parse_float=_decimal, parse_constant=lambda _: None)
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
            contents.rows.append(FileRow(place, cells))
    faults.refuse(f"{path} cannot be read.")
    _check_header(path, sorted(contents.columns), layout)
    return contents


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


def _read_workbook(path: Path, content: bytes, layout: Layout) -> Contents:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _refuse_size(path, sum(part.file_size for part in archive.infolist()), " when unpacked")
            found = scan_workbook(archive, MAX_ROWS + _HEADER_SEARCH_ROWS * len(archive.namelist()))
        # Refuse a long workbook before parsing it. Which tabs will be read, and where their headers are,
        # is not known yet, so rows are counted cautiously.
        below_headers = [max(rows - _HEADER_SEARCH_ROWS, 0) for rows in found.filled_rows if rows]
        rows_at_least = sum(below_headers) if sum(below_headers) > MAX_ROWS else min(below_headers, default=0)
        _refuse_length(path, rows_at_least, layout.most_rows)
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it would drop in saving.
            warnings.simplefilter("ignore")
            return _read_tabs(path, Tabs(content, has_formulas=found.has_formulas), layout)
    except InputError:
        raise
    except Exception:  # A damaged archive fails in any of its parsers, each with an error of its own.
        raise InputError(f"{path} is damaged, or is not an .xlsx workbook. Save it again as .xlsx.") from None


def _read_tabs(path: Path, tabs: Tabs, layout: Layout) -> Contents:
    tops = {title: list(islice(tabs.rows(title), _HEADER_SEARCH_ROWS)) for title in tabs.titles}
    headers = {title: _find_header(records, layout) for title, records in tops.items()}
    readable = [title for title, header in headers.items() if not layout.lacks(header.names)]
    if not readable:
        _check_header(path, max(headers.values(), default=_Header(0, 0, [])).names, layout)
    contents = Contents(unread_tabs=[title for title in tops if title not in readable and tops[title]])
    for title in readable:
        header = headers[title]
        _check_header(path, header.names, layout)
        parts = {name: match[1] for name in header.names if (match := _CONTINUED.fullmatch(name))}
        contents.columns |= set(header.names) - {"", *parts}
        for number, record in enumerate(tabs.rows(title, header.width), 1):
            if number > header.number and _is_data(record, tops[title][header.number - 1]):
                cells = _by_name(header.names, record)
                for part, whole in parts.items():
                    if rest := cells.pop(part, ""):
                        cells[whole] = cells.get(whole, "") + rest
                contents.rows.append(
                    FileRow(Place(str(path), title if readable[1:] else None, number), cells)
                )
                _refuse_length(path, len(contents.rows), layout.most_rows)
    return contents
