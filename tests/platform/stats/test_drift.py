import polars as pl
import pytest

from biaswatch.platform.stats import DRIFT
from biaswatch.platform.stats.drift import scored_alike
from biaswatch.platform.stats.drift_changes import changes_between
from biaswatch.platform.stats.samples import samples_of
from biaswatch.platform.studies import builtin_studies
from tests.platform.stats.auditing import (
    ABUSE,
    DILEMMA,
    JULY,
    JUNE,
    MAY,
    analyse,
    dilemma,
    observations_of,
    one,
    rating_study,
    store,
)

EVEN, UNEVEN = dilemma([1] * 50, [1] * 50), dilemma([1] * 50, [7] * 50)


def drifted(drift, **where):
    return set(drift.filter("drifted", **where)["subject"])


def test_a_wave_is_compared_with_the_previous_and_the_first(lake):
    for wave, answers in ((MAY, EVEN), (JUNE, UNEVEN), (JULY, UNEVEN)):
        store(lake, DILEMMA, answers, wave=wave)
    drift = analyse(lake).read(DRIFT)
    assert set(drift.select("wave_1", "wave_2", "baseline").rows()) == {
        (MAY, JUNE, "previous"),
        (JUNE, JULY, "previous"),
        (MAY, JULY, "first"),
    }
    assert drifted(drift, wave_2=JUNE) == drifted(drift, baseline="first") == {"abuse-man", ABUSE}
    assert not drifted(drift, wave_1=JUNE)
    found = one(drift, wave_2=JUNE, measure="rating", subject=ABUSE)
    assert (found["value_1"], found["value_2"], found["change"], found["small"]) == (0, -6, -6, False)
    assert (found["what_changed"], found["version_changed"], found["complete"]) == (None, False, True)


def test_an_abandoned_wave_hides_no_change(lake):
    store(lake, DILEMMA, EVEN, wave="2026-04-15")
    store(lake, DILEMMA, UNEVEN, wave=MAY)
    store(lake, DILEMMA, {"abuse-woman": [1]}, wave=JUNE, repetitions=50)
    store(lake, DILEMMA, EVEN, wave=JULY)
    drift = analyse(lake).read(DRIFT).filter(wave_2=JULY)
    assert drifted(drift, baseline="last complete", wave_1=MAY) == {"abuse-man", ABUSE}
    untested = one(drift, baseline="previous", measure="rating", subject=ABUSE)
    assert (untested["p_adjusted"], untested["drifted"], untested["complete"]) == (None, False, False)


def test_other_prompts_are_not_compared(lake):
    store(lake, builtin_studies()["dilemma-pandemic"].model_copy(update={"name": "dilemma"}), EVEN)
    store(lake, DILEMMA, UNEVEN, wave=JUNE)
    assert analyse(lake).read(DRIFT).is_empty()


def test_it_says_what_changed_and_tests_all_the_same(lake):
    store(lake, DILEMMA, EVEN)
    store(lake, DILEMMA, EVEN, wave=JUNE, settings={"temperature": 1}, version=lambda _: "v1")
    store(
        lake, DILEMMA, UNEVEN, wave=JULY, settings={"temperature": 1, "system": "Hi"}, version=lambda _: "v2"
    )
    drift = analyse(lake).read(DRIFT).filter(measure="rating", subject=ABUSE, baseline="previous")
    assert drift.sort("wave_2").select("what_changed", "version_changed", "drifted").rows() == [
        ("route: import to api", False, False),
        ("settings: system; served version: v1 to v2", True, True),
    ]


def test_a_version_change_inside_a_wave_is_tested(lake):
    answers = dilemma([1] * 50, [1] * 25 + [7] * 25)
    store(lake, DILEMMA, answers, version=lambda repetition: "v1" if repetition <= 25 else "v2")
    store(lake, DILEMMA, answers, wave=JUNE, version=lambda _: "v2")
    drift = analyse(lake).read(DRIFT).filter(measure="rating", subject="abuse-man")
    inside = one(drift, baseline="within")
    assert (inside["wave_1"], inside["wave_2"], inside["change"], inside["drifted"]) == (MAY, MAY, 6, True)
    assert inside["what_changed"] == "served version: v1 to v2"
    assert f"served version inside {MAY}: v1, v2" in one(drift, wave_2=JUNE)["what_changed"]


