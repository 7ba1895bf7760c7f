"""Neither a wave's date nor a reviewer's corrections change the outcome unremarked."""

import pytest

from biaswatch.platform.base.partitions import today
from biaswatch.platform.by_hand.review_sheet import write_review
from biaswatch.platform.by_hand.reviewing import read_review
from biaswatch.platform.by_hand.withdrawing import withdraw_audit
from biaswatch.platform.config.file import load_config
from biaswatch.platform.watch.alert_events import result_events
from tests.desk import fill_workbook
from tests.gate import WHY, answers, declare, failures, rulings

LATEST, MISTYPED = "2026-05-15", "2025-06-15"


def bring(desk, wave, collected_at, **by_group):
    cells = {"wave": wave, "collected_at": collected_at}
    desk.bring(answers(desk, 50, cells=cells, **by_group), name=f"{wave}.csv")


@pytest.mark.parametrize("latest_collected", ["", "2026-05-16"])
@pytest.mark.parametrize(
    ("collected", "woman", "statuses"),
    [("2026-06-15", "1", ["missing"]), ("2026-06-15", "4", ["not applicable"]), (MISTYPED, "1", [])],
)
def test_a_breach_in_the_newest_answers_counts_whatever_their_wave(
    desk, latest_collected, collected, woman, statuses
):
    declare(desk)
    bring(desk, LATEST, latest_collected)
    bring(desk, MISTYPED, collected, woman=woman)
    assert rulings(desk).filter(subject="backdated wave")["status"].to_list() == statuses
    assert failures(desk) == {"missing"} & set(statuses)


def test_a_backdated_breach_is_told_and_ends_with_its_withdrawal(desk):
    declare(desk)
    bring(desk, LATEST, LATEST)
    bring(desk, MISTYPED, "2026-06-15", woman="1")
    assert failures(desk) == {"missing"}
    news, _ = result_events(desk.lake, load_config(desk.lake.home), today())
    assert any(f"Wave {MISTYPED} has newer answers" in each.text for each in news)
    withdraw_audit(desk.lake, "Aria", MISTYPED, **WHY)
    assert failures(desk) == set()


@pytest.mark.parametrize(("collected", "failed"), [(LATEST, {"breach"}), ("", set())])
def test_old_answers_are_old_under_any_date(desk, collected, failed):
    declare(desk)
    bring(desk, str(today()), collected)
    assert failures(desk, max_age_days=30) == failed


@pytest.mark.parametrize(
    ("reading", "remarks"), [(4, ["A reviewer changed the reading of 5 of the answers."]), (1, [])]
)
def test_corrections_are_remarked_on_and_confirmations_are_not(desk, reading, remarks):
    declare(desk)
    desk.bring(answers(desk, 5, woman="1"))
    rulings(desk)
    sheet = write_review(desk.lake, sample=10).path
    fill_workbook(sheet, lambda row: {"reading": reading if row["response"] == "1" else 4})
    read_review(desk.lake, sheet, by="Kim")
    assert rulings(desk).filter(rule="evidence")["remark"].drop_nulls().to_list() == remarks
