"""What the UI shows of a table, and of a fault."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import dagster as dg
import polars as pl

from biaswatch.assets.previews import preview
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Snapshot, Table

# The assets that span audits.
RESULTS_GROUP = "results"


def asset_key(table: str) -> dg.AssetKey:
    return dg.AssetKey(table.split("/"))


def is_asset(table: Table) -> bool:
    """False for a classifier's status, which is part of the asset of its scores."""
    return not table.name.startswith("classifiers/")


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


def data_version(snapshot: Snapshot, table: Table, partition: Partition | None = None) -> str:
    """Files are named by their bytes, so making the same rows again leaves nothing stale."""
    if table.view and partition:
        return snapshot.with_withheld().rows_key(table.view.sources, partition)
    return fingerprint(snapshot.with_withheld().files(table.name, [partition] if partition else None))


def rows_metadata(table: Table, frame: pl.DataFrame) -> dict[str, Any]:
    return {"dagster/row_count": len(frame), **preview(table, frame)}


def materialized(
    table: Table, frame: pl.DataFrame, version: str | None = None, /, **metadata: Any
) -> dg.MaterializeResult[None]:
    return dg.MaterializeResult(
        asset_key=asset_key(table.name),
        metadata=metadata | rows_metadata(table, frame),
        data_version=dg.DataVersion(version) if version else None,
    )


@contextmanager
def plain_failures() -> Iterator[None]:
    """Turn a fault that the user can mend into a failure that carries only its message."""
    try:
        yield
    except BiaswatchError as error:
        metadata = {"error": type(error).__name__}
        raise dg.Failure(str(error), metadata, allow_retries=False) from None
