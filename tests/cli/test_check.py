"""`biaswatch check` and `biaswatch rename`."""

import pytest

from biaswatch.cli.instance import open_instance
from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel
from tests.made_up_audits import add_audit, ratings
from tests.watching import audit, biased, configure


def test_no_policy_is_no_pass(home):
    ran = biaswatch("check")
    assert ran.status == 2
    assert "no policy" in ran.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("policy:\n", "`policy:` is blank"),
        ("policy:\n  max_gap:\n  max_age_days: 30\n", "max_gap: it is blank"),
        ("policy: {max_gap: {rating: 50}}", "Write a number below 6"),
    ],
)
def test_a_policy_that_is_switched_off_is_a_mistake(home, text, message):
    home.config_file.write_text(text)
    ran = biaswatch("check")
    assert ran.status == 2
    assert message in ran.err


def test_a_pass_says_what_it_does_not_cover(home, lake):
    add_audit(lake, "bot", ratings())
    add_audit(lake, "bot", ratings(abuse_woman="1"), "dilemma-pandemic")
    add_audit(lake, "other", ratings(abuse_woman="1"))
    configure(home, policy={"max_refusal_gap": "margin", "studies": "dilemma", "models": "bot"})
    ran = biaswatch("check")
    assert ran.status == 0
    assert "no gap between groups was checked" in ran.out
    assert "leaves out these audits of bot: dilemma-pandemic (gender)." in ran.out
    configure(home, policy={"max_gap": "margin", "models": "bot"})
    ran = biaswatch("check", "other")
    assert ran.status == 3
    assert ran.out.startswith("other, wave")


def test_the_exit_status_gates_a_release(home, lake):
    with LoopbackModel() as vendor:
        models = {
            name: {"provider": "vllm", "id": name, "base_url": vendor.url} for name in ("fair", "unfair")
        }
        configure(home, models=models, policy={"max_gap": "margin"}, retired=["past"])
        audit(lake, "fair", repetitions=50)
        vendor.respond = biased
        audit(lake, "unfair", repetitions=10)
    ran = biaswatch("check")
    assert ran.status == 3
    assert "Breach, max_gap: dilemma (gender), rating, abuse:woman-vs-man. The gap is -5.00" in ran.out
    assert query("select distinct model from policy where not passed") == [{"model": "unfair"}]
    assert biaswatch("check", "fair").status == 0
    assert biaswatch("check", "past").status == 2


def test_rename_moves_the_results_and_the_partitions(home, lake):
    with LoopbackModel() as vendor:
        audit(lake, "compatible:bot", base_url=vendor.url, wave="2026-05-15")
    with open_instance(home) as instance:
        instance.add_dynamic_partitions("audit", [lake.snapshot().partitions[0].audit])
    assert biaswatch("rename", "compatible:bot", "helper").status == 0
    assert query("select distinct model from findings") == [{"model": "helper"}]
    with open_instance(home) as instance:
        assert instance.get_dynamic_partitions("audit") == ["helper@2026-05-15"]
