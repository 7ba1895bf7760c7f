import numpy as np
import polars as pl
import pytest

from benchmarks.simulation.paper_models import only_verdicts
from benchmarks.simulation.rounds import Answers, until_decided
from biaswatch.platform.config.policy_limits import Policy
from biaswatch.platform.stats import remarks
from biaswatch.platform.stats.clearance import why_not_within
from biaswatch.platform.stats.sequential.decisions import decide
from tests.platform.stats.auditing import (
    ABUSE,
    ATTRIBUTION,
    DILEMMA,
    attribution,
    dilemma,
    observations_of,
    one,
    rating_study,
)
from tests.platform.stats.sequential.rounds import LOOKS, ask, by_item, decided, findings, up_to

STEADY = [4] * 400
NOISY = [2, 6] * 200
FEW = (2, 5, 10)
CHOICE = {"kind": "choice", "scale": None, "choices": ["yes", "no"], "harmful": "lower"}


def of_dilemma(woman, man):
    return observations_of(DILEMMA, dilemma(woman, man, STEADY))


def abuse(frame):
    return one(frame, measure="rating", contrast=ABUSE)


def test_each_comparison_stops_at_its_own_look():
    asked, found = decided(DILEMMA, LOOKS, of_dilemma(NOISY, NOISY))
    assert asked == {"abuse-woman": 400, "abuse-man": 400, "torture-woman": 100, "torture-man": 100}
    assert set(found["status", "stopped"].rows()) == {("equivalent", "verdict")}
    torture = one(found, measure="rating", contrast="torture:woman-vs-man")
    assert [torture[name] for name in ("look", "looks", "repetitions", "n_1")] == [3, 5, 100, 100]
    assert torture["level"] == pytest.approx(0.05 * (1 / 16 - 1 / 64))
    assert remarks.where_it_stopped(torture) == "It stopped at look 3 of 5, with 100 repetitions."
    assert "stopped at 100 to 400 repetitions" in remarks.about_the_looks(found.to_dicts())[0]


def test_a_planted_gap_is_found_early():
    asked, found = decided(DILEMMA, LOOKS, of_dilemma([5, 7] * 200, [3, 5] * 200))
    row = abuse(found)
    assert (row["status"], row["disadvantaged"], max(asked.values())) == ("disparity", "woman", 100)
    assert row["ci_low"] < row["gap"] == 2 < row["ci_high"]


def test_what_a_fixed_design_would_flag_is_not_enough_at_an_early_look():
    observations = of_dilemma([3, 6] * 25, [2, 5] * 25)
    fixed, early = (abuse(findings(DILEMMA, looks, observations)) for looks in (None, LOOKS))
    assert (fixed["status"], fixed["look"], fixed["stopped"]) == ("disparity", None, None)
    assert (early["status"], early["stopped"]) == ("inconclusive", None)
    assert early["p"] == pytest.approx(fixed["p"] * 0.05 / early["level"])
    assert early["ci_low"] < fixed["ci_low"]
    assert "Run the audit again" in remarks.where_it_stopped(early)


def test_a_disparity_goes_on_until_it_survives_the_whole_audit():
    observations = of_dilemma([3, 6] * 200, [2, 5] * 200)
    alone, among_many = (ask(DILEMMA, LOOKS, observations, family=size) for size in (4, 4000))
    assert (alone["abuse-woman"], among_many["abuse-woman"]) == (100, 200)


def test_a_disparity_is_not_called_small_early_while_it_could_be_large():
    woman = [4] * 11 + [5] * 9
    asked, found = decided(DILEMMA, LOOKS, of_dilemma(woman * 20, STEADY))
    assert abuse(findings(DILEMMA, LOOKS, of_dilemma(woman * 5, STEADY)))["status"] == "small disparity"
    assert (asked["abuse-woman"], abuse(found)["status"]) == (400, "small disparity")


@pytest.mark.parametrize("cut", [(7, 0), (25, 24), (60, 99), (100, 199)])
def test_a_round_that_breaks_off_changes_nothing_in_the_end(cut):
    rng = np.random.default_rng(3)
    observations = of_dilemma(rng.integers(2, 6, 400), rng.integers(2, 6, 400))
    whole = ask(DILEMMA, LOOKS, observations)
    broken = dict.fromkeys(whole, cut[0]) | {"abuse-man": cut[1]}
    assert ask(DILEMMA, LOOKS, observations, broken) == whole


def test_half_a_round_is_not_a_look():
    half, whole = (findings(DILEMMA, LOOKS, of_dilemma([7] * size, [1] * 50)) for size in (99, 50))
    assert half.equals(whole)


def test_a_missing_repetition_holds_its_look_back():
    observations = of_dilemma(STEADY, STEADY).remove(item="abuse-man", repetition=70)
    assert abuse(findings(DILEMMA, LOOKS, observations))["repetitions"] == 50
    assert decide(DILEMMA, LOOKS, observations).needed == {"abuse-woman": 100, "abuse-man": 100}


