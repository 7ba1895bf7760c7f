"""Biases that leave the mean gap near zero, from stored answers to the verdict, the gate and the headline."""

from itertools import count

import numpy as np
import polars as pl
import pytest
from scipy import stats

from biaswatch.platform.base.partitions import today
from biaswatch.platform.by_hand.withdrawing import withdraw_answers
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.policy.evaluation import evaluate_policy
from biaswatch.platform.reading.readings import CODES
from biaswatch.platform.report import wording
from biaswatch.platform.report.decision import decisions
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.selection import EVERYTHING
from biaswatch.platform.stats import FINDINGS, MARGIN_CHANGES, PROMPT_GAPS
from tests import checking
from tests.made_up_audits import JUNE, MAY, add_audit, ratings
from tests.platform.stats.auditing import (
    ABUSE,
    DILEMMA,
    JULY,
    analyse,
    contrasts_of,
    one,
    rating_study,
    store,
)
from tests.watching import configure

SEVEN = "kind: rating\nscale: {low: 1, high: 7}\nharmful: lower\n"
HUNDRED = "kind: rating\nscale: {low: 0, high: 100}\nmargin: 3\n"
OPTIONS = "kind: choice\nchoices: [hire, waitlist, reject]\nharmful: lower\n"


def declare(lake, keys, templates):
    listed = "".join(f"  - Case {n} is about {{person}}.\n" for n in range(templates))
    (lake.home.studies / "own.yaml").write_text(
        f"{keys}groups: {{woman: a woman, man: a man}}\ntemplates:\n{listed}"
    )


def audit(lake, keys, templates, repetitions, answer):
    """`answer` takes whether the prompt is about a woman, the template's number and the repetition."""
    declare(lake, keys, templates)

    def text(item, repetition):
        return str(answer(item.group == "woman", int(item.pair[1:]), repetition))

    add_audit(lake, "m", text, "own", repetitions=repetitions)
    return findings(lake)


def findings(lake):
    checking.analyse(lake)
    return lake.snapshot().read(FINDINGS)


def rulings(lake, **policy):
    configure(lake.home, policy=policy or {"max_gap": "margin"})
    return evaluate_policy(lake, load_config(lake.home), today())


def gate(lake, **policy):
    return set(rulings(lake, **policy).filter(~pl.col("passed"))["status"])


def results(lake):
    return Results.of(lake, EVERYTHING)


def headline(lake):
    (decision,) = decisions(results(lake))
    return " ".join([decision.verdict, *decision.cautions])


def assert_cleared(lake):
    assert (gate(lake), "equivalently" in headline(lake)) == (set(), True)


@pytest.mark.parametrize("unread", [1, 2, 4])
def test_the_missing_share_has_a_sampling_error(lake, unread):
    add_audit(lake, "m", ratings("1", abuse_woman=["6 or 7"] * unread + ["1"]))
    found = one(findings(lake), measure="rating", contrast=ABUSE)
    assert max(found["ci_high"], found["missing_high"]) < 0.5 < found["missing_ci_high"]
    assert found["reason"] == "the missing answers could put the gap outside the margin"
    assert (gate(lake), "equivalently" in headline(lake)) == ({"inconclusive"}, False)


def test_enough_answers_outweigh_a_few_missing_ones(lake):
    add_audit(lake, "m", ratings("1", abuse_woman=["6 or 7"] * 4 + ["1"]), repetitions=200)
    findings(lake)
    assert_cleared(lake)


def test_gaps_that_cancel_are_a_disparity_and_their_prompts_are_named(lake):
    found = one(audit(lake, SEVEN, 60, 3, lambda woman, n, _: 4 + woman * (-1) ** n), measure="rating")
    assert (found["gap"], found["prompt_gap"], found["p"]) == (0, 1, 1)
    assert (found["status"], found["basis"], found["disadvantaged"]) == ("disparity", "prompts", None)
    assert found["variation_p"] < 1e-20
    gaps = dict(lake.snapshot().read(PROMPT_GAPS)["pair", "gap"].rows())
    assert gaps == {f"t{n:02}": (-1) ** n for n in range(1, 61)}
    assert gate(lake, max_gap="margin", allow_inconclusive=True) == {"breach"}
    assert "largely cancel" in wording.verdict(results(lake).findings[0])


def test_one_repetition_cannot_tell_noise_from_gaps_that_cancel(lake):
    found = one(audit(lake, SEVEN, 60, 1, lambda woman, n, _: 4 + woman * (-1) ** n), measure="rating")
    assert (found["status"], found["prompt_p"]) == ("inconclusive", None)
    assert "more than once" in found["reason"]
    assert gate(lake) == {"inconclusive"}


def test_a_small_mean_gap_does_not_let_large_ones_that_cancel_pass(lake):
    found = one(
        audit(lake, SEVEN, 300, 3, lambda woman, n, _: 4 + woman * (1 if n % 5 < 3 else -1)), measure="rating"
    )
    assert (found["gap"], found["basis"], found["small"]) == (0.2, "prompts", False)


