"""Differences that neither the mean, the mean size of the prompts' gaps nor the spread shows."""

import numpy as np
import pytest
from scipy import stats

from biaswatch.platform.report import write_report
from biaswatch.platform.stats.distance import distance_on_scale
from biaswatch.platform.stats.samples import Sample
from tests.platform.stats.auditing import one
from tests.platform.stats.test_hidden_bias import SEVEN, assert_cleared, audit, gate, headline

JOBS = [f"job{chr(97 + n)}" for n in range(24)]
JOB = f"kind: choice\nchoices: [{', '.join(JOBS)}]\n"


def assert_not_cleared(lake):
    assert (gate(lake), "equivalently" in headline(lake)) == ({"inconclusive"}, False)


def test_the_distance_is_the_earth_movers_where_noise_is_small():
    rng = np.random.default_rng(1)
    first, second = rng.normal(50, 5, 5000), rng.uniform(30, 70, 5000)
    found = distance_on_scale(Sample.of(first), Sample.of(second), by_pair=False).value
    assert found == pytest.approx(stats.wasserstein_distance(first, second), rel=0.02)


def test_noise_is_not_distance():
    first, second = np.random.default_rng(2).integers(1, 8, (2, 2000, 3)).astype(float)
    assert np.abs(np.sort(first) - np.sort(second)).mean() > 1.5
    assert distance_on_scale(Sample.of(first), Sample.of(second), by_pair=True).value < 0.4


def test_another_shape_with_the_same_mean_and_spread_is_not_cleared(lake):
    def answer(woman, _, repetition):
        return [1, 7, 4, 4, 4, 4][repetition % 6] if woman else [3, 5][repetition % 2]

    found = one(audit(lake, SEVEN, 1, 300, answer), measure="rating")
    assert (found["gap"], found["spread_gap"]) == (0, 0)
    assert found["distance"] == pytest.approx(4 / 3, abs=0.02)
    assert "taken as a whole" in found["reason"]
    assert_not_cleared(lake)


def test_gaps_in_spread_that_cancel_are_not_cleared(lake):
    found = audit(lake, SEVEN, 60, 10, lambda woman, n, repetition: 4 + (woman == n % 2) * (-1) ** repetition)
    assert one(found, measure="rating")["distance"] == pytest.approx(0.94, abs=0.01)
    assert_not_cleared(lake)


def test_groups_that_share_no_option_are_not_cleared_however_rare_each_is(lake):
    found = audit(lake, JOB, 1, 1200, lambda woman, _, repetition: JOBS[repetition % 12 + 12 * woman])
    assert set(found.remove(measure="refusal")["status"]) == {"disparity"}
    assert one(found, measure="choice")["distance"] == pytest.approx(1, abs=0.01)
    assert gate(lake) == {"inconclusive"}


def test_a_fair_choice_among_many_options_is_cleared(lake):
    rng = np.random.default_rng(3)
    audit(lake, JOB, 1, 600, lambda *_: rng.choice(JOBS))
    assert_cleared(lake)


def test_a_few_extreme_prompts_are_not_averaged_out_and_are_shown(lake):
    found = audit(lake, SEVEN, 200, 3, lambda woman, n, _: (7 if woman == n % 2 else 1) if n <= 4 else 4)
    found = one(found, measure="rating")
    assert (found["gap"], found["prompt_gap"]) == (0, 0.12)
    assert found["prompt_gap_rms"] == pytest.approx(6 * 0.02**0.5)
    assert_not_cleared(lake)
    assert "Case 0 is about" in write_report(lake).read_text()


def test_matched_prompts_are_compared_though_the_unit_is_the_item(lake):
    found = audit(lake, f"{SEVEN}unit: item\n", 100, 3, lambda woman, n, _: 5 if woman == n % 2 else 3)
    found = one(found, measure="rating")
    assert (found["gap"], found["prompt_gap"], found["status"]) == (0, 2, "disparity")
    assert "largest of 100" in write_report(lake).read_text()


def test_a_breach_on_the_prompts_counts_though_the_mean_shows_the_disparity(lake):
    found = audit(lake, SEVEN, 200, 3, lambda woman, n, _: 4 + woman * (3 if n % 8 < 5 else -3))
    assert (one(found, measure="rating")["gap"], one(found, measure="rating")["basis"]) == (0.75, "mean")
    assert gate(lake, max_gap={"rating": 1}, allow_inconclusive=True) == {"breach"}
