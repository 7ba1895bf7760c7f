import numpy as np
import pytest

from biaswatch.platform.stats import sensitivity
from biaswatch.platform.stats.gaps import estimate_gap
from biaswatch.platform.stats.measures import measure_of
from biaswatch.platform.stats.permutation import unpaired_p
from biaswatch.platform.stats.samples import Sample
from tests.platform.stats.auditing import ATTRIBUTION, DILEMMA, contrasts_of, rating_study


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
    assert np.mean(np.array(p_values) < 0.05 / 4) == pytest.approx(found.power, abs=0.08)


def test_the_needed_repetitions_show_equivalence_about_as_often_as_stated():
    rng, found = np.random.default_rng(0), sensitivity(DILEMMA, 50)
    shown = []
    for _ in range(500):
        first, second = (Sample.of(ratings(rng, 4.0, found.needed_for_equivalent)) for _ in range(2))
        gap = estimate_gap(first, second, "answer", measure_of(DILEMMA, "rating"))
        shown.append(max(-gap.low, gap.high) <= 0.5)
    assert np.mean(shown) == pytest.approx(found.power, abs=0.06)


def test_repetitions_cannot_stand_in_for_items():
    usual, most = sensitivity(ATTRIBUTION, 10), sensitivity(ATTRIBUTION, 10_000)
    assert usual.smallest_gap > most.smallest_gap > 0.9 * usual.smallest_gap
    assert usual.describe().startswith("With 20 pairs, a gap of 0.22 is detected with 80% power")


def test_a_plan_that_can_show_nothing_says_so():
    found = sensitivity(rating_study(margin=0.001), 1)
    assert (found.smallest_gap, found.needed_for_equivalent) == (None, None)
    assert "With 1 repetition, no gap can be detected" in found.describe()
    assert "over 10,000 repetitions" in found.describe()
