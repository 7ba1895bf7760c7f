"""A row of a user's file, and the faults that are found in rows."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeVar

from biaswatch.platform.base.errors import InputError

T = TypeVar("T")

# The values of `Altered.into` that some columns accept.
FORMULA = "a formula"
UNCALCULATED = "a formula that was never calculated"
JSON_STRUCTURE = "a JSON list or object"


class Place(NamedTuple):
    """Where a row is. `number` counts as a spreadsheet does, so a cell of many lines is one row."""

    file: str
    tab: str | None
    number: int

    def __str__(self) -> str:
        return f"{self.source}, row {self.number}"

    @property
    def source(self) -> str:
        return f"{self.file}, tab {self.tab!r}" if self.tab else self.file


class Altered(str):
    """A cell that does not hold plain text, so what was typed may be lost. `into` says what it holds."""

    into: str

    def __new__(cls, text: str, into: str) -> "Altered":
        cell = super().__new__(cls, text)
        cell.into = into
        return cell


class Formatted(str):
    """A value as its cell's format shows it, such as 15% or 02120."""

    stored: str

    def __new__(cls, text: str, stored: str) -> "Formatted":
        cell = super().__new__(cls, text)
        cell.stored = stored
        return cell


def as_stored(cell: str) -> str:
    return cell.stored if isinstance(cell, Formatted) else cell


@dataclass(frozen=True, slots=True)
class FileRow:
    place: Place
    # By column, exactly as they are in the file.
    cells: dict[str, str]
    # The same under the file's own names, with the columns that are not to be read.
    saved: dict[str, str]

    def __getitem__(self, column: str) -> str:
        """A cell on one line, without stray or invisible spaces. Empty if there is no such column."""
        return tidy(self.cells.get(column, ""))

    def unformatted(self, column: str) -> str:
        """A cell's stored value, ignoring its display format. For columns of counts or dates."""
        return tidy(as_stored(self.cells.get(column, "")))

    def as_typed(self, column: str, harmless: tuple[str, ...] = ()) -> str:
        """A cell's text. Raises if a spreadsheet converted it, as when it turns 5/7 into a date."""
        cell = self.cells.get(column, "")
        if isinstance(cell, Altered) and cell.into not in harmless:
            raise InputError(
                f"the cell holds {cell.into} ({quoted(cell)}), not text. In a spreadsheet, format the column "
                "as Text and enter it again."
            )
        return cell


class Faults:
    """Gathers what is wrong with rows, so that one message can name them all."""

    _SHOWN = 100

    def __init__(self) -> None:
        self._rows: dict[tuple[str, str], list[int]] = {}

    def add(self, place: Place, problem: str) -> None:
        self._rows.setdefault((place.source, problem), []).append(place.number)

    def refuse(self, heading: str, advice: str = "") -> None:
        """Raise if there is any fault."""
        lines = [
            f"  {source}, {_row_ranges(numbers, self._SHOWN)}: {problem}"
            for (source, problem), numbers in islice(self._rows.items(), self._SHOWN)
        ]
        if hidden := len(self._rows) - len(lines):
            lines.append(f"  and {hidden:,} more faults.")
        if lines:
            raise InputError("\n".join([heading, *lines]) + advice)


def read_each(rows: Iterable[FileRow], read: Callable[[FileRow], T], heading: str) -> list[T]:
    """What `read` makes of each row. One `InputError`, under the heading, names every row that it refuses."""
    faults, found = Faults(), []
    for row in rows:
        try:
            found.append(read(row))
        except InputError as error:
            faults.add(row.place, str(error))
    faults.refuse(heading)
    return found


def _row_ranges(numbers: list[int], most: int) -> str:
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    shown = ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs[:most])
    more = f" and {sum(map(len, runs[most:])):,} more" if runs[most:] else ""
    return f"{'rows' if len(set(numbers)) > 1 else 'row'} {shown}{more}"


def tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", text))
    return " ".join(text.split())


def quoted(text: str) -> str:
    """The start of a cell, safe to show in a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d+(?:[.,]\d+)?", text.strip()))


@lru_cache(maxsize=4096)
def column_name(header: str) -> str:
    """`Collected At` and `collectedAt` are both `collected_at`."""
    words = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", header))
    return "_".join(re.findall(r"[^\W_]+", words.casefold()))