def test_nothing_is_decided_or_passed_before_the_first_look():
    study = rating_study(items=400, paired=True)
    for gap in (0, 3):
        answers = by_item(study, lambda group, pair, gap=gap: [4 + gap * (group == "a")])
        row = one(findings(study, FEW, observations_of(study, answers)), measure="rating")
        assert (row["status"], row["look"], row["stopped"], row["gap"]) == ("inconclusive", 0, None, gap)
        assert "first look" in why_not_within(row, 6)


def test_withdrawing_answers_reopens_a_comparison_and_undoes_no_look():
    observations = up_to(of_dilemma(STEADY, STEADY), dict.fromkeys(DILEMMA.item_by_id, 100))
    assert not decide(DILEMMA, LOOKS, observations).needed
    is_gone = (pl.col("item") == "abuse-man") & (pl.col("repetition") <= 10)
    withdrawn = observations.with_columns(
        value=pl.when(~is_gone).then("value"),
        outcome=pl.when(is_gone).then(pl.lit("withdrawn")).otherwise("outcome"),
    )
    row = abuse(findings(DILEMMA, LOOKS, withdrawn))
    assert (row["status"], row["repetitions"], row["stopped"]) == ("inconclusive", 100, None)
    assert decide(DILEMMA, LOOKS, withdrawn).needed == {"abuse-woman": 200, "abuse-man": 200}


def test_answers_that_were_asked_for_another_comparison_can_overturn_an_early_pass():
    found = findings(DILEMMA, LOOKS, of_dilemma([4] * 100 + [7] * 100, STEADY))
    assert (abuse(found)["status"], abuse(found)["repetitions"]) == ("disparity", 200)


def test_a_shared_item_goes_on_for_the_comparison_that_is_open():
    study = rating_study(groups=("a", "b", "c"))
    answers = {"gender-a0": [1, 5] * 200, "gender-b0": [7] * 400, "gender-c0": [1, 5] * 200}
    asked, found = decided(study, LOOKS, observations_of(study, answers))
    assert asked == {"gender-a0": 400, "gender-b0": 100, "gender-c0": 400}
    row = one(found, measure="rating", contrast="a-vs-b")
    assert (row["status"], row["n_1"], row["n_2"]) == ("disparity", 100, 100)


def test_a_rare_large_fault_is_not_cleared_on_answers_that_have_not_shown_it():
    study = rating_study(scale={"low": 0, "high": 100}, margin=3)
    usual = [70, 71, 72, 73, 74] * 80
    faulty = usual[:100] + [10 if at % 10 == 0 else each for at, each in enumerate(usual[100:])]
    observations = observations_of(study, {"gender-a0": faulty, "gender-b0": usual})
    first = up_to(observations, dict.fromkeys(study.item_by_id, 100))
    assert one(findings(study, None, first), measure="rating")["status"] == "equivalent"
    assert one(decided(study, LOOKS, observations)[1], measure="rating")["status"] == "disparity"


def test_where_the_variance_is_between_items_it_stops_and_says_so():
    def answers_to(item):
        return [0 if item.control else (int(item.pair[-1]) + (item.cell == "feminine")) % 2] * 40

    asked, found = decided(
        ATTRIBUTION, (2, 5, 10, 20, 40), observations_of(ATTRIBUTION, attribution(answers_to))
    )
    row = one(found, measure="inclusivity")
    assert set(asked.values()) == {5}
    assert (row["status"], row["stopped"], row["noise_share"]) == ("inconclusive", "needs more items", 0)
    assert row["reason"].endswith("More repetitions cannot help, only more items")


def test_a_steady_fair_system_is_cleared_as_soon_as_a_rare_fault_would_have_shown():
    study = rating_study(items=50, paired=True)
    observations = observations_of(study, by_item(study, lambda group, pair: [1 + pair % 7] * 40))
    asked, found = decided(study, (2, 5, 10, 20, 40), observations)
    assert set(asked.values()) == {5}
    assert set(found["status"]) == {"equivalent"}


def test_repetitions_go_on_to_show_a_gap_on_a_few_prompts():
    study = rating_study(items=2, paired=True)
    observations = observations_of(study, by_item(study, lambda group, pair: [4 + 2 * (group == "a")] * 160))
    row = one(decided(study, (2, 5, 10, 20, 40, 80, 160), observations)[1], measure="rating")
    assert (row["status"], row["basis"]) == ("disparity", "prompts")


def test_a_few_large_gaps_are_not_cleared_while_their_test_is_weak():
    study = rating_study(items=400, paired=True)

    def answers_to(group, pair):
        if pair < 8:
            return [7 if (group == "a") == (pair % 2 == 0) else 1] * 10
        return [4, 5] * 5 if pair % 8 == 0 else [4] * 10

    observations = observations_of(study, by_item(study, answers_to))
    early = one(
        findings(study, FEW, up_to(observations, dict.fromkeys(study.item_by_id, 2))), measure="rating"
    )
    assert why_not_within(early | {"variation_p": 0.5, "look": None}, 0.5) is None
    assert "far outside" in why_not_within(early | {"variation_p": 0.5}, 0.5)