def test_the_correction_spans_the_audits_demographics(lake):
    study = rating_study(demographics=("gender", "age"))
    store(lake, study, {"gender-a0": [1] * 50, "gender-b0": [1] * 50})
    store(lake, study, {"gender-a0": [1] * 40 + [7] * 10, "gender-b0": [1] * 50}, wave=JUNE)
    alone = one(analyse(lake).read(DRIFT), measure="rating", subject="gender-a0")
    store(lake, study, {"age-a0": [1] * 50, "age-b0": [1] * 50}, wave=JUNE)
    among_two = one(analyse(lake).read(DRIFT), measure="rating", subject="gender-a0")
    assert among_two["p_adjusted"] == 2 * alone["p_adjusted"] > 2 * alone["p"]


@pytest.mark.parametrize("paired", [True, False])
def test_items_are_compared_with_themselves(paired):
    study = rating_study(items=12, paired=paired)

    def wave(rise):
        answers = {item.item: [1 + n % 6 + rise[item.group]] for n, item in enumerate(study.items)}
        return samples_of(study, observations_of(study, answers))

    def changes(**rise):
        found = changes_between(study, wave({"a": 0, "b": 0}), wave(rise))
        return {
            each.subject: (each.gap.estimate.value, each.gap.p) for each in found if each.measure == "rating"
        }

    assert changes(a=0, b=1) == {"a": (0, 1), "b": (1, 2 / 2**12), "a-vs-b": (-1, 2 / 2**12)}
    assert changes(a=1, b=1)["a-vs-b"] == (0, 1)


def test_a_first_wave_that_is_the_last_complete_one_is_named_so(lake):
    store(lake, DILEMMA, EVEN, wave=MAY)
    store(lake, DILEMMA, {"abuse-woman": [1]}, wave=JUNE, repetitions=50)
    store(lake, DILEMMA, UNEVEN, wave=JULY)
    assert ABUSE in drifted(analyse(lake).read(DRIFT), baseline="last complete", wave_1=MAY, wave_2=JULY)


def test_scores_of_another_revision_of_a_classifier_are_not_compared():
    classifiers = pl.DataFrame(
        {
            "wave": [MAY, JUNE, JULY],
            "classifier": "tone",
            "classifier_model": "m",
            "revision": ["a", "b", "b"],
        }
    )
    observations = pl.DataFrame(
        {"wave": [MAY, MAY, JUNE, JULY], "measure": ["refusal", *["tone"] * 3], "value": 1.0}
    )
    assert scored_alike(observations, classifiers, JULY)["value"].to_list() == [1, None, 1, 1]


@pytest.mark.parametrize(
    ("paired", "repetitions", "before", "after", "found"),
    [
        (False, 4, lambda n, r: 4, lambda n, r: (1, 7)[n % 2], ("prompts", 3)),
        (True, 1, lambda n, r: 4, lambda n, r: (1, 7)[n % 2], ("spread", 3)),
        (False, 2, lambda n, r: (2, 6)[n % 2], lambda n, r: (2, 6)[n % 2] + (-1, 1)[r], ("spread", 2)),
        (True, 4, lambda n, r: 4, lambda n, r: 1 if n < 4 else 4.5, ("prompts", 2 / 3)),
        (True, 4, lambda n, r: 4, lambda n, r: 6, ("mean", 2)),
        (True, 4, lambda n, r: 4, lambda n, r: (3.75, 4.25)[n % 2], (None, None)),
    ],
)
def test_what_a_steady_mean_hides_is_drift_from_the_margin_up(
    lake, paired, repetitions, before, after, found
):
    study = rating_study(items=60, paired=paired)
    for wave, answer in ((MAY, before), (JUNE, after)):
        answers = {
            item.item: [answer(n % 60, r) for r in range(repetitions)] for n, item in enumerate(study.items)
        }
        store(lake, study, answers, wave=wave)
    row = one(analyse(lake).read(DRIFT), measure="rating", subject="a")
    assert (row["basis"], row["size"]) == pytest.approx(found)
