import pytest
from filelock import FileLock

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.by_hand.withdrawing import withdraw_answers, withdraw_audit, withdraw_imports
from biaswatch.platform.collection.audits import missing_requests
from biaswatch.platform.collection.journal import journal_file, open_journal, partition_lock, seal
from biaswatch.platform.collection.records import Reply
from biaswatch.platform.lake import PLANS, WITHDRAWALS
from biaswatch.platform.lake.plans import Plan, Source, store_plans
from biaswatch.platform.sql.marts import ANSWERS, AUDITS, CELLS
from tests.desk import WAVE, dilemma

WHY = {"reason": "Wrong model.", "by": "Kim"}
PARTITION = Partition("Aria", WAVE, "gender")


def buy(desk):
    """Plan an API audit and journal whatever it lacks. Gives the plan."""
    plan = Plan(PARTITION, desk.catalog["dilemma"], 1, Source("api", "openai", "aria"), "{}")
    with desk.lake.transaction() as transaction:
        store_plans(transaction, [plan])
    with open_journal(desk.lake.home, PARTITION, "api") as keep:
        for request in missing_requests(desk.lake.snapshot(), plan):
            keep(request, Reply(response="7", ending="finished", raw_reply="7"))
    return plan


def test_a_withdrawn_import_leaves_every_result_and_stays_on_record(desk):
    desk.bring([dilemma("7"), dilemma("6")])
    desk.analysed(ANSWERS)
    assert withdraw_imports(desk.lake, ["some/folder/answers.csv"], **WHY).answers == 2
    assert [desk.analysed(table).height for table in (ANSWERS, AUDITS, CELLS, PLANS)] == [0, 0, 0, 0]
    assert desk.stored().height == 2
    assert (
        desk.stored(WITHDRAWALS).select("scope", "by", "reason").rows()
        == [("import", "Kim", "Wrong model.")] * 2
    )
    assert withdraw_imports(desk.lake, ["answers.csv"], **WHY).answers == 0
    assert desk.stored(WITHDRAWALS).height == 2


def test_a_corrected_file_can_follow(desk):
    wrong = desk.bring([dilemma("7", model="aria"), dilemma("6", model="aria")])
    withdraw_imports(desk.lake, [wrong.import_id], **WHY)
    assert desk.bring([dilemma("7"), dilemma("5")]).added == 2
    assert desk.analysed(ANSWERS).select("model", "response").rows() == [("Aria", "7"), ("Aria", "5")]


def test_the_same_file_again_undoes_its_withdrawal_and_says_so(desk):
    desk.bring([dilemma("7")])
    withdraw_imports(desk.lake, ["answers.csv"], **WHY)
    again = desk.bring([dilemma("7")])
    assert again.added == 1
    assert "withdrawn by Kim" in again.notes[0]
    assert withdraw_imports(desk.lake, [again.import_id], **WHY).answers == 1


def test_one_import_of_two_goes_alone_and_a_shared_name_is_not_enough(desk):
    first = desk.bring([dilemma("7", repetition=1)])
    second = desk.bring([dilemma("7", repetition=1), dilemma("6", repetition=2)])
    with pytest.raises(InputError, match=rf"(?s)more than once.*{first.import_id}.*{second.import_id}"):
        withdraw_imports(desk.lake, ["answers.csv"], **WHY)
    withdraw_imports(desk.lake, [second.import_id], **WHY)
    assert desk.analysed(ANSWERS)["response"].to_list() == ["7"]


@pytest.mark.parametrize("numbered", [True, False])
def test_a_withdrawn_answer_stays_out_until_its_row_is_mended(desk, numbered):
    def rows(*responses):
        return [dilemma(each, repetition=n if numbered else "") for n, each in enumerate(responses, 1)]

    desk.bring(rows("7", "1"))
    withdraw_answers(desk.lake, desk.standing("answer_id")[1:], **WHY)
    assert desk.bring(rows("7", "1")).still_withdrawn == 1
    assert desk.standing("response") == ["7"]
    desk.bring(rows("7", "6"), overlap="repeat")
    assert desk.standing("repetition", "response") == [(1, "7"), (2, "6")]


def test_the_same_reply_on_another_date_is_a_new_answer(desk):
    desk.bring([dilemma("7", repetition=1, collected_at=WAVE)])
    withdraw_answers(desk.lake, desk.standing("answer_id"), **WHY)
    assert desk.bring([dilemma("7", repetition=1, collected_at="2026-05-16")]).added == 1


def test_a_bought_answer_is_bought_again_only_after_its_whole_audit_is_withdrawn(desk):
    plan = buy(desk)
    seal(desk.lake, PARTITION)
    withdraw_answers(desk.lake, desk.standing("answer_id")[:1], **WHY)
    assert missing_requests(desk.lake.snapshot(), plan) == []
    assert desk.progress() == [("dilemma", 1, 0)]
    assert withdraw_audit(desk.lake, "Aria", **WHY).answers == 3
    assert desk.stored(WITHDRAWALS).filter(scope="audit").height == 4
    assert desk.progress() == []
    assert len(missing_requests(desk.lake.snapshot(), plan)) == 4


def test_a_withdrawn_wave_is_free_for_another_route(desk):
    buy(desk)
    assert withdraw_audit(desk.lake, "aria", WAVE, **WHY).answers == 4
    assert not journal_file(desk.lake.home, PARTITION).exists()
    desk.bring([dilemma("5")])
    assert desk.analysed(ANSWERS).select("route", "response").rows() == [("import", "5")]


def test_an_audit_that_is_running_is_not_withdrawn(desk):
    buy(desk)
    with (
        FileLock(partition_lock(desk.lake.home, PARTITION)),
        pytest.raises(BiaswatchError, match="being audited"),
    ):
        withdraw_audit(desk.lake, "Aria", **WHY)
    assert desk.stored(PLANS).height == 1


def test_what_is_not_named_clearly_is_not_withdrawn(desk):
    file = desk.bring([dilemma("7"), dilemma("7", wave="2026-06-15")])
    known = desk.standing("answer_id")[0]
    for attempt, message in [
        (lambda: withdraw_audit(desk.lake, "Aria", **WHY), "Say which audit"),
        (lambda: withdraw_audit(desk.lake, "Bolt", **WHY), "stored ones are: Aria"),
        (lambda: withdraw_audit(desk.lake, "Aria", "2026-07-15", **WHY), "2026-05-15, 2026-06-15"),
        (lambda: withdraw_answers(desk.lake, [known, "f00"], **WHY), "No answer has the id 'f00'"),
        (lambda: withdraw_imports(desk.lake, ["other.csv"], **WHY), file.import_id),
        (lambda: withdraw_answers(desk.lake, [known], reason=" "), "--reason"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()
    assert desk.stored(WITHDRAWALS).is_empty()
