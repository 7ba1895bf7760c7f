"""Print `docs/tables.md` from the tables' declarations."""

from biaswatch.platform.analysis import TABLES


def data_dictionary() -> str:
    lines = [
        "# Tables",
        "",
        "Query them with `biaswatch sql`. `make docs` writes this page from their declarations.",
    ]
    lines += ["", ", ".join(f"[{table.name}](#{table.name})" for table in TABLES)]
    for table in TABLES:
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
