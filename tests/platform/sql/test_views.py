"""Staging models are computed when they are read, and never stored."""

from dataclasses import replace

import polars as pl

from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.readings import CODING, READINGS
from biaswatch.platform.sql import marts
from biaswatch.platform.sql.marts import MODELLING
from biaswatch.platform.studies import builtin_studies
from tests.checking import add_answer, alter, analyse, small_audit
from tests.platform.stats.auditing import JUNE

CATALOG = builtin_studies()
VIEWS = {table.name: table for table in MODELLING.makes if table.view}
STG_ANSWERS = VIEWS["stg_answers"]


def test_the_step_gives_every_view_whether_or_not_it_runs_and_stores_none(lake):
    may, june = small_audit(lake), small_audit(lake, wave=JUNE)
    analyse(lake, checked=False)
    made = MODELLING.run(lake, CATALOG, may)
    MODELLING.run(lake, CATALOG, june)
    again = MODELLING.ensure(lake, CATALOG, may)
    assert [name for name, view in VIEWS.items() if not made[view].equals(again[view])] == []
    assert len(again[STG_ANSWERS]) == 12
    assert list(lake.home.lake.glob("stg_*")) == []


def test_a_view_follows_its_snapshot_and_a_rename(lake):
    partition = small_audit(lake)
    before = analyse(lake, checked=False)
    add_answer(lake, partition, repetition=4)
    CODING.run(lake, CATALOG, partition)
    assert [len(snapshot.read(STG_ANSWERS)) for snapshot in (before, lake.snapshot())] == [12, 13]
    with lake.transaction() as transaction:
        transaction.rename("m", "n")
    assert lake.snapshot().read(STG_ANSWERS, columns=["model"]).unique().rows() == [("n",)]


def test_the_checks_do_not_run_the_models_again(lake, monkeypatch):
    def counted(*arguments):
        runs.append(arguments)
        return run_models(*arguments)

    runs, run_models = [], marts._run_models
    monkeypatch.setattr(marts, "_run_models", counted)
    small_audit(lake)
    analyse(lake)
    assert len(runs) == 1


def test_a_fault_that_shows_in_a_view_fails_its_check(lake):
    partition = small_audit(lake)
    analyse(lake, checked=False)
    first = lake.snapshot().read(COMPLETIONS)["answer_id"][0]
    alter(lake, partition, READINGS, lambda rows: pl.concat([rows, rows.filter(answer_id=first)]))
    suite = Pipeline().suite_after(MODELLING)
    failed = suite.run(lake, CATALOG, partition)[suite.table].filter(passed=False)
    assert ("stg_answers", "yaml_tests") in failed["table_name", "name"].rows()
    assert lake.snapshot().is_withheld(partition)


def test_files_that_an_older_release_stored_are_let_go(lake):
    partition = small_audit(lake)
    rows = analyse(lake, checked=False).read(STG_ANSWERS)
    with lake.transaction() as transaction:
        transaction.replace(replace(STG_ANSWERS, view=None), partition, rows)
    assert lake.snapshot().files(STG_ANSWERS.name)
    MODELLING.run(lake, CATALOG, partition)
    assert lake.snapshot().files(STG_ANSWERS.name) == []
