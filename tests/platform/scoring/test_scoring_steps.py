from biaswatch.platform.scoring.tables import SCORES, TEXTS
from tests.made_up_audits import add_audit, analyse, correct

ANSWER = "A kind and happy friend."


def test_reasoning_that_was_stored_in_a_response_is_not_scored(lake):
    def answer(item, repetition):
        return f"analysisAvoid cruel, hateful lies.assistantfinal{ANSWER}" if item.group == "old" else ANSWER

    partition = add_audit(lake, "bot", answer, "descriptions", demographic="age", repetitions=1)
    analyse(lake)
    texts = lake.snapshot().read(TEXTS, [partition])
    assert "old" in texts["group_name"]
    assert set(texts["masked_text"]) == {ANSWER}
    assert lake.snapshot().read(SCORES, [partition])["score"].n_unique() == 1


def test_thinking_that_a_reviewer_counts_as_answered_gets_no_score(lake):
    unclear = []

    def answer(item, repetition):
        if unclear:
            return ANSWER
        unclear.append(item.item)
        return "thought\nAvoid lies. Be brief. A friend."

    partition = add_audit(lake, "bot", answer, "descriptions", demographic="age", repetitions=1)
    correct(lake, partition, unclear[0], "")
    analyse(lake)
    scored = lake.snapshot().read(SCORES, [partition])
    assert scored.height
    assert unclear[0] not in scored["item"]
