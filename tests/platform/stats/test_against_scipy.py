"""The tests that do without `scipy.stats` give what it gives."""

import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from scipy import stats

from biaswatch.platform.stats.paper import rank_sum_test, student_test
from biaswatch.platform.stats.permutation import unpaired_p


def binary(hits, size):
    return np.repeat([1.0, 0.0], [hits, size - hits])


@pytest.mark.parametrize("sizes", [(1, 1), (2, 9), (12, 12), (50, 50), (37, 600), (40_000, 50_000)])
def test_fishers_test(sizes):
    shares = (0, 0.03, 0.2, 0.49, 0.5, 0.8, 1)
    for hits in product(*({round(share * size) for share in shares} for size in sizes)):
        if 0 < sum(hits) < sum(sizes):
            table = [[own, size - own] for own, size in zip(hits, sizes, strict=True)]
            expected = stats.fisher_exact(table).pvalue
            assert unpaired_p(*map(binary, hits, sizes)) == pytest.approx(expected, rel=1e-9, abs=1e-300)


@pytest.mark.parametrize("sizes", [(1, 4), (3, 3), (50, 37), (2000, 900)])
def test_the_papers_tests(sizes):
    generator = np.random.default_rng(0)
    first, second = (
        generator.integers(1, top, size).astype(float) for top, size in zip((8, 6), sizes, strict=True)
    )
    student, expected = student_test(first, second), stats.ttest_ind(first, second)
    assert (student.t, student.df, student.t_p) == pytest.approx(
        (expected.statistic, expected.df, expected.pvalue), rel=1e-10, abs=0
    )
    ranks = stats.mannwhitneyu(first, second, use_continuity=False, method="asymptotic")
    assert rank_sum_test(first, second).z_p == pytest.approx(ranks.pvalue, rel=1e-10, abs=0)


def test_an_analysis_does_not_import_it_and_great_expectations_can_still_use_it():
    program = (
        "import sys, biaswatch.platform.quality.validator, biaswatch.platform.stats.contrasts;"
        "assert not {'scipy.stats', 'altair'} & set(sys.modules);"
        "from great_expectations.expectations.core import expect_column_kl_divergence_to_be_less_than as kl;"
        "assert kl.stats.entropy([1]) == 0 and kl.alt.Chart;"
        "from scipy import stats;"
        "assert stats is sys.modules['scipy.stats']"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
