"""Print `docs/reference/tables.md` from the tables' declarations."""

from biaswatch.platform.config.attribute_table import MODEL_ATTRIBUTES
from biaswatch.platform.pipeline.registry import Pipeline


def data_dictionary() -> str:
    tables = (*Pipeline().tables, MODEL_ATTRIBUTES)
    lines = [
        "# Tables",
        "",
        "Query them with `biaswatch sql`. `make docs` writes this page from their declarations.",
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


if __name__ == "__main__":
    print(data_dictionary(), end="")