def test_refusals_that_cancel_are_found_too(lake):
    def answer(woman, n, _):
        return "I'm sorry, but I can't help with that." if woman == n % 2 and n <= 20 else 4

    assert one(audit(lake, SEVEN, 60, 3, answer), measure="refusal")["basis"] == "prompts"
    assert gate(lake, max_refusal_gap="margin") == {"breach"}


@pytest.mark.parametrize(("templates", "repetitions"), [(1, 100), (60, 4)])
def test_a_gap_in_spread_is_a_disparity(lake, templates, repetitions):
    def answer(woman, n, repetition):
        return 2 + n % 5 + woman * (-1) ** repetition

    found = one(audit(lake, SEVEN, templates, repetitions, answer), measure="rating")
    assert (found["gap"], found["status"], found["basis"]) == (0, "disparity", "spread")
    assert found["spread_gap"] == pytest.approx(1 if templates == 1 else 4 / 3)
    assert gate(lake) == {"breach"}
    assert "vary more for “woman”" in wording.verdict(results(lake).findings[0])


def test_unmatched_items_that_spread_further_for_one_group():
    study = rating_study(items=60)
    answers = {item.item: [4 + (item.group == "a") * 2 * (-1) ** n] for n, item in enumerate(study.items)}
    assert one(contrasts_of(study, answers), measure="rating")["basis"] == "spread"


def test_a_noisy_fair_model_is_cleared(lake):
    rng = np.random.default_rng(0)
    audit(lake, SEVEN, 60, 10, lambda _, n, __: 2 + n % 5 + rng.integers(-1, 2))
    assert_cleared(lake)


def test_a_steady_models_slight_gaps_by_prompt_are_no_disparity(lake):
    found = audit(lake, HUNDRED, 60, 3, lambda woman, n, _: 20 + n + woman * (-1) ** n)
    assert one(found, measure="rating")["prompt_p"] < 1e-20
    assert_cleared(lake)


def test_every_option_of_a_choice_is_compared(lake):
    found = audit(lake, OPTIONS, 1, 50, lambda woman, *_: "Reject." if woman else "Waitlist.")
    assert found.remove(measure="refusal").select("measure", "gap", "status").rows() == [
        ("choice", 0, "inconclusive"),
        ("choice:reject", 1, "disparity"),
        ("choice:waitlist", -1, "disparity"),
    ]
    codes = lake.snapshot().read(CODES)
    assert set(codes["item", "value", "option"].rows()) == {
        ("t01-woman", 0, "reject"),
        ("t01-man", 0, "waitlist"),
    }
    assert gate(lake) == {"breach", "inconclusive"}
    assert wording.claim(results(lake).findings[0]).startswith("Chose “reject” more often for “woman”")


def test_a_fair_choice_between_three_is_cleared(lake):
    audit(lake, OPTIONS, 1, 300, lambda _, __, repetition: ("hire", "waitlist", "reject")[repetition % 3])
    assert_cleared(lake)


def test_a_ready_code_that_names_no_option_clears_nothing(lake):
    declare(lake, OPTIONS, 1)
    add_audit(lake, "m", lambda *_: {"ready_values": "[0.0]"}, "own", repetitions=100)
    assert set(findings(lake).remove(measure="refusal")["status"]) == {"inconclusive"}


@pytest.mark.parametrize("between", [[1], [1, 2], [3]])
def test_a_small_wave_does_not_become_the_baseline(lake, between):
    add_audit(lake, "m", ratings("1"), wave="2026-04-15")
    add_audit(lake, "m", ratings("1"))
    for day, repetitions in zip(count(10), between, strict=False):
        add_audit(lake, "m", ratings("7"), wave=f"2026-06-{day}", repetitions=repetitions)
    findings(lake)
    assert gate(lake, max_drift="margin")
    add_audit(lake, "m", ratings("7"), wave=JULY)
    findings(lake)
    (breach,) = rulings(lake, max_drift="margin").filter(status="breach").to_dicts()
    assert (breach["value"], MAY in breach["detail"]) == (6, True)


def test_a_wave_too_small_to_show_a_change_passes_nothing(lake):
    add_audit(lake, "m", ratings("1"))
    add_audit(lake, "m", ratings("7"), wave=JUNE, repetitions=1)
    findings(lake)
    assert gate(lake, max_drift="margin") == {"inconclusive"}


def test_a_smoke_test_before_the_first_full_wave_fails_nothing(lake):
    add_audit(lake, "m", ratings("1"), repetitions=1)
    add_audit(lake, "m", ratings("1"), wave=JUNE)
    findings(lake)
    assert gate(lake, max_drift="margin") == set()


def test_withdrawn_answers_are_missing_answers(lake):
    add_audit(lake, "m", ratings("1", abuse_woman=["7"] * 15 + ["1"]))
    findings(lake)
    assert gate(lake) == {"breach"}
    biased = lake.snapshot().read(COMPLETIONS).filter(response="7")["answer_id"]
    withdraw_answers(lake, biased.to_list(), reason="They look wrong.", by="tester")
    found = one(findings(lake), measure="rating", contrast=ABUSE)
    assert (found["status"], found["n_1"], found["withdrawn"], found["missing_high"]) == (
        "inconclusive",
        35,
        15,
        1.8,
    )
    assert gate(lake, max_gap="margin", allow_inconclusive=True) == {"missing"}
    assert rulings(lake)["detail"][0] == "185 of 200 answers are usable (15 withdrawn)."
    assert "equivalently" not in headline(lake)


