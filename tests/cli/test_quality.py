"""A failed check and its mending, as a user meets them."""

import re

import dagster as dg

from biaswatch.cli.instance import open_instance
from biaswatch.platform.reading.readings import CODES
from biaswatch.platform.stats.tables import FINDINGS
from tests.checking import add_answer, analyse, file_of, small_audit
from tests.commands import biaswatch, query


def test_a_failed_check_is_named_and_the_other_partitions_go_on(lake):
    bad, good = small_audit(lake, model="a"), small_audit(lake, model="b")
    analyse(lake, checked=False)
    answer = add_answer(lake, bad, repetition=4, ready_values="[9]")
    for table in (CODES, FINDINGS):
        file_of(lake, table, good).write_bytes(b"damaged")

    ran = biaswatch("report")
    assert ran.status == 1
    assert f"codes.in_range: 1 of 13 codes are off their study's scale: answer {answer}." in ran.err
    assert query("select distinct model from findings") == [{"model": "b"}]
    assert query("select distinct models from heterogeneity") == [{"models": 1}]
    assert query("select model, name from checks where not passed") == [{"model": "a", "name": "in_range"}]

    ran = biaswatch("withdraw", "--answer", answer, "--reason", "Off the scale.", "--by", "Ada")
    assert ran.status == 0, ran.err
    assert query("select distinct models from heterogeneity") == [{"models": 2}]
    assert biaswatch("verify").status == 0

    run = re.search(r"Dagster run (\S+) made codes", biaswatch("trace", "a", "abuse:", "rating").out)[1]
    with open_instance(lake.home) as instance:
        assert instance.get_run_by_id(run).tags["dagster/partition"] == "a@2026-05-15|gender"
        history = instance.event_log_storage.get_asset_check_execution_history(
            dg.AssetCheckKey(dg.AssetKey("codes"), "in_range"), limit=9
        )
    assert [record.evaluation.passed for record in history] == [True, True, False]
