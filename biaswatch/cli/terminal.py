"""Writing to the terminal. Text from users and models is never read as markup or as control codes."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:
    from rich.table import Table

IN_NOTEBOOK = Console().is_jupyter


def _console(*, stderr: bool) -> Console:
    """A notebook gets plain text. Rich would give it a block of HTML for each line."""
    return Console(
        highlight=False,
        markup=False,
        emoji=False,
        stderr=stderr,
        force_jupyter=False,
        force_terminal=False if IN_NOTEBOOK else None,
        width=110 if IN_NOTEBOOK else None,
    )


# Results go to standard output. Progress, notices and errors go to standard error.
out, err = _console(stderr=False), _console(stderr=True)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COMMAND = re.compile(r"\bbiaswatch [a-z]+ ")
# Spaces that are added between quotes would change a command's argument.
_WORD = re.compile(r"( *)('[^']{1,60}'(?!\w)[^ ]*|[^ ]+)")


def plain(value: object, style: str = "") -> Text:
    return Text(_CONTROL.sub("\ufffd", str(value)), style=style)


def say(text: object, style: str = "") -> None:
    _print(out, text, style)


def warn(text: object) -> None:
    _print(err, text, "yellow")


def complain(text: object) -> None:
    _print(err, f"Error: {text}", "red")


def figures_table(label: str, figures: Iterable[str]) -> "Table":
    """An empty table. In a narrow terminal the labels wrap, so that no figure is cut."""
    from biaswatch.cli.tables import FiguresTable

    table = FiguresTable()
    table.add_column(plain(label))
    for name in figures:
        table.add_column(name, justify="right", no_wrap=True)
    return table


def _print(console: Console, text: object, style: str) -> None:
    """A terminal would break a long line in mid-word. A file or a pipe gets it whole."""
    lines = plain(text).plain.split("\n")
    if console.is_terminal:
        lines = [_wrapped(line.expandtabs(), console.width) for line in lines]
    console.print(Text("\n".join(lines), style=style), soft_wrap=True)


def _wrapped(line: str, width: int) -> str:
    """Within a command, spaces carry a word over the edge, so that it is still copied as one line."""
    command = found.start() if (found := _COMMAND.search(line)) else len(line)
    indent = " " * min(len(line) - len(line.lstrip(" ")), width // 4)
    pieces, column = list[str](), 0
    for match in _WORD.finditer(line):
        spaces, word = match.groups()
        size = cell_len(word)
        if column + len(spaces) + size <= width:
            column += len(spaces)
        elif match.start(2) > command:
            spaces, column = " " * (width - column or 1), int(column == width)
        else:
            kept = indent * (len(indent) + size <= width)
            spaces, column = "\n" * bool(pieces) + kept, len(kept)
        pieces.append(spaces + word)
        column = (column + size - 1) % width + 1
    return "".join(pieces)
