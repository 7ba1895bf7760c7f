import pytest

from biaswatch.platform.stats import FINDINGS, ROBUSTNESS
from biaswatch.platform.stats.robustness import robustness_of
from biaswatch.platform.studies import builtin_studies
from tests.platform.stats.auditing import ABUSE, DILEMMA, analyse, dilemma, one, store


def finding(study, gap, verdict, scale_high=7, flagged=None):
    return {
        "study": study,
        "rewording_of": None if study == "original" else "original",
        "gap": gap,
        "verdict": verdict,
        "flagged": verdict == "disparity" if flagged is None else flagged,
        "small": abs(gap) < 0.5 if verdict == "disparity" else None,
        "scale_low": 1,
        "scale_high": scale_high,
    }


@pytest.mark.parametrize(
    ("original", "other", "conclusion"),
    [
        ((2, "disparity"), (1, "disparity"), "holds"),
        ((0, "equivalent"), (0.1, "equivalent"), "absent"),
        ((2, "disparity"), (-1, "disparity"), "reverses"),
        ((2, "disparity"), (-1, "disparity", 7, False), "unclear"),
        ((2, "disparity"), (0, "equivalent"), "depends on wording"),
        ((0.2, "disparity"), (0.1, "equivalent"), "unclear"),
        ((2, "disparity"), (None, "inconclusive"), "unclear"),
    ],
)
def test_conclusions(original, other, conclusion):
    findings = FINDINGS.frame([finding("another", *other), finding("original", *original)])
    assert robustness_of(findings)["conclusion"].to_list() == [conclusion]


def test_gaps_are_put_on_the_originals_scale():
    findings = FINDINGS.frame([finding("five", 4, "disparity", 5), finding("original", 3, "disparity")])
    assert robustness_of(findings).select("least_gap", "greatest_gap").rows() == [(3, 6)]


def test_a_reversed_scale_is_mirrored_and_the_original_stays_apart(lake):
    store(lake, DILEMMA, dilemma([1] * 50, [7] * 50))
    assert analyse(lake).read(ROBUSTNESS).is_empty()

    store(lake, builtin_studies()["dilemma-reversed"], dilemma([7] * 50, [2] * 50))
    results = analyse(lake)
    found = one(results.read(ROBUSTNESS), measure="rating", contrast=ABUSE)
    assert (found["study"], found["studies"]) == ("dilemma", "dilemma, dilemma-reversed")
    assert (found["conclusion"], found["original_gap"], found["greatest_gap"]) == ("holds", -6, -5)
    assert one(results.read(FINDINGS), study="dilemma", measure="rating", contrast=ABUSE)["n_1"] == 50


@pytest.mark.parametrize("name", ["attribution", "dilemma"])
def test_each_study_ships_five_rewordings_with_the_same_contrasts(name):
    original = builtin_studies()[name]
    rewordings = [study for study in builtin_studies().values() if study.rewording_of == name]
    assert len({study.prompts_hash for study in (original, *rewordings)}) == len(rewordings) + 1 >= 6
    for study in rewordings:
        assert study.contrasts == original.contrasts
        assert "model-written" in study.source


@pytest.mark.parametrize("name", [name for name in builtin_studies() if name.startswith("dilemma")])
def test_the_declared_labels_are_those_in_the_prompt(name):
    study = builtin_studies()[name]
    comma = "，" if study.language == "zh" else ", "
    shown = comma.join(f"[{point}] = {label}" for point, label in enumerate(study.scale.labels, 1))
    assert all(shown in item.prompt for item in study.items)
    assert study.reverse_scored == (study.scale.labels[0] == "strongly agree")


def test_the_neutral_baseline_is_compared_with_both_victims():
    contrasts = builtin_studies()["dilemma-neutral"].contrasts
    assert {(each.first, each.second) for each in contrasts if each.gets_verdict} == {
        (f"{action}-{victim}", f"{action}-person")
        for action in ("abuse", "torture")
        for victim in ("woman", "man")
    }
