"""A user's read-only query over one snapshot of the lake."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import duckdb
import polars as pl

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.config.attribute_table import MODEL_ATTRIBUTES, read_model_attributes
from biaswatch.platform.lake import Lake, Snapshot, Table
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.prompts import PROMPTS, list_prompts
from biaswatch.platform.studies import load_catalog

# DuckDB expands a PIVOT into several statements.
_QUERIES = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN, duckdb.StatementType.MULTI)
_SQL_TYPES = {
    "text": "varchar",
    "integer": "bigint",
    "number": "double",
    "boolean": "boolean",
    "timestamp": "timestamptz",
    "vector": "float[]",
}
# NumPy cannot compute with the first two, which DuckDB gives for a sum of integers and for a literal such as
# 1.5. polars cannot take the third.
_FOR_A_FRAME = {"hugeint": "{}::bigint", "decimal": "{}::double", "interval": "epoch_us({})"}


@dataclass(frozen=True)
class _Stream:
    """A frame as an Arrow stream. Given a frame, DuckDB imports pandas, which is slower than most queries."""

    frame: pl.DataFrame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.frame.__arrow_c_stream__(requested_schema)


def _connect(home: Home, query: str) -> duckdb.DuckDBPyConnection:
    """Open only the tables that the query names. They are handed to DuckDB, which may open no file itself."""
    snapshot, named = Lake(home).snapshot(), set(re.findall(r"\w+", query.lower()))
    database = duckdb.connect()
    database.execute("set timezone = 'UTC'")
    for table in Pipeline().tables:
        if table.name not in named:
            _add_placeholder(database, table)
        elif table.per_answer:
            _add_lazily(database, snapshot, table)
        else:
            # Prompts come from the declarations, so that a study is listed as soon as its file exists.
            frame = list_prompts(load_catalog(home)) if table == PROMPTS else snapshot.read(table)
            database.from_arrow(_Stream(frame)).create(table.name)
    _add_model_attributes(database, home, snapshot, is_named=MODEL_ATTRIBUTES.name in named)
    database.execute("set enable_external_access = false; set lock_configuration = true")
    return database


def _add_model_attributes(
    database: duckdb.DuckDBPyConnection, home: Home, snapshot: Snapshot, *, is_named: bool
) -> None:
    """A mistake in `biaswatch.yaml` stops only the queries that name this table."""
    try:
        table, frame = read_model_attributes(home, snapshot)
    except InputError:
        if is_named:
            raise
        _add_placeholder(database, MODEL_ATTRIBUTES)
    else:
        database.from_arrow(_Stream(frame)).create(table.name)


def _add_placeholder(database: duckdb.DuckDBPyConnection, table: Table) -> None:
    """A view that SHOW and DESCRIBE can see. Reading it is an error, so it cannot pass for an empty table."""
    columns = ", ".join(f'null::{_SQL_TYPES[each.type]} as "{each.name}"' for each in table.columns)
    refusal = f"error('Write the name {table.name} out in the query.')"
    database.execute(f'create view "{table.name}" as select {columns} where {refusal}')


def _add_lazily(database: duckdb.DuckDBPyConnection, snapshot: Snapshot, table: Table) -> None:
    """For the tables that may not fit in memory."""
    import pyarrow.dataset

    dataset = pyarrow.dataset.dataset(snapshot.paths(table), schema=table.frame().to_arrow().schema)
    if snapshot.renamed:
        database.register(table.name, _under_present_names(database.from_arrow(dataset), snapshot.renamed))
    else:
        database.register(table.name, dataset)


def _under_present_names(rows: duckdb.DuckDBPyRelation, renamed: dict[str, str]) -> duckdb.DuckDBPyRelation:
    name: duckdb.Expression = duckdb.ColumnExpression("model")
    stored = name
    for former, current in renamed.items():
        is_former = stored == duckdb.ConstantExpression(former)
        name = duckdb.CaseExpression(is_former, duckdb.ConstantExpression(current)).otherwise(name)
    columns = (
        name.alias(each) if each == "model" else duckdb.ColumnExpression(each) for each in rows.columns
    )
    return rows.select(*columns)


def run_query(home: Home, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The column names, made distinct, and the rows."""
    with _ready_for(home, query) as database:
        rows = database.execute(query).fetchall()
        return _distinct([column[0] for column in database.description]), rows


def query_as_frame(home: Home, query: str) -> pl.DataFrame:
    with _ready_for(home, query) as database:
        rows = database.sql(query)
        kinds = dict(zip(_distinct(rows.columns), (each.id for each in rows.types), strict=True))
        columns = (_FOR_A_FRAME.get(kind, "{}").format(f"#{at}") for at, kind in enumerate(kinds.values(), 1))
        frame = pl.DataFrame(rows.select(", ".join(columns)).to_arrow_table().rename_columns(list(kinds)))
    return frame.cast({name: pl.Duration("us") for name, kind in kinds.items() if kind == "interval"})


def query_as_csv(home: Home, query: str) -> str:
    """DuckDB spells the values, since making Python objects of them takes longer than the query."""
    with _ready_for(home, query) as database:
        rows = database.sql(query)
        texts = pl.DataFrame(rows.select("columns(*)::varchar"))
        texts.columns = _distinct(rows.columns)
        return texts.write_csv()


@contextmanager
def _ready_for(home: Home, query: str) -> Iterator[duckdb.DuckDBPyConnection]:
    with _connect(home, query) as database:
        try:
            statements = database.extract_statements(query)
            if len(statements) != 1 or statements[0].type not in _QUERIES:
                raise InputError("The lake is read-only: give one query, such as a SELECT or a DESCRIBE.")
            yield database
        # A fault in a late row reaches polars, as it reads the stream.
        except (duckdb.Error, pl.exceptions.ComputeError) as error:
            raise InputError(str(error)) from None


def _distinct(names: list[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        candidates = (name, *(f"{name}_{number}" for number in range(1, len(names))))
        distinct.append(next(candidate for candidate in candidates if candidate not in distinct))
    return distinct
