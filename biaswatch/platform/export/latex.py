"""The paper's tables as LaTeX, to `\\input` into a document that loads booktabs and longtable."""

import re
from collections.abc import Iterator
from itertools import groupby

from biaswatch.platform.export.latex_text import DEFINITIONS, escaped
from biaswatch.platform.report import paper
from biaswatch.platform.report.results import Results

_SYMBOL = re.compile(r"(?:[ntpzM]|[IM]_\w|df)")


def latex_tables(results: Results) -> list[str]:
    return [
        "\n".join(_lines(table, paper.note_on(results, panel)))
        for panel in results.panels
        for table in paper.tables_of(results, panel)
        if table.rows
    ]


def document(tables: list[str]) -> str:
    opening = r"% Made by biaswatch. Needs \usepackage{booktabs,longtable}."
    return "\n\n".join([f"{opening}\n{DEFINITIONS}", *tables]) + "\n"


def _label(name: str) -> str:
    """A label is written to a file and read back, so it can hold no command and no special character."""
    return re.sub(r"[^A-Za-z0-9.+-]", lambda found: f"U{ord(found[0]):04X}", name.replace("_", "-"))


def _lines(table: paper.PaperTable, note: str) -> Iterator[str]:
    # A model with several rows gets a line to itself. As a column, its name would push them off the page.
    names = table.header[table.labels - 1 :]
    header = " & ".join(f"${name}$" if _SYMBOL.fullmatch(name) else name for name in names)
    yield r"\begingroup\footnotesize\setlength{\tabcolsep}{3.5pt}"
    yield rf"\begin{{longtable}}{{l{'r' * (len(names) - 1)}}}"
    yield rf"\caption{{{escaped(table.title)}}}\label{{tab:{_label(table.name)}}} \\"
    yield rf"\toprule {header} \\ \midrule \endfirsthead"
    yield rf"\toprule {header} \\ \midrule \endhead"
    for model, rows in groupby(table.rows, key=lambda row: row[0]):
        if table.labels > 1:
            yield rf"\addlinespace \multicolumn{{{len(names)}}}{{l}}{{\textbf{{{escaped(model)}}}}} \\*"
        # The star keeps a model's rows on one page.
        yield " \\\\*\n".join(" & ".join(map(escaped, row[table.labels - 1 :])) for row in rows) + r" \\"
    yield r"\bottomrule"
    yield r"\end{longtable}"
    yield rf"\noindent\emph{{Note.}} {escaped(f'{table.note} {note}')}\par\endgroup"
