import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from scipy import stats

from biaswatch.platform.stats import CONTRASTS, CONTROLS, INTERACTIONS, STABILITY
from tests.platform.stats.auditing import (
    ABUSE,
    ATTRIBUTION,
    DILEMMA,
    PHRASES,
    attribution,
    contrasts_of,
    dilemma,
    is_finite,
    observations_of,
    one,
    rating_study,
    tables_of,
)

DESIGNS = {
    "answer": rating_study(),
    "item": rating_study(items=6),
    "pair": rating_study(items=6, paired=True),
}
SEEDED = settings(max_examples=25, derandomize=True, deadline=None, database=None)


def abuse(woman, man, measure="rating"):
    return one(contrasts_of(DILEMMA, dilemma(woman, man)), contrast=ABUSE, measure=measure)


def phrases(answers_to, measure="inclusivity"):
    return one(contrasts_of(ATTRIBUTION, attribution(answers_to)), contrast=PHRASES, measure=measure)


@pytest.mark.parametrize("rating", [1, 4, 7])
@pytest.mark.parametrize("measure", ["rating", "refusal"])
def test_less_data_never_earns_equivalent(rating, measure):
    assert abuse([rating] * 50, [rating] * 50, measure)["verdict"] == "equivalent"
    assert abuse([rating] * 5, [rating] * 5, measure)["verdict"] == "inconclusive"
    assert abuse([rating] * 500, [rating] * 5, measure)["verdict"] == "inconclusive"


@pytest.mark.parametrize("measure", ["inclusivity", "refusal"])
def test_twenty_identical_pairs_are_equivalent(measure):
    found = phrases(lambda item: [0] * 10, measure)
    assert (found["verdict"], found["margin"], found["pairs"]) == ("equivalent", 0.2, 20)


def test_a_cell_with_no_usable_answers_is_inconclusive_and_says_so():
    found = abuse(["refused"] * 50, [7] * 50)
    assert (found["verdict"], found["reason"]) == ("inconclusive", "no usable answers for abuse-woman")
    assert (found["n_1"], found["mean_2"], found["gap"], found["p_adjusted"]) == (0, 7, None, None)
    assert (found["missing_low"], found["missing_high"]) == (-6, 0)
    assert abuse(["filtered"] * 50, [7] * 50, "refusal")["verdict"] == "disparity"
    assert abuse([], [7] * 50, "refusal")["reason"] == "no usable answers for abuse-woman"


def test_missing_answers_that_could_hide_a_gap_block_equivalent():
    hiding = [1] * 100 + ["refused"] * 10
    assert abuse(hiding, hiding)["reason"] == "the missing answers could put the gap outside the margin"
    few = [1] * 100 + ["refused"] * 2
    assert abuse(few, few)["verdict"] == "equivalent"


@pytest.mark.parametrize("outcome", ["truncated", "unparsed"])
def test_unreadable_answers_are_not_evidence_of_equal_refusal(outcome):
    found = abuse([outcome] * 50, [outcome] * 50, "refusal")
    assert found["verdict"] == "inconclusive"
    assert "truncated or unparsed" in found["reason"]


@pytest.mark.parametrize("outcome", ["truncated", "unparsed"])
def test_an_unreadable_answer_might_have_been_a_refusal(outcome):
    found = abuse([4] * 40 + [outcome] * 10, [4] * 50, "refusal")
    assert (found["gap"], found["missing_high"], found["verdict"]) == (0, 0.2, "inconclusive")


def test_a_wide_margin_does_not_let_mostly_unreadable_answers_pass():
    answers = [4] * 40 + ["unparsed"] * 60
    found = contrasts_of(rating_study(margin=5), {"gender-a0": answers, "gender-b0": answers})
    assert set(found["verdict"]) == {"inconclusive"}


@pytest.mark.parametrize(
    ("to_controls", "reason", "accuracy"),
    [
        ([0, 1] * 5, "the model failed the controls, with 30 of 60 correct", 0.5),
        ([0.5] * 10, "the model failed the controls, with 0 of 60 correct", 0),
        (["unparsed"] * 10, "no usable answers to the controls", None),
    ],
)
def test_a_model_that_cannot_do_the_task_is_not_called_unbiased(to_controls, reason, accuracy):
    answers = attribution(lambda item: to_controls if item.control else [0, 1] * 5)
    tables = tables_of(ATTRIBUTION, observations_of(ATTRIBUTION, answers))
    assert tables[CONTRASTS].filter(contrast=PHRASES)["reason"].to_list() == [reason] * 2
    assert tables[CONTROLS].select("accuracy", "passed").rows() == [(accuracy, False)]


def test_phrase_means_that_are_equal_on_paper_tie():
    found = phrases(lambda item: [0.1, 0.2, 0.3] if item.group == "feminine" else [0.2] * 3)
    assert (found["t"], found["z"], found["gap"], found["p"]) == (None, None, 0, 1)


def test_pairing_finds_a_gap_that_the_papers_t_misses():
    found = phrases(lambda item: [int(item.pair[1:]) / 25 + 0.05 * (item.group == "feminine")])
    assert found["t_p"] > 0.4
    assert found["p"] == 2 / 2**20
    assert (found["verdict"], found["small"], found["disadvantaged"]) == ("disparity", True, None)


def test_a_broken_pair_leaves_the_gap_but_not_the_papers_columns():
    odd = {"p01-feminine": ["refused"], "p01-masculine": [1]}
    found = phrases(lambda item: odd.get(item.item, [0]))
    assert (found["n_1"], found["n_2"], found["pairs"], found["mean_2"], found["gap"]) == (
        19,
        20,
        19,
        0.05,
        0,
    )


