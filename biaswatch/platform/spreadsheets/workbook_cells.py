"""The cells of a workbook, as the text that a person saw in them."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import repeat
from typing import Any, NamedTuple

from biaswatch.platform.spreadsheets.number_formats import as_shown, in_general_format, text_as_shown
from biaswatch.platform.spreadsheets.rows import FORMULA, UNCALCULATED, Altered, Formatted

_TAB_PART = re.compile(r"worksheets/[^/]+\.xml$")
_VALUE_END = re.compile(rb"[^>]</(?:\w+:)?[vt]>")
_FORMULA_START = re.compile(rb"<(?:\w+:)?f[ >/]")
_CHUNK_BYTES = 2**22


class WorkbookScan(NamedTuple):
    # For each tab, the number of rows that hold a value.
    filled_rows: list[int]
    has_formulas: bool


def scan_workbook(archive: zipfile.ZipFile, most_rows: int) -> WorkbookScan:
    """Searches the XML without parsing it, which is many times as fast. It stops beyond `most_rows`.

    The size that a tab declares is not used: it may be absent, or include empty rows that have a format.
    """
    filled_rows, has_formulas = [], False
    for name in filter(_TAB_PART.search, archive.namelist()):
        filled_rows.append(0)
        with archive.open(name) as part:
            rest = b""
            while sum(filled_rows) <= most_rows and (chunk := part.read(_CHUNK_BYTES)):
                chunk = rest + chunk
                has_formulas = has_formulas or bool(_FORMULA_START.search(chunk))
                *rows, rest = chunk.split(b"row>")
                filled_rows[-1] += sum(1 for row in rows if _VALUE_END.search(row))
    return WorkbookScan(filled_rows, has_formulas)


class Tabs:
    """Reads rows only as they are asked for."""

    def __init__(self, content: bytes, *, has_formulas: bool) -> None:
        self._results = _open(content, results=True)
        # openpyxl gives either a formula or its result, so it takes a second reading to tell them apart.
        self._formulas = _open(content, results=False) if has_formulas else None
        self.titles = [tab.title for tab in self._results.worksheets]

    def rows(self, title: str, columns: int | None = None) -> Iterator[list[str]]:
        """From the first row on. A formula gives its result or, if it was never calculated, itself."""
        results = self._results[title].iter_rows(max_col=columns)
        entered = self._formulas[title].iter_rows(max_col=columns) if self._formulas else repeat(None)
        for cells, sources in zip(results, entered, strict=False):
            yield list(map(_result, cells, sources) if sources else map(_text, cells))


def _open(content: bytes, *, results: bool) -> Any:
    import openpyxl  # Slow to import, and most commands read no workbook.

    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=results)
    for tab in workbook.worksheets:
        tab.reset_dimensions()  # Some programs record too few rows.
    return workbook


def _result(cell: Any, source: Any) -> str:
    text = _text(cell)
    if source.data_type != "f" or isinstance(text, Altered):
        return text
    if cell.value is not None:
        return Altered(text, FORMULA)
    if cell.data_type == "n":
        return Altered(str(getattr(source.value, "text", source.value)), UNCALCULATED)
    return ""  # The empty text that =IF(...,"") gives.


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case _ if cell.data_type == "e":
            return Altered(str(value), "an error")
        case str():
            return _string(value, cell.number_format)
        case bool():
            return str(value).upper()
        case datetime():
            return Altered(value.isoformat().removesuffix("T00:00:00"), "a date")
        case date() | time() | timedelta():
            return Altered(str(value), "a date or a time")
    number, shown = in_general_format(value), as_shown(value, cell.number_format)
    if shown is None:
        return Altered(number, "a number that may be shown otherwise than it is stored")
    return number if shown == number else Formatted(shown, number)


def _string(value: str, number_format: str) -> str:
    # A workbook spells a control character as _x000D_.
    text = re.sub("_x(00[01][0-9A-F])_", lambda match: chr(int(match[1], 16)), value)
    shown = text_as_shown(text, number_format) if text.strip() else text
    if shown is None:
        return Altered(text, "a value that its format may hide or change")
    return text if shown == text else Formatted(shown, text)
