"""What the UI shows of a table, and of a fault."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import dagster as dg
import polars as pl

from biaswatch.platform.errors import BiaswatchError
from biaswatch.platform.lake import Table


def asset_key(table: str) -> dg.AssetKey:
    return dg.AssetKey(table.split("/"))


def table_spec(
    table: Table, deps: Iterable[str] = (), metadata: Mapping[str, Any] | None = None, **details: Any
) -> dg.AssetSpec:
    """The asset of a table, which has the table's name."""
    columns = [dg.TableColumn(column.name, column.type, column.description) for column in table.columns]
    return dg.AssetSpec(
        asset_key(table.name),
        deps=[asset_key(name) for name in deps],
        description=table.description,
        metadata={"dagster/column_schema": dg.TableSchema(columns), **(metadata or {})},
        **details,
    )


def materialized(table: Table, frame: pl.DataFrame, **metadata: Any) -> dg.MaterializeResult[None]:
    return dg.MaterializeResult(
        asset_key=asset_key(table.name), metadata={"dagster/row_count": len(frame), **metadata}
    )


@contextmanager
def plain_failures() -> Iterator[None]:
    """Turn a fault that the user can mend into a failure that carries only its message."""
    try:
        yield
    except BiaswatchError as error:
        raise dg.Failure(str(error), {"exit_status": error.exit_status}, allow_retries=False) from None