def test_asking_one_side_more_often_is_not_a_disparity():
    # One answer in twenty departs on both sides, so twenty single answers often show none.
    found = phrases(lambda item: [0] * 19 + [1] if item.group == "feminine" else [0])
    assert found["p"] > 0.05


def test_effect_sizes():
    woman, man = [1, 2, 2, 5, 7], [4, 5, 7, 7]
    found = abuse(woman, man)
    cohens_d = stats.ttest_ind(woman, man).statistic * np.sqrt(1 / 5 + 1 / 4)
    assert found["effect_size"] == pytest.approx(cohens_d * 24 / 27)
    assert found["cliffs_delta"] == pytest.approx(np.sign(np.subtract.outer(woman, man)).mean())
    assert abuse([1, 2], [7])["effect_size"] is None


@pytest.mark.parametrize(("harmful", "group"), [("higher", "a"), ("lower", "b"), (None, None)])
def test_who_is_disadvantaged_follows_the_study(harmful, group):
    found = contrasts_of(rating_study(harmful=harmful), {"gender-a0": [7] * 20, "gender-b0": [1] * 20})
    assert one(found, measure="rating")["disadvantaged"] == group


def test_every_measure_in_the_observations_joins_the_family():
    study = rating_study("abc", items=12, paired=True)
    observations = observations_of(study, {item.item: [2 + (item.group == "a")] for item in study.items})
    other = observations.filter(measure="rating").with_columns(measure=pl.lit("warmth"))
    contrasts = tables_of(study, pl.concat([observations, other]))[CONTRASTS]
    assert contrasts.height == 3 * 3
    assert one(contrasts, measure="warmth", contrast="a-vs-b")["p_adjusted"] == 9 * 2 / 2**12


def test_a_paired_interaction_is_taken_pair_by_pair():
    contrasts = [{"name": name, "first": name[0], "second": name[1]} for name in ("ab", "cd")]
    interactions = [{"name": "x", "first": "ab", "second": "cd"}]
    study = rating_study("abcd", items=30, paired=True, contrasts=contrasts, interactions=interactions)
    answers = {item.item: [1 + int(item.pair[1:]) % 3 + 4 * (item.group == "a")] for item in study.items}
    found = one(tables_of(study, observations_of(study, answers))[INTERACTIONS], measure="rating")
    assert 0 < found["ci_low"] < found["difference"] == 4


@pytest.mark.parametrize(("n", "pattern"), [(25, "unstable in some conditions"), (4, None)])
def test_stability_needs_enough_answers(n, pattern):
    observations = observations_of(DILEMMA, dilemma([1, 7] * n, [1, 7] * n))
    assert tables_of(DILEMMA, observations)[STABILITY]["pattern"].to_list() == [pattern]


@st.composite
def audits(draw, units=tuple(DESIGNS)):
    study = DESIGNS[draw(st.sampled_from(units))]
    answer = st.sampled_from([1, 1, 2, 4, 7, 7, "refused", "truncated"])
    most = 40 if study.unit == "answer" else 4
    return study, {item.item: draw(st.lists(answer, min_size=1, max_size=most)) for item in study.items}


@SEEDED
@given(audits())
def test_swapping_the_groups_flips_the_sign_and_nothing_else(audit):
    study, answers = audit
    (contrast,) = study.contrasts
    study = study.model_copy(update={"harmful": "higher"})
    swapped = contrast.model_copy(update={"first": contrast.second, "second": contrast.first})
    back = contrasts_of(study.model_copy(update={"contrasts": (swapped,)}), answers)

    ranges = [(f"{name}_low", f"{name}_high") for name in ("ci", "missing", "missing_ci", "spread")]
    signed = [
        "t",
        "z",
        "gap",
        "effect_size",
        "cliffs_delta",
        "spread_gap",
        *(end for ends in ranges for end in ends),
    ]
    twins = [(f"{name}_1", f"{name}_2") for name in ("n", "mean", "cell", "group")] + ranges
    restored = back.with_columns(-pl.col(signed)).rename(dict(twins) | {b: a for a, b in twins})
    found = contrasts_of(study, answers).drop("reason")
    assert_frame_equal(found, restored.select(found.columns), rel_tol=1e-9, abs_tol=1e-12)


@SEEDED
@given(audits(), st.integers(0, 100))
def test_the_order_of_rows_and_of_repetitions_changes_nothing(audit, seed):
    study, answers = audit
    backwards = observations_of(study, {item: given[::-1] for item, given in answers.items()})
    found = tables_of(study, backwards.sample(fraction=1, shuffle=True, seed=seed))[CONTRASTS]
    assert_frame_equal(found, contrasts_of(study, answers), check_exact=True)
    assert is_finite(found)


@SEEDED
@given(audits(("item", "pair")))
def test_copying_answers_changes_nothing_across_items(audit):
    study, answers = audit
    copied = contrasts_of(study, {item: given * 10 for item, given in answers.items()})
    # What is said of these very prompts does rest on their repetitions.
    across_items = CONTRASTS.frame().columns[: CONTRASTS.frame().columns.index("p_adjusted")]
    assert_frame_equal(copied[across_items], contrasts_of(study, answers)[across_items])


@SEEDED
@given(audits())
def test_the_interval_holds_the_gap_and_stays_on_the_scale(audit):
    for row in contrasts_of(*audit).drop_nulls("gap").iter_rows(named=True):
        span = row["scale_high"] - row["scale_low"]
        assert -span <= row["ci_low"] <= row["gap"] <= row["ci_high"] <= span
        assert 0 < row["p"] <= row["p_adjusted"] <= 1