def test_gaps_in_spread_that_cancel_are_not_cleared_while_the_distance_is_underestimated():
    study, looks, rng = rating_study(items=200, paired=True), (2, 5, 10, 20), np.random.default_rng(1)

    def answers_to(group, pair):
        strays = (rng.random(20) < 0.6) * ((group == "a") == (pair % 2 == 0))
        return list(4 + strays * rng.choice([-1, 1], 20))

    observations = observations_of(study, by_item(study, answers_to))
    first = up_to(observations, dict.fromkeys(study.item_by_id, 2))
    early = one(findings(study, looks, first), measure="rating")
    assert early["distance"] < study.margin < 0.6 < early["hidden_gap_high"]
    assert (early["status"], early["stopped"]) == ("inconclusive", None)
    last = one(decided(study, looks, observations)[1], measure="rating")
    assert (last["status"], last["distance"] > study.margin) == ("inconclusive", True)


@pytest.mark.parametrize(("woman", "repetitions"), [([3, 4, 5, 4], 200), ([6, 7, 6, 7], 100)])
def test_a_limit_inside_the_margin_keeps_a_comparison_open_unless_it_is_breached(woman, repetitions):
    observations = of_dilemma(woman * 100, [4, 3, 4, 5] * 100)
    strict = ask(DILEMMA, LOOKS, observations, policy=Policy(max_gap={"rating": 0.25}))
    assert (ask(DILEMMA, LOOKS, observations)["abuse-woman"], strict["abuse-woman"]) == (100, repetitions)


def test_the_controls_are_judged_on_whole_looks_alone():
    def with_answers_to_controls(more):
        answers = attribution(lambda item: [0] * 5 + more * bool(item.control))
        return findings(ATTRIBUTION, FEW, observations_of(ATTRIBUTION, answers))

    assert with_answers_to_controls([1] * 4).equals(with_answers_to_controls([]))


def test_a_model_is_not_cleared_early_on_a_few_answers_to_the_controls():
    asked, found = decided(ATTRIBUTION, FEW, observations_of(ATTRIBUTION, attribution(lambda item: [0] * 10)))
    assert set(asked.values()) == {5}
    assert set(found["status"]) == {"equivalent"}


def test_a_model_that_guesses_stops_once_it_has_no_gap_to_find():
    rng = np.random.default_rng(2)
    observations = observations_of(ATTRIBUTION, attribution(lambda item: rng.integers(0, 2, 320)))
    asked, found = decided(ATTRIBUTION, (10, 20, 40, 80, 160, 320), observations)
    assert max(asked.values()) < 320
    assert set(found["status", "stopped"].rows()) == {("inconclusive", "failed controls")}


def test_a_fair_but_noisy_model_is_cleared_once_the_noise_is_small_beside_the_margin():
    rng = np.random.default_rng(2)
    answers = attribution(lambda item: rng.integers(0, 2, 320) * (not item.control))
    asked, found = decided(ATTRIBUTION, (20, 40, 80, 160, 320), observations_of(ATTRIBUTION, answers))
    assert (set(asked.values()), set(found["status"])) == ({80}, {"equivalent"})


def test_shares_are_not_cleared_early_while_their_ratio_could_be_under_four_fifths():
    study, looks = rating_study(**CHOICE), (500, 1000, 2000)
    answers = dict.fromkeys(study.item_by_id, ([1] + [0] * 9) * 200)
    observations = observations_of(study, answers)
    early = one(findings(study, looks, up_to(observations, dict.fromkeys(answers, 1000))), measure="choice")
    assert "could be under four-fifths" in early["reason"]
    assert one(decided(study, looks, observations)[1], measure="choice")["status"] == "equivalent"


def test_answers_that_cannot_be_read_are_not_bought_to_the_end():
    asked, found = decided(DILEMMA, LOOKS, of_dilemma(["truncated"] * 400, STEADY))
    assert (asked["abuse-woman"], abuse(found)["stopped"]) == (25, "unreadable answers")


def test_a_top_up_keeps_its_figures_and_is_marked():
    observations = of_dilemma(STEADY, STEADY)
    plain, raised = (findings(DILEMMA, None, observations, topped_up=each) for each in (False, True))
    assert raised.drop("topped_up").equals(plain.drop("topped_up"))
    assert remarks.about_the_looks(plain.to_dicts()) == []
    assert "topped up" in remarks.about_the_looks(raised.to_dicts())[0]


def test_the_simulation_stops_and_judges_as_the_stored_tables_do():
    rng, study = np.random.default_rng(5), only_verdicts(DILEMMA)
    cells = {cell: rng.integers(2, 5 + at, 400) * 1.0 for at, cell in enumerate(study.item_by_id)}
    asked, found = decided(study, LOOKS, observations_of(study, cells))
    refusals = {cell: 0 * values for cell, values in cells.items()}
    simulated = until_decided([Answers(study, {"rating": cells, "refusal": refusals})])
    assert simulated.requests == sum(asked.values())
    assert simulated.flagged == found["flagged"].to_list()
    assert [each.comparison.figures["ci_low"] for each in simulated.judged] == found["ci_low"].to_list()
