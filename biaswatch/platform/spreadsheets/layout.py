"""The columns that a kind of file has, and how a file's own headers stand for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.spreadsheets.rows import FileRow, Place, column_name, is_number, tidy

_HEADERS_SHOWN = 40


class HeaderError(InputError):
    """A file lacks a column. `headers` are its own, and `problem` is the message without its advice."""

    def __init__(self, problem: str, advice: str = "", headers: Sequence[str] = ()) -> None:
        super().__init__(f"{problem} {advice}".strip())
        self.problem, self.headers = problem, headers


@dataclass(frozen=True)
class Layout:
    columns: Sequence[str]
    # A file needs at least one column of each of these sets.
    needs: Sequence[Sequence[str]]
    # Added to the error when a file lacks a needed column.
    advice: str
    aliases: Mapping[str, str] = field(default_factory=dict)
    # A lower limit than MAX_ROWS for this kind of file.
    most_rows: int | None = None
    # The header that the user gave for a column, which in JSON may be a path. None: the column is not read.
    own_headers: Mapping[str, str | None] = field(default_factory=dict)
    # Columns that meet a need, but are too rare to name in an error.
    unnamed: Sequence[str] = ()

    def sources(self, names: Iterable[str]) -> dict[str, str]:
        """For each column that a file with these names has, the name under which it has it."""
        present = dict.fromkeys(filter(None, names))
        own = {column: column_name(header) for column, header in self.own_headers.items() if header}
        sources = {column: name for column, name in own.items() if name in present}
        taken = set(sources.values())
        for name in (name for name in present if name not in taken):
            meant = self.aliases.get(name, name)
            column = name if meant in present or meant in self.own_headers else meant
            if self.own_headers.get(column, column):
                sources.setdefault(column, name)
        return sources

    def known(self, names: Iterable[str]) -> list[str]:
        """Those of a file's names that stand for one of the columns."""
        return [name for column, name in self.sources(names).items() if column in self.columns]

    def lacks(self, names: Iterable[str]) -> list[str]:
        present = self.sources(names).keys()
        lacking = (choice for choice in self.needs if present.isdisjoint(choice))
        named = ([self._called(each) for each in choice if each not in self.unnamed] for choice in lacking)
        return list(dict.fromkeys(map(" or ".join, named)))

    def check(self, path: Path, headers: Sequence[str]) -> None:
        names = [column_name(header) for header in headers]
        if self.lacks(names):
            self.refuse(path, names, headers)
        if twice := self.given_twice(names):
            raise InputError(f"{path} has two columns named {twice}. Rename or remove one.")

    def refuse(self, path: Path, names: Sequence[str], headers: Sequence[str]) -> NoReturn:
        own = [tidy(header) for header in headers if header.strip()]
        lacking = ", and no ".join(self.lacks(names))
        raise HeaderError(f"{path} has no column {lacking}. {_listed(own)}", self.advice, own)

    def given_twice(self, names: Sequence[str]) -> str | None:
        meant = [
            self.aliases.get(name, name) if self.aliases.get(name) not in names else name for name in names
        ]
        return next((name for name in self.known(names) if names.count(name) > 1), None) or next(
            (name for name in self.columns if meant.count(name) > 1 and name not in self.own_headers), None
        )

    def _called(self, column: str) -> str:
        header = self.own_headers.get(column)
        return f"{header!r} (for {column})" if header and column_name(header) != column else column


@dataclass
class Contents:
    rows: list[FileRow] = field(default_factory=list)
    # For each column, the name that the file has for it.
    sources: dict[str, str] = field(default_factory=dict)
    unread_tabs: list[str] = field(default_factory=list)
    # True if the separator is not a comma, which is usual where 1.5 is written as 1,5.
    decimal_commas: bool = False

    @property
    def columns(self) -> set[str]:
        return set(self.sources)

    def add(self, place: Place, saved: dict[str, str], sources: Mapping[str, str]) -> None:
        """Add a row, from its cells under the file's own names."""
        cells = {column: saved[name] for column, name in sources.items() if name in saved}
        self.rows.append(FileRow(place, cells, cells if cells == saved else saved))


def _listed(headers: Sequence[str]) -> str:
    shown = ", ".join(
        header[:60] if header.isprintable() else repr(header[:60]) for header in headers[:_HEADERS_SHOWN]
    )
    if more := headers[_HEADERS_SHOWN:]:
        shown += f" and {len(more):,} more"
    if not headers:
        return "It is empty."
    if 2 * sum(map(is_number, headers)) >= len(headers):
        return f"Its first row is {shown}. If that is data, add a header above it."
    return f"Its columns are {shown}."
