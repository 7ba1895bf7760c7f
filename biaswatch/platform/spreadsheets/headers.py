"""Which row of a table is its header, since titles and notes may come above it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from biaswatch.platform.spreadsheets.layout import Layout
from biaswatch.platform.spreadsheets.rows import as_stored, column_name, is_number

HEADER_SEARCH_ROWS = 50
_LONGEST_HEADER = 300


@dataclass(frozen=True)
class Header:
    number: int
    titles: list[str]
    # Sorts the readings of one file, under each separator or of each tab, with the likeliest last.
    rank: tuple[int, ...] = ()

    @cached_property
    def names(self) -> list[str]:
        return [column_name(title) for title in self.titles]

    @property
    def width(self) -> int:
        """The number of columns, up to the last that has a name."""
        return max((index for index, name in enumerate(self.names, 1) if name), default=0)


def find_header(records: Iterable[Sequence[str]], layout: Layout) -> Header:
    """The row that names the columns that are needed. Failing that, the row with which the table begins."""
    rows = [
        # A format that is set on a whole column is not part of the column's name.
        Header(number, [as_stored(cell)[:_LONGEST_HEADER] for cell in record])
        for number, record in enumerate(islice(records, HEADER_SEARCH_ROWS), 1)
        if any(map(str.strip, record))
    ]
    if not rows:
        return Header(0, [])
    width, rows_of_that_width = _usual_width(rows)
    first = next((row for row in rows if _spans(row, width)), rows[0])
    fitting = [
        row
        for row in rows
        if not layout.lacks(row.names) and layout.known(row.names) and not _is_data(row, first, rows, layout)
    ]
    best = max(fitting, key=lambda row: len(layout.known(row.names)), default=first)
    shape = (width > 1, len(layout.known(best.names)) if width > 1 else 0, rows_of_that_width, width)
    return Header(best.number, best.titles, (len(layout.known(best.names)) if fitting else 0, *shape))


def _usual_width(rows: Sequence[Header]) -> tuple[int, int]:
    """The number of cells that most rows have, and how many have it. Titles and notes have one."""
    widths = Counter(len(row.titles) for row in rows if _filled(row) > 1)
    width, count = max(widths.items(), key=lambda each: each[::-1], default=(1, len(rows)))
    # A separator that occurs in a few cells of a single column does not make a table.
    return (width, count) if 4 * count >= len(rows) else (1, len(rows))


def _filled(row: Header) -> int:
    return sum(bool(title.strip()) for title in row.titles)


def _spans(row: Header, width: int) -> bool:
    """Whether it could name the table's columns. pandas leaves the first without a name."""
    if not row.titles[0].strip() and _filled(row) == width - 1:
        return True
    return len(row.titles) >= width - (width > 3) and 2 * _filled(row) > width - (width > 2)


def _is_data(row: Header, first: Header, rows: Sequence[Header], layout: Layout) -> bool:
    """Whether a row has columns' names only by chance, as when a column holds `group` and `individual`."""
    if row.number <= first.number or _filled(first) < _filled(row) or any(map(is_number, first.titles)):
        return False
    known = layout.known(row.names)
    places = [index for index, name in enumerate(row.names) if name in known]
    others = [each.names for each in rows if each.number > first.number and each.names != row.names]
    recurs = any(all(names[index : index + 1] == [row.names[index]] for index in places) for names in others)
    return recurs or any(map(is_number, row.titles))
