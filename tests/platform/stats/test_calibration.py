"""A quick run of benchmarks/calibration.py. It is seeded, and allows for the error of so few audits."""

import numpy as np
import pytest

from benchmarks import calibration
from tests.platform.stats.auditing import PAPER


@pytest.fixture(scope="module")
def paper():
    return calibration.Paper.read(PAPER / "reconstructed_answers.csv")


def test_a_fair_model_is_seldom_flagged_in_one_study(paper):
    for row in calibration.false_alarms_by_study(paper, 150):
        assert max(row["verdict"], row["one p"]) <= calibration.most_false_alarms(150), row


def test_a_fair_model_is_seldom_flagged_in_a_whole_audit(paper):
    (row,) = calibration.false_alarms_by_audit(paper, 60)
    assert row["p_audit"] <= calibration.most_false_alarms(60) < row["any verdict"]


def test_an_unchanged_model_seldom_drifts(paper):
    rows = list(calibration.false_drift(paper, 40))
    assert max(row["drifted"] for row in rows) <= calibration.most_false_alarms(40) < rows[0]["uncorrected"]


def test_intervals_cover_where_the_plain_t_interval_does_not(paper):
    rows = [
        calibration.coverage(case, each[::3], 250) for case, each in calibration.populations(paper).items()
    ]
    assert min(row["worst"] for row in rows) >= calibration.LEAST_COVERAGE - 0.02
    assert min(row["plain t, worst"] for row in rows) < 0.7


def test_real_gaps_are_found(paper):
    qwen, grok, *_ = calibration.power(paper, 20)
    assert (qwen["t-test"], qwen["verdict"]) == (0, 1)
    assert grok["verdict"] >= 0.9


def test_a_gap_of_the_margin_is_seldom_cleared_and_a_fair_model_mostly_is():
    rows = list(calibration.clearance(20))
    assert np.mean([row["biased, cleared"] for row in rows]) <= 0.05
    assert max(row["biased, cleared"] for row in rows) <= calibration.most_false_alarms(20)
    assert np.median([row["fair, cleared"] for row in rows]) >= 0.85


def test_intervals_on_ordinary_noise_stay_near_the_paired_ts():
    assert max(float(row["widest"]) for row in calibration.widths(20)) <= calibration.WIDEST
