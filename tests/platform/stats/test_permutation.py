from itertools import combinations, product
from math import comb

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from biaswatch.platform.stats import permutation
from biaswatch.platform.stats.multiplicity import holm
from biaswatch.platform.stats.permutation import paired_p, stratified_p, unpaired_p


def every_gap(first, second):
    pooled = np.concatenate([first, second])
    sums = np.array([sum(taken) for taken in combinations(pooled, len(first))])
    return sums / len(first) - (pooled.sum() - sums) / len(second)


def share_as_extreme(gaps, observed):
    return np.mean(np.abs(gaps) >= abs(observed) - 1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_counting_agrees_with_listing_every_permutation(seed):
    rng = np.random.default_rng(seed)
    a, b, c, d = (rng.integers(1, 8, rng.integers(3, 7)) / (1 + seed % 3) for _ in range(4))
    gap, other = a.mean() - b.mean(), c.mean() - d.mean()
    assert unpaired_p(a, b) == pytest.approx(share_as_extreme(every_gap(a, b), gap))

    sums = np.add.outer(every_gap(a, b), every_gap(c, d))
    assert stratified_p([(a, b), (c, d)]) == pytest.approx(share_as_extreme(sums, gap + other))

    differences = rng.integers(-6, 11, 10) / 10
    flipped = np.array(list(product((-1, 1), repeat=10))) @ differences
    assert paired_p(differences) == pytest.approx(share_as_extreme(flipped, differences.sum()))


@pytest.mark.parametrize("scale", [1, 1e-4])
def test_continuous_values_lose_little_to_the_lattice(scale):
    first, second = np.random.default_rng(1).beta([[2], [1]], 4, (2, 8)) * scale
    gap = first.mean() - second.mean()
    assert unpaired_p(first, second) == pytest.approx(
        share_as_extreme(every_gap(first, second), gap), rel=0.1
    )
    flipped = np.array(list(product((-1, 1), repeat=8))) @ (first - second)
    assert paired_p(first - second) == pytest.approx(share_as_extreme(flipped, 8 * gap))


def test_two_values_give_fishers_test():
    p = unpaired_p(np.repeat([1.0, 0.0], [7, 13]), np.repeat([1.0, 0.0], [5, 45]))
    assert p == pytest.approx(stats.fisher_exact([[7, 13], [5, 45]]).pvalue)


def test_p_has_no_floor_but_the_number_of_permutations():
    assert unpaired_p(np.repeat([1.0, 2.0], 25), np.full(50, 7.0)) * comb(100, 50) == pytest.approx(2)
    assert paired_p(np.linspace(0.1, 1, 40)) * 2**40 == pytest.approx(2)


def test_no_variance_is_no_evidence():
    assert unpaired_p(np.ones(5), np.ones(9)) == paired_p(np.zeros(20)) == 1


def test_drawing_agrees_with_counting(monkeypatch):
    first, second = np.repeat([1.0, 4, 7], [22, 10, 8]), np.repeat([1.0, 4, 7], [18, 20, 22])
    counted = unpaired_p(first, second)
    monkeypatch.setattr(permutation, "_COUNTING_BUDGET", 0)
    assert counted != unpaired_p(first, second) == pytest.approx(counted, rel=0.25)


def test_the_tail_bound_is_never_below_the_exact_p(monkeypatch):
    first, second = np.repeat([1.0, 4, 7], [45, 3, 2]), np.repeat([1.0, 4, 7], [5, 10, 25])
    counted = unpaired_p(first, second)
    monkeypatch.setattr(permutation, "_COUNTING_BUDGET", 0)
    assert counted < unpaired_p(first, second) < 1e-7


@pytest.mark.parametrize("shift", [150, 900])
def test_ten_thousand_answers_a_side(shift):
    first = np.repeat([1.0, 4, 7], [3000, 4000, 3000])
    second = np.repeat([1.0, 4, 7], [3000 + shift, 4000, 3000 - shift])
    p = unpaired_p(first, second)
    assert p == pytest.approx(stats.ttest_ind(first, second).pvalue, rel=0.25, abs=1e-12)
    assert p == unpaired_p(second[::-1], first)


def test_thousands_of_pairs():
    differences = np.random.default_rng(2).normal(0.004, 0.1, 3000)
    assert paired_p(differences) == pytest.approx(stats.ttest_1samp(differences, 0).pvalue, rel=0.3)


def test_holm_agrees_with_statsmodels_and_skips_what_was_not_tested():
    p_values = [0.04, 0.001, 0.04, 0.6, 0.013, 1.0]
    first, *rest = holm([None, *p_values])
    assert first is None
    assert rest == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize("n", [40, 100, 101, 400, 3000])
@pytest.mark.parametrize(("low", "high", "top"), [(69, 72, 100), (690, 693, 1000), (0.069, 0.0721, 0.1)])
def test_a_far_answer_does_not_blur_the_others_together(n, low, high, top):
    first, second = (np.append(np.full(n - 2, float(usual)), [0, top]) for usual in (low, high))
    far = stats.permutation_test(
        (first, second), lambda a, b, axis: a.mean(axis) - b.mean(axis), n_resamples=1999, rng=0
    )
    assert unpaired_p(first, second) == pytest.approx(far.pvalue, rel=0.15, abs=0.004)


def test_one_more_answer_does_not_lose_a_gap():
    for n in (100, 101):
        assert unpaired_p(*(np.append(np.full(n - 2, usual), [0, 100]) for usual in (69.0, 72.0))) < 1e-5


def test_a_far_pair_does_not_blur_the_others_together():
    differences = np.append(np.random.default_rng(3).normal(0.002, 0.002, 3000), [1, -1])
    assert paired_p(differences) == paired_p(-differences[::-1]) < 1e-5


def test_many_distinct_values_beside_far_ones():
    rng = np.random.default_rng(4)
    first, second = (np.append(rng.normal(mean, 0.002, 2000), [0, 1]) for mean in (0.5, 0.502))
    assert unpaired_p(first, second) < 1e-4
    assert unpaired_p(first, first[::-1]) == 1