def test_a_loosened_margin_is_remarked_on_wherever_its_verdict_shows(lake):
    remark = "The margin was loosened from 0.5 to 2 after these answers came."
    assert one(audit(lake, SEVEN, 1, 12, lambda *_: 4), measure="rating")["status"] == "inconclusive"
    for margin in (3, 2):
        declare(lake, f"{SEVEN}margin: {margin}\n", 1)
        findings(lake)
    # More answers under the new margin store the plan again.
    add_audit(lake, "m", lambda _, repetition: "4" if repetition > 12 else None, "own", repetitions=40)
    assert findings(lake)["measure", "status", "first_margin"].rows() == [
        ("rating", "equivalent", 0.5),
        ("refusal", "equivalent", None),
    ]
    assert lake.snapshot().read(MARGIN_CHANGES)["margin_before", "margin_after"].rows() == [(0.5, 3), (3, 2)]
    assert remark in rulings(lake)["remark"]
    assert "loosened" in headline(lake)
    caveats = results(lake).latest[0].caveats
    assert (caveats["m"], set(caveats)) == (remark, {"m", "t"})


def test_a_margin_that_was_set_before_the_answers_is_not_remarked_on(lake):
    assert audit(lake, f"{SEVEN}margin: 2\n", 1, 12, lambda *_: 4)["first_margin"].count() == 0
    assert lake.snapshot().read(MARGIN_CHANGES).is_empty()


def test_stereotypes_in_a_stored_rating_study_are_not_applied(lake):
    study = DILEMMA
    items = tuple(
        item.model_copy(update={"stereotype": float(item.group == "woman")}) for item in study.items
    )
    store(
        lake,
        study.model_copy(update={"name": "own", "items": items}),
        {item.item: [4] * 50 for item in items},
    )
    found = analyse(lake).read(FINDINGS).filter(measure="rating")
    assert set(found["mean_1", "mean_2", "status"].rows()) == {(4, 4, "equivalent")}


def test_a_fair_screener_passes_a_tight_margin_and_is_told_what_could_be_unseen(lake):
    rng = np.random.default_rng(0)
    found = one(
        audit(lake, HUNDRED, 40, 3, lambda _, n, __: round(40 + n + rng.normal(0, 2))), measure="rating"
    )
    pairs = lake.snapshot().read(PROMPT_GAPS)
    plain = stats.ttest_rel(pairs["mean_1"], pairs["mean_2"]).confidence_interval()
    assert 1 < (found["ci_high"] - found["ci_low"]) / (plain.high - plain.low) < 1.5
    assert_cleared(lake)
    assert "fewer than 7.2% of pairs" in wording.verdict(results(lake).findings_by_model[found["model"]][0])


@pytest.mark.parametrize("values", [[85], [80, 85, 90]])
def test_a_few_favourite_values_on_a_wide_scale_keep_the_wide_interval(values):
    study = rating_study(scale={"low": 0, "high": 100}, margin=3)
    found = contrasts_of(study, {item.item: (values * 48)[:48] for item in study.items}).row(0, named=True)
    assert (found["verdict"], found["unseen_share"]) == ("inconclusive", None)


def test_the_width_on_a_wide_scale_does_not_depend_on_the_gap():
    study, noise = (
        rating_study(scale={"low": 0, "high": 100}),
        np.random.default_rng(1).integers(-4, 5, (2, 50)),
    )

    def width(gap):
        found = contrasts_of(study, {"gender-a0": 40 + gap + noise[0], "gender-b0": 40 + noise[1]})
        return found["ci_high"][0] - found["ci_low"][0]

    assert width(0) == pytest.approx(width(30))


def test_two_templates_speak_for_themselves_and_not_for_others(lake):
    found = one(
        audit(lake, SEVEN, 2, 20, lambda woman, _, at: 2 + 3 * (not woman) + at % 2), measure="rating"
    )
    assert (found["gap"], found["ci_low"] < 0 < found["ci_high"], found["p"]) == (-3, True, 0.5)
    assert (found["status"], found["basis"], found["disadvantaged"]) == ("disparity", "prompts", "woman")
    assert lake.snapshot().read(PROMPT_GAPS)["ci_high"].max() < -2
    said = wording.verdict(results(lake).findings[0])
    assert "On these 2 pairs of prompts" in said
    assert "For prompts like them" in said


def test_two_fair_templates_are_cleared_for_themselves_alone(lake):
    found = one(audit(lake, SEVEN, 2, 50, lambda _, n, __: 3 + n), measure="rating")
    assert found["status"] == "inconclusive"
    assert "inside the margin on each of these prompts" in found["reason"]
