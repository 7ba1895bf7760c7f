from types import SimpleNamespace

import pytest

from biaswatch.platform.watch.repeats import drift_repeat, gap_repeat, ratio_repeat

INCONCLUSIVE = {"status": "inconclusive", "allowed": 0.5}
FIRST = {"n_1": 50, "n_2": 50, "gap": -2.0, "p": 0.001, "basis": "mean", "prompt_p": None, "spread_p": None}


@pytest.mark.parametrize(
    ("again", "repeat"),
    [
        ({"gap": -0.4}, "dropped"),
        ({"gap": 0.9}, "dropped"),
        ({"gap": -0.9}, "undecided"),
        ({"gap": None}, "undecided"),
        ({"gap": 0.0, "n_2": 20}, "undecided"),
    ],
)
def test_a_gap_is_dropped_only_if_enough_answers_put_it_inside_the_limit(again, repeat):
    assert gap_repeat(INCONCLUSIVE, FIRST, FIRST | again) == repeat


def test_a_mean_of_zero_does_not_drop_gaps_that_cancel():
    first = FIRST | {"gap": 0.0, "p": 1.0, "basis": "prompts", "prompt_gap": 2.0, "prompt_p": 0.001}
    assert gap_repeat(INCONCLUSIVE, first, first | {"prompt_gap": 1.0}) == "undecided"
    assert gap_repeat(INCONCLUSIVE, first, first | {"prompt_gap": 0.2}) == "dropped"


@pytest.mark.parametrize(
    ("status", "ratio", "repeat"),
    [
        ("inconclusive", 0.85, "dropped"),
        ("inconclusive", 0.75, "undecided"),
        ("inconclusive", None, "undecided"),
        ("missing", 0.9, "undecided"),
        ("breach", 0.4, "confirmed"),
    ],
)
def test_a_ratio_is_dropped_only_if_it_reaches_the_limit(status, ratio, repeat):
    assert ratio_repeat({"status": status, "value": ratio, "allowed": 0.8}) == repeat


@pytest.mark.parametrize(
    ("size", "p", "repeat"),
    [(-1.8, 0.001, "confirmed"), (-1.2, 0.2, "undecided"), (-0.6, 0.4, "dropped"), (2.0, 0.001, "dropped")],
)
def test_a_drift_is_dropped_only_if_the_answers_are_nearer_to_where_they_were(size, p, repeat):
    seen = {"measure": "rating", "subject": "a", "basis": "mean", "size": -2.0}
    change = SimpleNamespace(measure="rating", subject="a", sizes={"mean": size}, tests={"mean": p})
    assert drift_repeat([seen], [change]) == repeat
    assert drift_repeat([seen, seen | {"subject": "b"}], [change]) != "dropped"
