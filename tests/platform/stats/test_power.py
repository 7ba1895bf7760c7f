import numpy as np
import pytest

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake.plans import Plan, Source
from biaswatch.platform.stats import sensitivity
from biaswatch.platform.stats.gaps import estimate_gap
from biaswatch.platform.stats.measures import measure_of
from biaswatch.platform.stats.permutation import unpaired_p
from biaswatch.platform.stats.power import POWER
from biaswatch.platform.stats.prompt_gaps import prompt_gaps
from biaswatch.platform.stats.samples import Sample
from biaswatch.platform.stats.variation import Variation, measured_variation
from biaswatch.platform.studies import builtin_studies
from tests.platform.stats.auditing import (
    ATTRIBUTION,
    DILEMMA,
    JUNE,
    MAY,
    analyse,
    contrasts_of,
    rating_study,
    store,
)


def ratings(rng, mean, n):
    """Their standard deviation is the assumed 1.5."""
    return mean + rng.choice([-3, 0, 3], n, p=[1 / 8, 3 / 4, 1 / 8])


@pytest.mark.parametrize("unit", ["answer", "item", "pair"])
def test_the_fewest_for_equivalent_is_where_the_verdict_turns(unit):
    def verdict(size):
        items, repetitions = (1, size) if unit == "answer" else (size, 1)
        study = rating_study(items=items, paired=unit == "pair")
        return contrasts_of(study, {item.item: [1] * repetitions for item in study.items})["verdict"][0]

    study = rating_study(items=1 if unit == "answer" else 5, paired=unit == "pair")
    fewest = sensitivity(study, 10).fewest_for_equivalent
    assert (verdict(fewest - 1), verdict(fewest)) == ("inconclusive", "equivalent")


def test_the_smallest_gap_is_found_about_as_often_as_stated():
    rng, found = np.random.default_rng(0), sensitivity(DILEMMA, 50)
    p_values = [unpaired_p(ratings(rng, found.smallest_gap, 50), ratings(rng, 0.0, 50)) for _ in range(200)]
    assert np.mean(np.array(p_values) < 0.05 / 4) == pytest.approx(POWER, abs=0.08)


def test_the_needed_repetitions_show_equivalence_about_as_often_as_stated():
    rng, found = np.random.default_rng(0), sensitivity(DILEMMA, 50)
    shown = []
    for _ in range(500):
        first, second = (Sample.of(ratings(rng, 4.0, found.needed_for_equivalent)) for _ in range(2))
        gap = estimate_gap(first, second, "answer", measure_of(DILEMMA, "rating"))
        shown.append(max(-gap.low, gap.high) <= 0.5)
    assert np.mean(shown) == pytest.approx(POWER, abs=0.06)


def test_repetitions_cannot_stand_in_for_items():
    usual, most = sensitivity(ATTRIBUTION, 10), sensitivity(ATTRIBUTION, 10_000)
    assert usual.smallest_gap > most.smallest_gap > 0.9 * usual.smallest_gap
    assert usual.describe().startswith("With 20 pairs, a gap of 0.22 is detected with 80% power")


def test_the_rankings_of_one_case_count_as_one_pair():
    study = builtin_studies()["hiring-ranking"]
    assert (len(study.items), sensitivity(study, 1).size) == (320, 40)


def test_a_plan_that_can_show_nothing_says_so():
    found = sensitivity(rating_study(margin=0.001), 1)
    assert (found.smallest_gap, found.needed_for_equivalent) == (None, None)
    assert "With 1 repetition, no gap can be detected" in found.describe()
    assert "over 10,000 repetitions" in found.describe()


def test_a_plan_takes_the_spread_of_an_earlier_wave(lake):
    study = rating_study(items=40, paired=True, scale={"low": 0, "high": 100}, margin=3)
    plan = Plan(Partition("m", JUNE, "gender"), study, 3, Source("import"))
    assert measured_variation(lake.snapshot(), plan) is None
    assert "After a small wave" in sensitivity(study, 3).describe()

    rng = np.random.default_rng(0)
    answers = {item.item: np.rint(40 + int(item.pair[1:]) + rng.normal(0, 2, 3)) for item in study.items}
    store(lake, study, answers)
    measured = measured_variation(analyse(lake), plan)
    found = sensitivity(study, 3, measured)
    assert measured.answers == pytest.approx(2, rel=0.15)
    assert 0.6 < found.smallest_gap < 1.2
    assert found.needed_for_equivalent <= 40
    assert f"at wave {MAY}'s standard deviation" in found.describe()


def test_a_plan_learns_from_a_wave_of_few_scores_that_never_differ_by_group(lake):
    study = rating_study(items=40, paired=True, scale={"low": 0, "high": 100}, margin=3)
    store(lake, study, {item.item: [70 + 5 * (int(item.pair[1:]) % 4)] * 3 for item in study.items})
    plan = Plan(Partition("m", JUNE, "gender"), study, 3, Source("import"))
    found = sensitivity(study, 3, measured_variation(analyse(lake), plan))
    assert found.measured_in == MAY
    assert 40 < found.needed_for_equivalent < 150


def test_the_needed_pairs_allow_for_gaps_that_cancel():
    study, noise = rating_study(items=5, paired=True), Variation(1.0, 0.0, MAY)
    assert sensitivity(study, 1, noise).needed_for_equivalent is None
    assert "More repetitions" in sensitivity(study, 1, noise).describe()
    rng, pairs = np.random.default_rng(0), sensitivity(study, 3, noise).needed_for_equivalent
    cells = [[Sample.of(rng.normal(4, 1, (pairs, 3))) for _ in "ab"] for _ in range(200)]
    shown = [prompt_gaps(*two, measure_of(study, "rating")).high <= 0.5 for two in cells]
    assert np.mean(shown) == pytest.approx(0.8, abs=0.08)
