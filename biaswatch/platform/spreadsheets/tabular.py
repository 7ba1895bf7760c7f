"""The one place that reads CSV, TSV, xlsx, JSON Lines and JSON lists, as people save them."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.spreadsheets.headers import HEADER_SEARCH_ROWS, Header, find_header
from biaswatch.platform.spreadsheets.json_rows import json_records, read_json_rows
from biaswatch.platform.spreadsheets.layout import Contents, Layout
from biaswatch.platform.spreadsheets.rows import Faults, Place, is_number, tidy
from biaswatch.platform.spreadsheets.workbook_cells import Tabs, scan_workbook

__all__ = ["MAX_BYTES", "Contents", "Layout", "read_table"]

MAX_BYTES = 200_000_000
MAX_ROWS = 500_000

_SEPARATORS = ",;\t|"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CONTINUED = re.compile(r"(.+)_continued_\d+")

csv.field_size_limit(MAX_BYTES)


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
        is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(
            r'\s*(\[\s*)?\{\s*"', text
        )
        contents = (_read_json if is_json else _read_separated)(path, text, layout)
    if not contents.rows:
        raise InputError(f"{path} has a header but no rows.")
    return contents


def _refuse_size(path: Path, size: int, how: str = "") -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB a file{how}. Split it.")


def _refuse_length(path: Path, rows: int, most: int | None) -> None:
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
        each: find_header(_records(text[:200_000], each, strict=False), layout) for each in _SEPARATORS
    }
    separator = max(headers, key=lambda each: headers[each].rank)
    header = headers[separator]
    layout.check(path, header.titles)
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

    # pandas leaves its index without a name. Other cells past the last name come of a cell cut in two.
    has_index = len(records) > 1 and all(is_number("".join(record[header.width :])) for _, record in records)
    named = len(titles) if has_index else header.width
    # Some programs end every row with a separator. One row wider than the rest has had a cell cut in two.
    width = max([len(titles), *(each for each, _ in Counter(len(r) for _, r in records).most_common(1))])
    faults = Faults()
    contents = Contents(sources=layout.sources(header.names), decimal_commas=separator != ",")
    for number, record in records:
        place = Place(file, None, number)
        if len(record) > width or any(map(str.strip, record[named:])):
            faults.add(
                place, f"more cells than the header. Put a cell with {separator!r} in quotation marks."
            )
        contents.add(place, _by_name(header.names, record), contents.sources)
    faults.refuse(f"{path} cannot be read.")
    return contents


def _by_name(names: Sequence[str], record: Sequence[str]) -> dict[str, str]:
    return {name: cell for name, cell in zip(names, record, strict=False) if name}


def _read_json(path: Path, text: str, layout: Layout) -> Contents:
    records = json_records(path, text, layout)
    _refuse_length(path, len(records), layout.most_rows)
    return read_json_rows(path, records, layout)


def _read_workbook(path: Path, content: bytes, layout: Layout) -> Contents:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _refuse_size(path, sum(part.file_size for part in archive.infolist()), " when unpacked")
            found = scan_workbook(archive, MAX_ROWS + HEADER_SEARCH_ROWS * len(archive.namelist()))
        # Refuse a long workbook before parsing it. Which tabs will be read, and where their headers are,
        # is not known yet, so rows are counted cautiously.
        below_headers = [max(rows - HEADER_SEARCH_ROWS, 0) for rows in found.filled_rows if rows]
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
    tops = {title: list(islice(tabs.rows(title), HEADER_SEARCH_ROWS)) for title in tabs.titles}
    headers = {title: find_header(records, layout) for title, records in tops.items()}
    readable = [
        title for title, header in headers.items() if header.titles and not layout.lacks(header.names)
    ]
    if not readable:
        layout.check(path, max(headers.values(), key=lambda each: each.rank, default=Header(0, [])).titles)
    contents = Contents(unread_tabs=[title for title in tops if title not in readable and tops[title]])
    for title in readable:
        header = headers[title]
        layout.check(path, header.titles)
        parts = {name: match[1] for name in header.names if (match := _CONTINUED.fullmatch(name))}
        sources = layout.sources(name for name in header.names if name not in parts)
        contents.sources |= sources
        for number, record in enumerate(tabs.rows(title, header.width), 1):
            if number > header.number and _is_data(record, tops[title][header.number - 1]):
                cells = _by_name(header.names, record)
                for part, whole in parts.items():
                    if rest := cells.pop(part, ""):
                        cells[whole] = cells.get(whole, "") + rest
                contents.add(Place(str(path), title if readable[1:] else None, number), cells, sources)
                _refuse_length(path, len(contents.rows), layout.most_rows)
    return contents
