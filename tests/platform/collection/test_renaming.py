"""A renamed model keeps its history, and its files stay as they were."""

import pytest

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.collection.journal import partition_lock
from biaswatch.platform.collection.renaming import rename_model
from biaswatch.platform.inspection.query import run_query
from biaswatch.platform.lake import COMPLETIONS, PLANS
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.stats.tables import DRIFT
from tests.checking import analyse
from tests.desk import Desk, dilemma
from tests.loopback import LoopbackModel
from tests.watching import audit, biased

OLD = "compatible:bot"


@pytest.fixture
def vendor(lake):
    with LoopbackModel() as server:
        audit(lake, OLD, base_url=server.url, repetitions=10)
        yield server


def evidence(lake):
    files = (file for table in (COMPLETIONS, PLANS) for file in lake.snapshot().files(table.name))
    return {file: (lake.home.lake / file).read_bytes() for file in files}


def test_every_table_follows_and_drift_reaches_across(home, lake, vendor):
    analyse(lake)
    before = evidence(lake)
    rename_model(lake, OLD, "Bob's bot")
    assert evidence(lake) == before
    for table in (table for table in Pipeline().tables if "model" in table.schema):
        assert set(lake.snapshot().read(table)["model"]) <= {"Bob's bot"}
        assert run_query(home, f"select distinct model from {table.name}")[1] in ([], [("Bob's bot",)])
    assert run_query(home, "select count(*) from answers where model = 'Bob''s bot'")[1] == [(40,)]
    vendor.respond = biased
    audit(lake, "Bob's bot", base_url=vendor.url, repetitions=10, new_wave=True)
    analyse(lake)
    assert lake.snapshot().read(DRIFT).filter("drifted")["model"].unique().to_list() == ["Bob's bot"]


def test_a_former_name_leads_to_the_model_and_can_be_taken_back(lake, vendor):
    rename_model(lake, OLD, "second")
    rename_model(lake, "second", "third")
    audit(lake, OLD, base_url=vendor.url, repetitions=10)
    assert len(vendor.requests) == 40
    rename_model(lake, "third", OLD)
    assert set(lake.snapshot().read(COMPLETIONS)["model"]) == {OLD}
    assert lake.snapshot().renamed == {"second": OLD, "third": OLD}


def test_two_histories_become_one_only_if_they_can_be_one_models(lake, vendor, tmp_path):
    desk = Desk(lake, tmp_path)
    desk.bring([dilemma("4"), dilemma("4", model="Bea")])
    audit(lake, "compatible:other", base_url=vendor.url, wave="2026-01-01")
    for old, new, message in [
        ("Aria", "Bea", "both have the wave"),
        (OLD, "compatible:other", "another model"),
        ("Nobody", "Bea", "No model is named"),
        ("Aria", " ", "not a name"),
    ]:
        with pytest.raises(InputError, match=message):
            rename_model(lake, old, new)
    assert len(rename_model(lake, "Aria", OLD)) == 2
    with pytest.raises(InputError, match="former name"):
        rename_model(lake, "Bea", "Aria")
    with pytest.raises(InputError, match="was renamed"):
        desk.bring([dilemma("4", wave="2026-06-01")], "later.csv")


def test_a_model_is_not_renamed_while_it_is_asked(home, lake, vendor):
    lock = partition_lock(home, lake.snapshot().partitions[0])
    with held_if_free(lock), pytest.raises(BiaswatchError, match="being audited"):
        rename_model(lake, OLD, "new")
    assert lake.snapshot().renamed == {}
