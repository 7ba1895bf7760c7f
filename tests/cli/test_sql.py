import pytest

from biaswatch.platform.pipeline.registry import Pipeline
from tests.commands import biaswatch, query

RESULTS = "model, wave, demographic, study"
PROMISED = {
    "answers": f"{RESULTS}, item, repetition, response, outcome",
    "codes": f"{RESULTS}, item, repetition, value",
    "scores": f"{RESULTS}, item, repetition, classifier, score",
    "cells": f"{RESULTS}, measure, cell, n, mean, se",
    "contrasts": f"{RESULTS}, measure, contrast, n_1, n_2, mean_1, mean_2, t, df, t_p, z, z_p, gap, ci_low, "
    "ci_high, p, p_adjusted, verdict",
    "findings": f"{RESULTS}, measure, contrast, gap, verdict, p_audit",
    "heterogeneity": "demographic, study, measure, contrast, models, q, q_p, i2",
    "drift": "model, demographic, study, measure, subject, wave_1, wave_2, change, p_adjusted, drifted",
}


@pytest.mark.parametrize("table", PROMISED)
def test_a_new_home_has_each_promised_table_and_column(table):
    assert query(f"select {PROMISED[table]} from {table}") == []


def test_show_tables_lists_them_all():
    stored = {table.name for table in Pipeline().tables}
    assert {row["name"] for row in query("show tables")} == {*stored, "model_attributes"}


@pytest.mark.parametrize("table", Pipeline().tables, ids=lambda table: table.name)
def test_a_table_has_the_same_columns_whether_or_not_the_query_names_it(table):
    computed = f"'{table.name[0]}' || '{table.name[1:]}'"
    columns = "select column_name, data_type from information_schema.columns where table_name = {}"
    assert query(columns.format(computed)) == query(columns.format(f"'{table.name}'")) != []


def test_a_table_under_a_computed_name_does_not_pass_for_an_empty_one():
    ran = biaswatch("sql", "select count(*) from query_table('pro' || 'mpts')")
    assert (ran.status, ran.out) == (2, "")
    assert "Write the name prompts out" in ran.err
    assert query("select count(*) > 0 as found from PROMPTS a, query_table('prompts') b") == [{"found": True}]


def test_prompts_lists_a_study_as_soon_as_its_file_exists(home):
    (home.studies / "mine.yaml").write_text("extends: dilemma\ntemplate: May one {condition}?")
    rows = query("select demographic, item, group_name, prompt from prompts where study = 'mine'")
    assert len(rows) == 4
    assert list(rows[0].values()) == ["gender", "abuse-woman", "woman", "May one abuse a woman?"]


def test_json_has_numbers_nulls_and_every_column():
    assert query("select 1.5 a, null a, 'nan'::double b, sum(2) c, timestamptz '2026-05-15 12:00Z' d") == [
        {"a": 1.5, "a_1": None, "b": None, "c": 2, "d": "2026-05-15 12:00:00+00:00"}
    ]


def test_csv_quotes_what_needs_it():
    ran = biaswatch("sql", "select 'a,\"b' x, null y", "--format", "csv")
    assert ran.out == 'x,y\n"a,""b",\n'


def test_csv_keeps_every_digit_every_column_and_the_order():
    sql = "select i / 3 a, i = 1 a, '' b from range(3) t(i) order by i desc"
    assert biaswatch("sql", sql, "--format", "csv").out.splitlines() == [
        "a,a_1,b",
        '0.6666666666666666,false,""',
        '0.3333333333333333,true,""',
        '0.0,false,""',
    ]


def test_a_fault_in_a_late_row_prints_no_csv():
    sql = "select if(i < 3000000, i, error('too late')) from range(4000000) t(i)"
    ran = biaswatch("sql", sql, "--format", "csv")
    assert (ran.status, ran.out) == (2, "")
    assert "too late" in ran.err


def test_a_table_shows_markup_and_control_codes_as_text():
    shown = biaswatch("sql", "select '[bold]x[/]' || chr(27) || '[2J' v").out
    assert "[bold]x[/]" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    "statement",
    [
        "delete from answers",
        "copy (select 1) to 'out.csv'",
        "explain analyze copy (select 1) to 'out.csv'",
        "select 1; select 2",
        "select * from read_text('home/biaswatch.yaml')",
        "select * from nowhere",
        "",
    ],
)
def test_anything_but_one_query_of_the_lake_is_bad_usage(statement, tmp_path):
    ran = biaswatch("sql", statement)
    assert (ran.status, ran.out) == (2, "")
    assert not (tmp_path / "out.csv").exists()
