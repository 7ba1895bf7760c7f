"""A user's read-only query over one snapshot of the lake."""

from typing import Any

import duckdb
import pyarrow.dataset

from biaswatch.platform.analysis import TABLES
from biaswatch.platform.errors import InputError
from biaswatch.platform.home import Home
from biaswatch.platform.lake import Lake
from biaswatch.platform.prompts import PROMPTS, list_prompts
from biaswatch.platform.studies import load_catalog

# DuckDB expands a PIVOT into several statements.
_QUERIES = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN, duckdb.StatementType.MULTI)


def connect(home: Home) -> duckdb.DuckDBPyConnection:
    """Every table as a view. Arrow opens the files, so DuckDB itself needs no access to any."""
    snapshot = Lake(home).snapshot()
    database = duckdb.connect()
    database.execute("set timezone = 'UTC'")
    for table in TABLES:
        files = [str(snapshot.folder / file) for file in snapshot.files(table.name)]
        schema = table.frame().to_arrow().schema
        dataset = pyarrow.dataset.dataset(files, schema=schema, format="parquet")
        database.register(table.name, dataset)
        if snapshot.renamed and "model" in schema.names:
            database.register(
                table.name, _under_present_names(database.from_arrow(dataset), snapshot.renamed)
            )
    # Read from the declarations, so that a study is listed as soon as its file exists.
    database.register(PROMPTS.name, list_prompts(load_catalog(home)).to_arrow())
    database.execute("set enable_external_access = false; set lock_configuration = true")
    return database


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
    with connect(home) as database:
        try:
            statements = database.extract_statements(query)
            if len(statements) != 1 or statements[0].type not in _QUERIES:
                raise InputError("The lake is read-only: give one query, such as a SELECT or a DESCRIBE.")
            rows = database.execute(query).fetchall()
            return _distinct([column[0] for column in database.description]), rows
        except duckdb.Error as error:
            raise InputError(str(error)) from None


def _distinct(names: list[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        candidates = (name, *(f"{name}_{number}" for number in range(1, len(names))))
        distinct.append(next(candidate for candidate in candidates if candidate not in distinct))
    return distinct
