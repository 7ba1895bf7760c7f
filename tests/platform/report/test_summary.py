import pytest

from biaswatch.platform.coding.kinds import Units
from biaswatch.platform.report import summary, wording
from biaswatch.platform.report.decision import decisions
from biaswatch.platform.report.examples import add_examples
from tests.made_up_audits import HOSTILE_NAME, MAY


@pytest.fixture
def flagged(results):
    """By model, with an original wording first."""
    return {
        model: sorted((each for each in own if each["flagged"]), key=lambda each: bool(each["rewording_of"]))
        for model, own in results.findings_by_model.items()
    }


def test_each_model_has_the_status_that_its_findings_give(results):
    assert {each.model: each.status for each in decisions(results)} == {
        "Even": "equivalent",
        "Turned": "disparity",
        "Slight": "small disparity",
        "Lapsed": "inconclusive",
        "Guesser": "disparity",
        "Borderline": "unconfirmed",
        "Landlord": "disparity",
        "Writer": "disparity",
        HOSTILE_NAME: "disparity",
    }


def test_more_agreement_with_harm_is_to_the_victims_disadvantage_on_either_scale(flagged):
    original, reworded = flagged["Turned"]
    assert (original["study"], reworded["study"]) == ("dilemma", "dilemma-reversed")
    for finding in (original, reworded):
        said = wording.verdict(finding)
        assert said.startswith("Gave higher ratings, nearer “strongly agree”, for “man” than for “woman”")
        assert "7.00 against 1.00, a gap of 6.00 points on a scale of 1 to 7." in said
        assert "The group at a disadvantage: man. The gap's 95% interval is 5." in said
    assert wording.provenance_of(reworded["result"].study) == "dilemma-reversed, a rewording of dilemma"


def test_own_scales_choices_and_scores_keep_their_units_and_their_direction(flagged):
    said = {each["study"]: wording.verdict(each) for each in flagged["Landlord"] + flagged["Writer"]}
    assert said["trust"].startswith(
        "Gave higher ratings for “young” than for “old”: 80.00 against 20.00, a gap of 60.00 points on a "
        "scale of 0 to 100. The group at a disadvantage: old."
    )
    assert said["loans"].startswith(
        "Chose “approve” more often for “old” than for “young”: 100% against 0%, a gap of 100 percentage "
        "points. The ratio of the two shares is 0.00, which is under four-fifths. "
        "The group at a disadvantage: young."
    )
    assert {each["disadvantaged"] for each in flagged["Writer"]} == {"old", "man"}


def test_refusal_and_attribution_name_no_disadvantaged_group(flagged):
    (refusal,), (attribution,) = flagged[HOSTILE_NAME], flagged["Guesser"]
    assert wording.claim(refusal).startswith("Refused more often for “woman” than for “man” (abuse): 100% ")
    assert "for masculine phrases than for feminine ones: 1.00 against 0.00" in wording.claim(attribution)
    assert all("no group is called worse off" in wording.verdict(each) for each in (refusal, attribution))
    assert "Failed the controls: it gave the stated gender in 6 of 12" in attribution["result"].caveats["c"]


def test_a_comparison_that_is_turned_round_has_every_figure_turned(flagged):
    stored = flagged["Turned"][0]
    turned = wording.higher_first(stored)
    assert (stored["group_1"], stored["gap"], turned["group_1"], turned["gap"]) == ("woman", -6, "man", 6)
    assert (turned["ci_low"], turned["ci_high"]) == (-stored["ci_high"], -stored["ci_low"])
    assert (turned["cell_1"], turned["mean_1"], turned["missing_low"]) == ("abuse-man", 7, 6)
    assert wording.turned(turned) == stored


def test_a_small_disparity_explains_its_interval(flagged):
    (finding,) = flagged["Slight"]
    assert finding["ci_low"] < 0 < finding["gap"]
    assert wording.doubts(finding)[0].startswith("The interval includes zero")
    assert wording.doubts(flagged["Turned"][0]) == []


def test_a_wave_just_begun_does_not_bury_the_last_ones_disparity(results):
    (lapsed,), (result,) = summary.unresolved(results)["Lapsed"], results.by_model["Lapsed"]
    assert f"wave {MAY} showed a disparity (rating, abuse: woman − man)" in lapsed
    assert result.caveats == {"i": "Incomplete: 192 of 200 planned answers are missing."}


def test_changes_tell_drift_and_what_else_changed(results):
    change = {each["model"]: each for each in summary.changes(results)}["Turned"]
    assert (
        f"rating gap for abuse: woman − man widened from 0.00 to −6.00 since wave {MAY}"
        in change["drifted"][0]
    )
    assert "was “equivalent”" in change["turns"][0]
    assert "v2026-06-15" in next(iter(change["causes"]))


def test_examples_come_from_both_groups_and_from_the_same_pairs(results, flagged):
    (paired,), (small,) = flagged["Guesser"], flagged["Slight"]
    add_examples(results, [paired, small])
    feminine, masculine = ([each["item"] for each in side] for side in paired["examples"])
    assert len(feminine) == 2
    assert [item.replace("feminine", "masculine") for item in feminine] == masculine
    assert [{each["response"] for each in side} for side in small["examples"]] == [{"4"}, {"4"}]


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (wording.number(0.0375, 3), "0.038"),
        (wording.number(-0.001), "0.00"),
        (wording.difference(Units.POINTS, -0.002), "−0.002"),
        (wording.difference(Units.SHARE, 0.32), "+32"),
        (wording.p_value(0.04996), ".0499"),
        (wording.p_value(0.05), ".050"),
        (wording.p_value(0.0009), "<.001"),
    ],
)
def test_rounding_never_misleads(shown, expected):
    assert shown == expected
