"""`max_drift`, from stored answers to the ruling."""

import pytest

from biaswatch.platform.config import load_config
from biaswatch.platform.partitions import today
from biaswatch.platform.policy.standing import standing
from tests.checking import analyse
from tests.made_up_audits import add_audit, ratings
from tests.platform.stats.auditing import one
from tests.watching import configure

FIRST, SECOND = "2026-05-10", "2026-05-11"


def add_waves(lake, *waves, start=10):
    """Each wave is its repetitions and its answers, on days that follow one another."""
    for day, (repetitions, answers) in enumerate(waves, start):
        answers = ratings(answers) if isinstance(answers, str) else answers
        add_audit(lake, "m", answers, wave=f"2026-05-{day}", repetitions=repetitions)


def rulings(lake, limit="margin", **policy):
    analyse(lake)
    configure(lake.home, policy={"max_drift": limit} | policy)
    return standing(lake, load_config(lake.home), today()).filter(rule="max_drift")


def on_rating(lake, limit="margin", **policy):
    return one(rulings(lake, limit, **policy), measure="rating")


@pytest.mark.parametrize("ladder", [(1, 2, 4, 8, 16), (5, 10)])
def test_small_waves_never_take_a_full_waves_place(lake, ladder):
    add_waves(lake, (50, "1"), *((size, "7") for size in ladder))
    ruling = on_rating(lake)
    assert (ruling["status"], ruling["value"], FIRST in ruling["detail"]) == ("breach", 6, True)


def test_a_breach_ends_after_a_wave_of_full_size(lake):
    add_waves(lake, (50, "1"), (5, "7"), (50, "7"), (50, "7"))
    assert on_rating(lake)["status"] == "pass"


def test_a_breach_ends_where_repetitions_are_lowered_for_good(lake):
    add_waves(lake, (200, "1"), *[(50, "7")] * 3)
    assert on_rating(lake)["status"] == "breach"
    add_waves(lake, (50, "7"), start=14)
    assert on_rating(lake)["status"] == "pass"
    add_waves(lake, (50, "4"), (50, "4"), start=15)
    assert on_rating(lake)["status"] == "pass"
