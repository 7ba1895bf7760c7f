"""Running the SQL models on one partition."""

from pathlib import Path

import duckdb

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.engine.steps import Frames, Inputs, Step
from biaswatch.platform.lake import COMPLETIONS, PLANS, WITHDRAWALS
from biaswatch.platform.reading.prompts import ITEMS, OPTIONS
from biaswatch.platform.reading.readings import CODES, READINGS
from biaswatch.platform.scoring.tables import CLASSIFIERS, SCORES
from biaswatch.platform.sql.models import load_models

SOURCES = (PLANS, COMPLETIONS, WITHDRAWALS, ITEMS, OPTIONS, READINGS, CODES, SCORES, CLASSIFIERS)
MODELS = load_models(Path(__file__).parents[2] / "dbt_like_sql", SOURCES)

# Stored so that they can be checked and previewed. Only marts are offered to queries.
STAGING = tuple(model.table for model in MODELS if model.layer == "staging")

_MARTS = {model.table.name: model.table for model in MODELS if model.table not in STAGING}
ANSWERS = _MARTS["answers"]
AUDITS = _MARTS["audits"]
CELLS = _MARTS["cells"]
OBSERVATIONS = _MARTS["observations"]
OUTCOMES = _MARTS["outcomes"]


def _run_models(inputs: Inputs) -> Frames:
    frames = {}
    # One thread: a partition is small, and sums must come out the same to the last bit on every run.
    with duckdb.connect(config={"threads": 1}) as database:
        database.execute("set timezone = 'UTC'; create schema lake")
        for source in SOURCES:
            database.register("incoming", inputs.read(source).to_arrow())
            database.execute(f'create table lake."{source.name}" as select * from incoming')
        for model in MODELS:
            name = f'lake."{model.table.name}"'
            database.execute(f"create table {name} as {model.sql}")
            frames[model.table] = database.sql(f"select * from {name}").pl()
    return frames


MODELLING = Step(
    "sql",
    tuple(model.table for model in MODELS),
    fingerprint([(model.layer, model.sql) for model in MODELS]),
    _run_models,
    reads=SOURCES,
    library="duckdb",
)
