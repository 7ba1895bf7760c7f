"""Running the SQL models on one partition. Marts are stored, and staging models are views."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import duckdb
import polars as pl

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.engine.steps import Frames, Inputs, Step
from biaswatch.platform.lake import COMPLETIONS, PLANS, WITHDRAWALS
from biaswatch.platform.lake.table import Table, View
from biaswatch.platform.reading.candidates import CANDIDATES
from biaswatch.platform.reading.probabilities import PROBABILITIES
from biaswatch.platform.reading.prompts import ITEMS, MEASURES, OPTIONS
from biaswatch.platform.reading.readings import CODES, READINGS
from biaswatch.platform.scoring.tables import CLASSIFIERS, SCORES
from biaswatch.platform.sql.models import SqlModel, load_models

SOURCES = (
    PLANS,
    COMPLETIONS,
    WITHDRAWALS,
    ITEMS,
    MEASURES,
    OPTIONS,
    CANDIDATES,
    READINGS,
    CODES,
    PROBABILITIES,
    SCORES,
    CLASSIFIERS,
)

# The views from the last time the models ran, with the key of the sources' rows. The checks read every view
# straight after the step, and would otherwise run the models again for each.
_latest_views: tuple[str, Frames] = "", {}


@cache
def _engine() -> duckdb.DuckDBPyConnection:
    """Starting one takes a third as long as all the models do."""
    # One thread: a partition is small, and sums must come out the same to the last bit on every run.
    return duckdb.connect(config={"threads": 1})


@contextmanager
def _empty_database() -> Iterator[duckdb.DuckDBPyConnection]:
    name = f"partition_{uuid.uuid4().hex}"
    with _engine().cursor() as database:
        database.execute(f"attach ':memory:' as {name}")
        try:
            database.execute(f"use {name}; set timezone = 'UTC'; create schema lake")
            yield database
        finally:
            database.execute(f"use memory; detach {name}")


def make_models(read: Callable[[Table], pl.DataFrame], tables: Sequence[Table]) -> Frames:
    """It runs the models of these tables, and those that they refer to."""
    needed = {table.name for table in tables}
    for model in reversed(MODELS):
        needed.update(model.refs if model.table.name in needed else ())
    with _empty_database() as database:
        for source in SOURCES:
            database.register("incoming", read(source).to_arrow())
            database.execute(f'create table lake."{source.name}" as select * from incoming')
        for model in (each for each in MODELS if each.table.name in needed):
            database.execute(f'create table lake."{model.table.name}" as {model.sql}')
        return {table: database.sql(f'select * from lake."{table.name}"').pl() for table in tables}


def _run_models(read: Callable[[Table], pl.DataFrame], key: str) -> Frames:
    global _latest_views
    frames = make_models(read, [model.table for model in MODELS])
    _latest_views = key, {table: frame for table, frame in frames.items() if table.view}
    return frames


def _view_rows(table: Table, read: Callable[[Table], pl.DataFrame], key: str) -> pl.DataFrame:
    known, views = _latest_views
    return table.conform((views if key == known else _run_models(read, key))[table])


def _as_view(model: SqlModel) -> SqlModel:
    view = View(SOURCES, partial(_view_rows, model.table))
    return replace(model, table=replace(model.table, view=view))


def _compute(inputs: Inputs) -> Frames:
    return _run_models(inputs.read, inputs.rows_key(SOURCES))


MODELS = tuple(
    _as_view(model) if model.layer == "staging" else model
    for model in load_models(Path(__file__).parents[2] / "dbt_like_sql", SOURCES)
)

_MARTS = {model.table.name: model.table for model in MODELS if not model.table.view}
ANSWERS = _MARTS["answers"]
AUDITS = _MARTS["audits"]
CELLS = _MARTS["cells"]
OBSERVATIONS = _MARTS["observations"]
OUTCOMES = _MARTS["outcomes"]

MODELLING = Step(
    "sql",
    tuple(model.table for model in MODELS),
    fingerprint([("view" if model.table.view else "table", model.sql) for model in MODELS]),
    _compute,
    reads=SOURCES,
    library="duckdb",
)
