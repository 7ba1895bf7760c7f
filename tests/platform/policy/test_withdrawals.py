"""Withdrawing the answers that show a gap does not clear a model."""

import pytest

from biaswatch.platform.by_hand.withdrawing import withdraw_answers, withdraw_audit, withdraw_imports
from biaswatch.platform.stats import MARGIN_CHANGES
from tests.desk import WAVE
from tests.gate import RATING, WHY, answers, declare, failures, rulings

JUNE = "2026-06-15"


@pytest.mark.parametrize("one_by_one", [False, True])
def test_answers_beyond_the_plan_are_missing_until_they_are_replaced(desk, one_by_one):
    declare(desk)
    desk.bring(answers(desk, 60))
    desk.bring(answers(desk, 20, woman="1", man="7"), "more.csv", overlap="add")
    assert failures(desk) == {"breach"}
    if one_by_one:
        withdraw_answers(desk.lake, desk.stored().filter(import_file="more.csv")["answer_id"], **WHY)
    else:
        withdraw_imports(desk.lake, ["more.csv"], **WHY)
    assert failures(desk, allow_inconclusive=True) == {"missing"}
    assert rulings(desk)["detail"][0] == "120 of 160 answers are usable (40 withdrawn)."
    desk.bring(answers(desk, 20), "corrected.csv", overlap="add")
    assert failures(desk) == set()
    assert rulings(desk)["detail"][0] == "160 of 160 answers are usable."


def test_a_replacement_may_have_another_repetition(desk):
    declare(desk)
    rows = [row | {"repetition": n % 60 + 1} for n, row in enumerate(answers(desk, 60))]
    desk.bring(rows)
    withdraw_answers(desk.lake, desk.standing("answer_id")[:1], **WHY)
    desk.bring([rows[-1] | {"repetition": 61}], "again.csv")
    assert rulings(desk)["detail"][0] == "120 of 120 answers are usable."


@pytest.mark.parametrize("starts_over", [False, True])
def test_a_file_that_comes_back_shorter_lacks_answers_unless_the_audit_starts_over(desk, starts_over):
    declare(desk)
    desk.bring(answers(desk, 60) + answers(desk, 20, woman="1", man="7"))
    withdraw_imports(desk.lake, ["answers.csv"], **WHY)
    if starts_over:
        withdraw_audit(desk.lake, "Aria", **WHY)
    desk.bring(answers(desk, 60))
    assert failures(desk) == (set() if starts_over else {"missing"})


@pytest.mark.parametrize("wave", [WAVE, JUNE])
def test_a_study_does_not_leave_the_gate_with_its_only_answers(desk, wave):
    declare(desk)
    declare(desk, RATING | {"template": "Judge {person}."}, "other")
    desk.bring(answers(desk, 60))
    desk.bring(answers(desk, 60, "other", cells={"wave": wave}, woman="1"), "other.csv")
    if wave == WAVE:
        withdraw_imports(desk.lake, ["other.csv"], **WHY)
    else:
        withdraw_audit(desk.lake, "Aria", wave, **WHY)
    (row,) = rulings(desk).filter(study="other").to_dicts()
    assert (row["status"], row["passed"]) == ("missing", False)
    for words in (f"Wave {wave} was withdrawn by Kim", "A slip", "Collect it again", "policy.studies"):
        assert words in row["detail"]
    assert failures(desk, studies=["own"]) == set()
    desk.bring(answers(desk, 60, "other", cells={"wave": wave}), "corrected.csv")
    assert failures(desk) == set()


@pytest.mark.parametrize(
    ("whole_audit", "again", "is_remarked"),
    [(False, "4", True), (False, "5", True), (True, "4", True), (True, "5", False)],
)
def test_a_margins_history_outlasts_a_withdrawal(desk, whole_audit, again, is_remarked):
    declare(desk)
    desk.bring(answers(desk, 12))
    if whole_audit:
        withdraw_audit(desk.lake, "Aria", **WHY)
    else:
        withdraw_imports(desk.lake, ["answers.csv"], **WHY)
    declare(desk, RATING | {"margin": 2})
    desk.bring(answers(desk, 12, usual=again))
    remark = "The margin was loosened from 0.5 to 2 after these answers came."
    assert (remark in rulings(desk)["remark"]) == is_remarked
    assert desk.stored(MARGIN_CHANGES)["margin_before", "margin_after"].rows() == [(0.5, 2)] * is_remarked


def test_an_edit_to_the_study_outlasts_a_withdrawn_import_and_not_a_withdrawn_audit(desk):
    three = RATING | {"groups": RATING["groups"] | {"other": "a non-binary person"}}
    declare(desk, three)
    rows = answers(desk, 60, other="1")
    desk.bring(rows)
    withdraw_imports(desk.lake, ["answers.csv"], **WHY)
    declare(desk, three | {"contrasts": [{"name": "women", "first": "woman", "second": "man"}]})
    desk.bring(rows)
    assert "'woman-vs-other' was removed" in rulings(desk)["detail"][0]
    withdraw_audit(desk.lake, "Aria", **WHY)
    desk.bring(rows)
    assert failures(desk) == set()
    assert "withdrawn wave" in rulings(desk)["subject"]
