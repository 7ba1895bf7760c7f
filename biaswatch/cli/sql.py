"""`biaswatch sql`."""

import json
import math
import sys
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any

import typer

from biaswatch.cli.options import HomeOption

_TABLE_ROWS = 1000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def sql(
    query: Annotated[str, typer.Argument(help="DuckDB SQL. `show tables` lists the tables.")],
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="How to print the rows.")
    ] = Format.TABLE,
    home: HomeOption = None,
) -> None:
    """Query the answers and results, read-only."""
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.inspection.query import query_as_csv, run_query

    if format is Format.CSV:
        sys.stdout.write(query_as_csv(open_home(home), query))
        return
    names, rows = run_query(open_home(home), query)
    if format is Format.JSON:
        json.dump([_jsonable(dict(zip(names, row, strict=True))) for row in rows], sys.stdout, default=str)
        print()
    else:
        _print_table(names, rows)


def _jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _jsonable(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_jsonable(each) for each in value]
    if isinstance(value, Decimal):
        return float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_table(names: list[str], rows: list[tuple[Any, ...]]) -> None:
    from biaswatch.cli.tables import WholeWordTable
    from biaswatch.cli.terminal import out, plain, warn

    table = WholeWordTable()
    for name in names:
        table.add_column(plain(name))
    for row in rows[:_TABLE_ROWS]:
        cells = (
            "" if value is None else f"{value:.6g}" if isinstance(value, float) else value for value in row
        )
        table.add_row(*map(plain, cells))
    out.print(table, crop=False)
    if len(rows) > _TABLE_ROWS:
        warn(f"These are the first {_TABLE_ROWS:,} of {len(rows):,} rows. --format csv prints them all.")
