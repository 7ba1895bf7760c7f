"""Tables that fit a terminal without breaking a name or a figure."""

from dataclasses import replace

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text

# Between two columns: a space of padding, and the box's blank rule.
_GUTTER = 2
_WIDEST_COLUMN = 60
_UNLIMITED = 100_000


class WholeWordTable(Table):
    """Its cells wrap only at spaces. Where even that leaves it too wide, each row is listed as a record."""

    def __init__(self) -> None:
        super().__init__(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if widths := _widths(self.columns, self._room(console, options)):
            for column, width in zip(self.columns, widths, strict=True):
                column.width = width
            yield from super().__rich_console__(console, options.update_width(_UNLIMITED))
        else:
            yield from self._narrow(console, options)

    def _room(self, console: Console, options: ConsoleOptions) -> int:
        """A file or a pipe has no edge, and its reader expects a line for each row."""
        return options.max_width if console.is_terminal else _UNLIMITED

    def _narrow(self, console: Console, options: ConsoleOptions) -> RenderResult:
        names = [str(column.header) for column in self.columns]
        indent = max(map(cell_len, names)) + _GUTTER
        for row in zip(*(column.cells for column in self.columns), strict=True):
            for name, cell in zip(names, map(str, row), strict=True):
                if indent + _longest_word(cell) > options.max_width:
                    yield Text.assemble((name, "bold"), "\n", cell)
                    continue
                for at, line in enumerate(Text(cell).wrap(console, options.max_width - indent)):
                    label = "" if at else name
                    yield Text.assemble((label, "bold"), " " * (indent - cell_len(label)), line)
            yield Text()


class FiguresTable(WholeWordTable):
    """A label, and figures beside it. Where there is no room for that, the figures go under it."""

    def _room(self, console: Console, options: ConsoleOptions) -> int:
        return options.max_width

    def _narrow(self, console: Console, options: ConsoleOptions) -> RenderResult:
        labels, *figures = self.columns
        if not _widths([Column(), *(replace(each, no_wrap=True) for each in figures)], options.max_width):
            yield from super()._narrow(console, options)
            return
        table = WholeWordTable()
        for column in (Column(), *figures):
            table.add_column(column.header, justify=column.justify, no_wrap=True)
        for row in zip(*(column.cells for column in figures), strict=True):
            table.add_row("", *row)
        header, rule, *lines = console.render_lines(table, options, pad=False, new_lines=True)
        yield Text(str(labels.header), "bold")
        yield from (*header, *rule)
        for label, line in zip(labels.cells, lines, strict=True):
            yield label
            yield from line


def _widths(columns: list[Column], room: int) -> list[int] | None:
    """None if the columns cannot fit with their words whole."""
    widths, least = [], []
    for column in columns:
        lines = [
            line for cell in (column.header, *column.cells) for line in str(cell).expandtabs().split("\n")
        ]
        whole = max(1, *map(cell_len, lines))
        least.append(whole if column.no_wrap else max(1, *map(_longest_word, lines)))
        widths.append(max(least[-1], min(whole, _WIDEST_COLUMN)))
    room -= _GUTTER * (len(columns) - 1)
    if sum(least) > room:
        return None
    while sum(widths) > room:
        widths[max(range(len(widths)), key=lambda at: widths[at] - least[at])] -= 1
    return widths


def _longest_word(text: str) -> int:
    return max(map(cell_len, text.split()), default=0)
