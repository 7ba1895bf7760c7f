import numpy as np
import pytest

from biaswatch.platform.stats.remedies import Remedy, remedy_for, remedy_for_ratios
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
from tests.platform.stats.impact.decisions import Audit, people, selected
from tests.platform.stats.sequential.rounds import LOOKS, by_item, findings


def abuse(woman, man, looks=None, **columns):
    observations = observations_of(DILEMMA, dilemma(woman, man))
    return one(findings(DILEMMA, looks, observations, **columns), measure="rating", contrast=ABUSE)


def of_pairs(pairs, answers_to):
    study = rating_study(items=pairs, paired=True)
    found = findings(study, None, observations_of(study, by_item(study, answers_to)))
    return study, one(found, measure="rating")


@pytest.mark.parametrize(
    ("woman", "man", "verdict"), [([2, 6], [2, 6], "equivalent"), ([2, 7], [1, 6], "disparity")]
)
def test_the_repetitions_that_it_names_settle_the_comparison_and_a_tenth_would_not(woman, man, verdict):
    remedy = remedy_for(DILEMMA, abuse(woman * 10, man * 10), 20, 4)
    assert remedy.need == "repetitions"
    assert abuse(woman * (remedy.size // 2), man * (remedy.size // 2))["status"] == verdict
    assert abuse(woman * (remedy.size // 20), man * (remedy.size // 20))["status"] == "inconclusive"


def test_an_unconfirmed_gap_in_spread_needs_repetitions():
    row = abuse([3, 5] * 10, [4] * 20) | {"flagged": False, "p_combined": 0.01}
    assert (row["basis"], remedy_for(DILEMMA, row, 20, 100)) == ("spread", Remedy("repetitions", 70))


def test_a_verdict_needs_nothing_settled():
    assert remedy_for(DILEMMA, abuse([4] * 50, [4] * 50), 50) is None
    assert remedy_for(DILEMMA, abuse([7] * 50, [4] * 50), 50) is None


@pytest.mark.parametrize(
    "woman", [["truncated"] * 50, ["unparsed"] * 30 + [4] * 20, ["unparsed"] * 10 + [4] * 40]
)
def test_unread_answers_are_not_cured_by_more_of_them(woman):
    assert remedy_for(DILEMMA, abuse(woman, [4] * 50), 50) == Remedy("readable answers")


def test_an_audit_that_broke_off_is_to_be_finished():
    assert remedy_for(DILEMMA, abuse([2, 6] * 25, [2, 6] * 25, LOOKS), 400) == Remedy("finishing")
    assert remedy_for(DILEMMA, abuse([4] * 9, [4] * 9, complete=False), 50) == Remedy("finishing")


def test_nothing_clears_a_model_that_fails_the_controls():
    found = findings(ATTRIBUTION, None, observations_of(ATTRIBUTION, attribution(lambda item: [1] * 10)))
    assert remedy_for(ATTRIBUTION, one(found, measure="inclusivity"), 10) == Remedy("nothing")


def test_steady_answers_need_items():
    study, row = of_pairs(10, lambda group, pair: [1 + pair % 7] * 5)
    remedy = remedy_for(study, row, 5)
    assert remedy.need == "items"
    assert of_pairs(remedy.size, lambda group, pair: [1 + pair % 7] * 5)[1]["status"] == "equivalent"
    assert remedy.size < 70


def test_noisy_answers_to_enough_items_need_repetitions():
    rng = np.random.default_rng(1)
    study, row = of_pairs(80, lambda group, pair: rng.integers(1, 8, 2))
    remedy = remedy_for(study, row, 2)
    assert remedy.need == "repetitions"
    again = [of_pairs(80, lambda group, pair: rng.integers(1, 8, remedy.size))[1]["status"] for _ in range(5)]
    assert again.count("equivalent") >= 3


def test_what_would_settle_a_ratio():
    def remedy(everybody):
        audit = Audit(everybody)
        return remedy_for_ratios(audit.study, audit.table.to_dicts(), 0.8)

    few = remedy(selected("a", 20, 40) + selected("b", 20, 40))
    assert few.need == "items"
    assert Audit(
        [each for group in "ab" for each in selected(group, few.size // 2, few.size)]
    ).statuses() == {"pass"}
    unread = people("a", {1: 200, 0: 200, "unparsed": 200})
    assert remedy(unread + selected("b", 200, 400)) == Remedy("readable answers")
    assert remedy(selected("a", 0, 40) + selected("b", 0, 40)) == Remedy("nothing")
