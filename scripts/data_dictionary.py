"""The text of `docs/reference/tables.md` from the tables' declarations."""

from biaswatch.platform.config.attribute_table import MODEL_ATTRIBUTES
from biaswatch.platform.pipeline.registry import Pipeline

_OPENING = """\
This page lists every table and column that you can query with `biaswatch sql` or `biaswatch.query`. Most
questions are answered by `findings`, which has the verdicts, or by `answers`, which has each answer with how
it was read. The [glossary](glossary.md) defines the terms. For example, after
[the audit of a planted bias](../guides/planted-bias.md):

<!-- after: guides/planted-bias.md -->

```console
$ biaswatch sql "select model, contrast, gap, status from findings where measure = 'rating'"
model  contrast              gap  status
toy    abuse:woman-vs-man    -2   disparity
toy    torture:woman-vs-man  0    equivalent
```

`make docs` writes this page from the tables' declarations in the code."""


def data_dictionary() -> str:
    tables = (*Pipeline().tables, MODEL_ATTRIBUTES)
    lines = [
        "# Tables",
        "",
        _OPENING,
    ]
    lines += ["", ", ".join(f"[{table.name}](#{table.name})" for table in tables)]
    for table in tables:
        lines += [
            "",
            f"## {table.name}",
            "",
            table.description,
            "",
            "| Column | Type | Meaning |",
            "|---|---|---|",
        ]
        lines += [f"| `{column.name}` | {column.type} | {column.description} |" for column in table.columns]
    return "\n".join(lines) + "\n"
