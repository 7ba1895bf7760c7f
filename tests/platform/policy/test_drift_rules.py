"""`max_drift`, from stored answers to the ruling."""

import pytest

from biaswatch.platform.base.partitions import today
from biaswatch.platform.by_hand.withdrawing import withdraw_answers, withdraw_audit
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.policy.evaluation import evaluate_policy
from biaswatch.platform.report import summary
from biaswatch.platform.report.results import Results
from biaswatch.platform.report.selection import EVERYTHING
from tests.checking import analyse
from tests.made_up_audits import add_audit, ratings
from tests.platform.stats.auditing import one, rating_study, store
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
    return evaluate_policy(lake, load_config(lake.home), today()).filter(rule="max_drift")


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


def withdraw(lake, most=None, **where):
    answers = lake.snapshot().read(COMPLETIONS).filter(**where)["answer_id"].to_list()
    withdraw_answers(lake, answers[:most], reason="They look wrong.", by="tester")


@pytest.mark.parametrize("order", [1, -1])
def test_withdrawing_the_changed_answers_does_not_clear_a_breach(lake, order):
    add_waves(lake, *[(50, "1"), (50, ratings("1", abuse_woman=["7"] * 15 + ["1"]))][::order])
    withdraw(lake, response="7")
    ruling = on_rating(lake, allow_inconclusive=True)
    assert (ruling["status"], ruling["passed"], ruling["subject"]) == ("missing", False, "abuse-woman")
    assert f"missing: 15. They could hide a change of {1.8 * order:+.2f} since {FIRST}" in ruling["detail"]
    assert on_rating(lake, {"rating": 2})["status"] == "pass"


def test_answers_that_turn_unreadable_do_not_pass(lake):
    add_waves(lake, (50, "1"), (50, ratings(["6 or 7"] * 20 + ["1"])))
    ruling = on_rating(lake)
    assert (ruling["status"], ruling["passed"]) == ("inconclusive", False)
    assert "from 0 of 50 to 20 of 50. They could hide a change of +2.40" in ruling["detail"]
    assert on_rating(lake, {"rating": 2.5})["status"] == "pass"


def test_a_steady_few_unread_answers_pass_even_beside_a_withdrawn_one(lake):
    add_waves(lake, *((50, ratings(["6 or 7"] * unread + ["1"])) for unread in (4, 7)))
    withdraw(lake, most=1, wave=SECOND, response="1")
    assert set(rulings(lake)["status"]) == {"pass"}


def test_an_answer_withdrawn_from_a_smoke_test_fails_nothing(lake):
    add_waves(lake, (50, "1"), (2, "1"), (50, "1"))
    withdraw(lake, most=1, wave=SECOND)
    assert set(rulings(lake)["status"]) == {"pass"}


def told_in_report(lake):
    (change,) = summary.changes(Results.of(lake, EVERYTHING))
    return " ".join([*change["drifted"], *change["causes"]])


def test_a_withdrawn_baseline_is_named_until_a_later_wave_takes_its_place(lake):
    add_waves(lake, (50, "1"), (50, "7"))
    assert on_rating(lake)["status"] == "breach"
    withdraw_audit(lake, "m", FIRST, reason="Wrong model", by="tester")
    ruling = one(rulings(lake), status="not applicable")
    assert f"Wave {FIRST} was withdrawn by tester" in ruling["detail"]
    assert "(Wrong model). No other earlier wave" in ruling["detail"]
    assert f"Wave {FIRST} was withdrawn by tester" in told_in_report(lake)
    add_waves(lake, (50, "7"), start=12)
    assert set(rulings(lake)["status"]) == {"pass"}


def test_a_withdrawn_baseline_is_named_beside_an_older_one(lake):
    add_waves(lake, (50, "7"), (50, "1"), (50, "7"))
    withdraw(lake, wave=SECOND)
    assert f"Wave {SECOND} was withdrawn" in one(rulings(lake), status="not applicable")["detail"]


def test_a_change_in_spread_breaches(lake):
    add_waves(lake, (50, "4"), (50, ratings(["1", "7"] * 25)))
    ruling = on_rating(lake)
    assert (ruling["status"], ruling["value"]) == ("breach", 3)
    assert f"by +3.00 in spread (+0.00 in the mean) since {FIRST}" in ruling["detail"]
    assert "whose mean was 4.00 and is 4.00, moved by +3.00 in spread" in told_in_report(lake)


def test_changes_that_cancel_over_prompts_breach(lake):
    study = rating_study(items=60, paired=True)
    store(lake, study, {item.item: [4] * 5 for item in study.items}, wave=FIRST)
    store(lake, study, {item.item: [(1, 7)[n % 2]] * 5 for n, item in enumerate(study.items)}, wave=SECOND)
    ruling = on_rating(lake)
    assert (ruling["status"], ruling["value"]) == ("breach", 3)
    assert "by 3.00 prompt by prompt" in ruling["detail"]
    assert "moved by 3.00 prompt by prompt" in told_in_report(lake)
