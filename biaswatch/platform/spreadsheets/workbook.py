"""The one place that writes workbooks. Text stays text: it never becomes a formula, a link or a number."""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.errors import InputError

INSTRUCTIONS_TAB = "Instructions"

# Excel's limit for a cell, which it counts in UTF-16 units.
_CELL_LIMIT = 32_767
_PAGE_WIDTH = 100

Cell = str | int | float | None


@dataclass(frozen=True)
class Field:
    """A column. One with a `hint` is for people to fill in, and shows the hint beside the chosen cell."""

    name: str
    width: int = 14
    hint: str | None = None
    is_date: bool = False


@dataclass(frozen=True)
class Tab:
    title: str
    fields: Sequence[Field]
    rows: Sequence[Mapping[str, Cell]]


def refuse_to_overwrite(path: Path) -> None:
    """A workbook that exists may hold hours of someone's work."""
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path} must end in .xlsx.")
    if path.exists():
        raise InputError(f"{path} exists, and may hold someone's work. Move it, or name another with --out.")


def write_workbook(path: Path, instructions: Sequence[str], tabs: Sequence[Tab]) -> None:
    """The first of the instructions is their title.

    Text too long for a cell goes on in columns named `<name>_continued_1` and so on, which `tabular` joins.
    """
    import xlsxwriter  # Most commands write no workbook.

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        if instructions:
            _write_instructions(book, instructions)
        for tab in tabs:
            _write_tab(book, _with_continuations(tab))
    try:
        write_atomically(path, buffer.getvalue())
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def _write_instructions(book: Any, instructions: Sequence[str]) -> None:
    sheet = book.add_worksheet(INSTRUCTIONS_TAB)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.set_column(0, 0, _PAGE_WIDTH)
    title = book.add_format({"bold": True, "font_size": 14, "text_wrap": True, "valign": "top"})
    body = book.add_format({"text_wrap": True, "valign": "top"})
    for number, line in enumerate(instructions):
        _write_cell(sheet, number, 0, line, body if number else title)
        sheet.set_row(number, _height(line, _PAGE_WIDTH) + (6 if number else 24))


def _height(value: Cell, width: int) -> int:
    """The row height in points, up to Excel's maximum. Not every spreadsheet fits rows to their text."""
    # Words wrap early, so a line holds fewer characters than its column is wide.
    lines = sum(math.ceil(len(line) / (0.9 * width)) or 1 for line in str(value or "").split("\n"))
    return min(15 * lines + 3, 405)


def _write_tab(book: Any, tab: Tab) -> None:
    sheet = book.add_worksheet(tab.title)
    sheet.freeze_panes(1, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.autofilter(0, 0, len(tab.rows), len(tab.fields) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    heading = book.add_format({"bold": True, "bg_color": "#DDE3EA", "bottom": 1})
    for index, row in enumerate(tab.rows, 1):
        sheet.set_row(index, max(_height(row.get(field.name), field.width) for field in tab.fields))
    for column, field in enumerate(tab.fields):
        style = {"text_wrap": True, "valign": "top", "align": "left", "border": 1, "border_color": "#D0D0D0"}
        style |= {"bg_color": "#FFF9DB"} if field.hint else {}
        # In a Text cell Excel keeps what is typed: 5/7 is no date, and - or = starts no formula.
        text = book.add_format(style | {"num_format": "yyyy-mm-dd" if field.is_date else "@"})
        number = book.add_format(style)
        sheet.set_column(column, column, max(field.width, len(field.name) + 3))
        _write_cell(sheet, 0, column, field.name, heading)
        for index, row in enumerate(tab.rows, 1):
            value = row.get(field.name)
            _write_cell(sheet, index, column, value, number if isinstance(value, int | float) else text)
        if field.hint and tab.rows:
            sheet.data_validation(
                1, column, len(tab.rows), column, {"validate": "any", "input_message": field.hint}
            )


def _write_cell(sheet: Any, row: int, column: int, value: Cell, style: Any) -> None:
    if value is None or value == "":
        sheet.write_blank(row, column, None, style)
    elif not isinstance(value, str):
        sheet.write_number(row, column, value, style)
    elif value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text XML and copy it in unescaped.
        sheet.write_rich_string(row, column, value[0], value[1], value[2:], style)
    else:
        sheet.write_string(row, column, value, style)


def _with_continuations(tab: Tab) -> Tab:
    fields: list[Field] = []
    rows = [dict(row) for row in tab.rows]
    for field in tab.fields:
        names = [field.name]
        for row in rows:
            text = row.get(field.name)
            if isinstance(text, str) and len(text.encode("utf-16-le")) > 2 * _CELL_LIMIT:
                # Half the limit, since a character can take two units.
                step = _CELL_LIMIT // 2
                parts = [text[start : start + step] for start in range(0, len(text), step)]
                names += [f"{field.name}_continued_{number}" for number in range(len(names), len(parts))]
                row.update(zip(names, parts, strict=False))
        fields += [replace(field, name=name) for name in names]
    return Tab(tab.title, fields, rows)
