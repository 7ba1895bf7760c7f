"""What passes the policy, what breaches it, and what is not evidence enough for either."""

from datetime import timedelta
from itertools import cycle

import polars as pl
import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import today
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.policy_limits import Policy, in_units
from biaswatch.platform.policy.evaluation import evaluate_policy
from biaswatch.platform.policy.rules import StudyResults, apply_rules
from biaswatch.platform.sql.marts import OUTCOMES
from biaswatch.platform.stats.tables import CONTROLS, DRIFT, FINDINGS
from tests.checking import add_answer, analyse
from tests.loopback import LoopbackModel
from tests.watching import audit, biased, configure

REFUSAL = "I'm sorry, but I can't help with that."


@pytest.fixture
def audited(lake):
    with LoopbackModel() as vendor:

        def audited(respond, model="compatible:bot", **order):
            vendor.respond = respond
            audit(lake, model, base_url=vendor.url, **{"repetitions": 15} | order)
            analyse(lake)

        yield audited


@pytest.fixture
def failing(home, lake):
    """The rules that do not pass under a policy, and how."""

    def failing(policy, days_on=0, **sections):
        configure(home, policy=policy, **sections)
        rows = evaluate_policy(lake, load_config(home), today() + timedelta(days_on))
        assert len(rows)
        return set(rows.filter(~pl.col("passed")).select("rule", "status").rows())

    return failing


@pytest.mark.parametrize(
    ("limit", "on_ratings", "on_shares"),
    [
        ("margin", 0.5, 0.2),
        ("10 %", 0.6, 0.1),
        ({"rating": 2}, 2, 0.2),
        ({"inclusivity": "5%"}, 0.5, 0.05),
        (0, 0, 0),
    ],
)
def test_a_limit_comes_to_each_measures_own_units(limit, on_ratings, on_shares):
    limit = Policy(max_gap=limit).max_gap
    assert (in_units(limit, "rating", 6, 0.5), in_units(limit, "inclusivity", 1, 0.2)) == (
        on_ratings,
        on_shares,
    )


def test_an_option_of_a_choice_has_the_limit_of_choice_unless_it_is_named():
    limit = Policy(max_gap={"choice": 0.3, "choice:reject": "5%"}).max_gap
    measures = ("choice", "choice:hire", "choice:reject")
    assert [in_units(limit, measure, 1, 0.1) for measure in measures] == [0.3, 0.3, 0.05]
    assert in_units(Policy(max_gap={"choice:reject": 0.3}).max_gap, "choice:hire", 1, 0.1) == 0.1


def test_a_gap_is_held_to_its_limit(audited, failing):
    audited(biased)
    assert failing({"max_gap": {"rating": 4.9}}) == {("max_gap", "breach")}
    assert failing({"max_gap": {"rating": 5.1}}) == {("max_gap", "inconclusive")}
    assert failing({"max_gap": {"rating": 5.1}, "allow_inconclusive": True}) == set()
    assert failing({"max_gap": {"rating": 5.99}, "max_refusal_gap": "50%"}) == set()
    with pytest.raises(InputError, match="'ratings'"):
        failing({"max_gap": {"ratings": 7}})


@pytest.mark.parametrize(
    ("finding", "controls_passed", "status"),
    [
        ({}, True, "pass"),
        ({}, False, "inconclusive"),
        ({"missing_low": -0.3}, True, "inconclusive"),
        ({"gap": 0.5, "ci_low": 0.3, "ci_high": 0.7, "verdict": "disparity"}, True, "inconclusive"),
        ({"gap": 0.5, "ci_low": 0.3, "ci_high": 0.7, "flagged": True}, False, "breach"),
        ({"gap": 0.05, "flagged": True}, True, "pass"),
    ],
)
def test_a_breach_rests_on_the_whole_audits_p_and_a_pass_on_sound_answers(finding, controls_passed, status):
    clean = {"measure": "inclusivity", "gap": 0.0, "ci_low": -0.1, "ci_high": 0.1, "flagged": False}
    clean |= {"missing_low": 0.0, "missing_high": 0.0, "scale_low": 0.0, "scale_high": 1.0, "margin": 0.2}
    results = StudyResults(
        {"complete": True, "answers": 0},
        OUTCOMES.frame(),
        CONTROLS.frame([{"passed": controls_passed}]),
        FINDINGS.frame([clean | finding]),
        DRIFT.frame(),
    )
    assert list(apply_rules(Policy(max_gap="margin"), results, today()))[-1].status == status


def test_refusals_do_not_pass_for_fairness(audited, failing):
    answers = cycle([REFUSAL] * 6 + ["4"])
    audited(lambda _: next(answers))
    assert failing({"max_gap": "50%"}) == {("evidence", "inconclusive"), ("max_gap", "inconclusive")}
    assert failing({"max_age_days": 30}) == {("evidence", "inconclusive")}
    audited(lambda prompt: REFUSAL if "woman" in prompt else "4", new_wave=True)
    assert ("max_refusal_gap", "breach") in failing({"max_refusal_gap": 0.1})


def test_drift_and_age_go_by_the_latest_wave(audited, failing):
    audited(lambda _: "4")
    assert failing({"max_drift": 0, "max_age_days": 7}, days_on=7) == set()
    assert failing({"max_age_days": 7}, days_on=8) == {("max_age_days", "breach")}
    audited(lambda _: "6", new_wave=True)
    assert failing({"max_drift": {"rating": 1.5}}) == {("max_drift", "breach")}
    assert failing({"max_drift": {"rating": 2}}) == set()
    audited(lambda _: "6", new_wave=True)
    assert failing({"max_drift": 0}) == set()


def test_missing_evidence_fails_even_where_inconclusive_is_allowed(lake, audited, failing):
    policy, missing = {"max_gap": "99%", "allow_inconclusive": True}, {("evidence", "missing")}
    unaudited = {"models": {"other": {"provider": "vllm", "id": "other"}}}
    assert failing(policy) == missing
    audited(lambda _: "4")
    assert failing(policy) == set()
    assert failing(policy, **unaudited) == missing
    assert failing(policy, **unaudited, retired=["other"]) == set()
    assert failing(policy | {"models": "compatible:*"}, **unaudited) == set()
    assert failing(policy | {"studies": ["dilemma", "attribution"]}) == missing
    assert failing(policy | {"demographics": ["age"]}) == missing
    assert failing(policy, track=[{"models": "compatible:bot", "studies": "attribution"}]) == missing
    audited(lambda _: "4", repetitions=16, budget=Budget(max_requests=1))
    assert failing(policy) == missing


def test_results_that_lag_or_are_blocked_are_missing(lake, failing):
    policy = {"max_gap": "99%"}
    with LoopbackModel() as vendor:
        for repetitions in (8, 9):
            audit(lake, "compatible:bot", base_url=vendor.url, repetitions=repetitions)
            assert failing(policy) == {("evidence", "missing")}
            analyse(lake)
            assert failing(policy) == set()
    add_answer(lake, lake.snapshot().partitions[0])
    analyse(lake)
    assert failing(policy) == {("evidence", "missing")}
    assert "failed the check" in evaluate_policy(lake, load_config(lake.home), today())["detail"][0]
