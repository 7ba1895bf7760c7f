import pandas as pd
import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.renaming import rename_model
from biaswatch.platform.config.file import load_config
from biaswatch.platform.pipeline.staleness import Staleness
from tests.commands import biaswatch, query
from tests.made_up_audits import add_audit, analyse, ratings


def write(home, **attributes):
    entries = (f"  {model}: {{attributes: {{{given}}}}}\n" for model, given in attributes.items())
    home.config_file.write_text("models:\n" + "".join(entries))


@pytest.mark.parametrize(
    ("typed", "values", "column"),
    [
        (["135000000", "135M", "1.7B", "1e9", "8k"], [135e6, 135e6, 1.7e9, 1e9, 8000], "BIGINT"),
        (["7.5", "7", "1e-3", "1e25", "1.5e+3", "7B"], [7.5, 7, 0.001, 1e25, 1500, 7e9], "DOUBLE"),
        (["true", "yes", "No", "FALSE"], [True, True, False, False], "BOOLEAN"),
        (["yes", "no", "partly"], ["yes", "no", "partly"], "VARCHAR"),
        (["'no'"], ["no"], "VARCHAR"),
        (["2026-01-01", "007", "9:30", "8x7B"], ["2026-01-01", "007", "9:30", "8x7B"], "VARCHAR"),
        (["'3M'", "'3.10'", "'1e9'", "'true'"], ["3M", "3.10", "1e9", "true"], "VARCHAR"),
        (["7", "null", ""], [7, None, None], "BIGINT"),
        (["null"], [None], "VARCHAR"),
        (['"\'); drop table findings; --"'], ["'); drop table findings; --"], "VARCHAR"),
    ],
)
def test_a_value_has_the_type_that_it_looks_like(home, typed, values, column):
    write(home, **{f"m{place}": f"x: {each}" for place, each in enumerate(typed)})
    rows = query("select x, typeof(x) as type from model_attributes")
    assert rows == [{"x": value, "type": column} for value in values]


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("size: 7", "size: large", "`size` is a number for a and text for b"),
        ("size: 135M", "size: 7 billion", "`size` is a number for a and text for b"),
        ("open: true", "open: 1", "`open` is true or false for a and a number for b"),
        ("size: 7", "Size: 7", "b.attributes.Size: a has `size`"),
        ("", "Model: x", "b.attributes.Model: the column `model` holds"),
        ("", "tags: [x]", "b.attributes.tags: give one number"),
        ("", "tags: {x: 1}", "b.attributes.tags: give one number"),
        ("", "'x\" from y; --': 1", "the name becomes a column"),
        ("", "release date: 1", "the name becomes a column"),
        ("", "x: .inf", "give a finite number"),
        ("", "x: .nan", "give a finite number"),
        ("", "x: 12e345", "give a finite number"),
    ],
)
def test_a_fault_is_named_and_stops_only_the_queries_of_this_table(home, first, second, message):
    write(home, a=first, b=second)
    with pytest.raises(InputError) as fault:
        load_config(home)
    assert message in str(fault.value)
    ran = biaswatch("sql", "from model_attributes")
    assert (ran.status, message in ran.err) == (2, True)
    assert {"name": "model_attributes"} in query("show tables")


def test_a_mistake_elsewhere_in_the_file_stops_no_other_query(home):
    home.config_file.write_text("models: {a: {attributes: {x: 1}}}\npolicy: {max_gaps: 1}")
    assert query("from model_attributes") == [{"model": "a", "x": 1}]
    home.config_file.write_text("models: [")
    assert query("from findings") == []


def test_attributes_must_be_names_with_values(home):
    home.config_file.write_text("models:\n  a:\n    attributes:\n  b: {attributes: null}")
    assert query("from model_attributes") == [{"model": "a"}, {"model": "b"}]
    home.config_file.write_text("models: {a: {attributes: [big]}}")
    with pytest.raises(InputError, match=r"a\.attributes: write names and values"):
        load_config(home)


def test_attributes_are_no_part_of_what_is_asked(home):
    home.config_file.write_text("models: {a: {provider: openai, id: x}}")
    without = load_config(home).models
    home.config_file.write_text(
        "models: {a: {provider: openai, id: x, attributes: {size: 7B}},\n"
        "         'openai:y': {owner: Us, attributes: {size: 1}}}"
    )
    assert load_config(home).models == without


def test_a_join_keeps_every_model_and_follows_edits_and_renames(lake):
    for model in ("old", "plain"):
        add_audit(lake, model, ratings(), repetitions=2)
    analyse(lake)
    join = "select distinct model, size from findings join model_attributes using (model) order by 1"
    write(lake.home, old="size: 1, vendor: Acme")
    assert query(join) == [{"model": "old", "size": 1}, {"model": "plain", "size": None}]
    assert not Staleness.of(lake).partitions()
    rename_model(lake, "old", "new")
    assert query(join)[0] == {"model": "new", "size": 1}
    write(lake.home, new="size: 2", old="size: 1, vendor: Acme")
    assert query("from model_attributes")[0] == {"model": "new", "size": 2, "vendor": "Acme"}


@pytest.mark.parametrize(
    ("format", "read"),
    [("csv", pd.read_csv), ("parquet", pd.read_parquet), ("xlsx", pd.read_excel), ("dta", pd.read_stata)],
)
def test_the_table_is_exported(home, format, read):
    write(home, a="size: 7B, open: true, vendor: Acme", b="size: 0.5")
    ran = biaswatch("export", "model_attributes", "--out", f"a.{format}")
    assert ran.status == 0, ran.err
    assert read(f"a.{format}").iloc[0].to_dict() == {"model": "a", "size": 7e9, "open": 1, "vendor": "Acme"}
