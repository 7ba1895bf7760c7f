import pytest

from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.reading.cut_thinking import IS_THINKING, with_cut_thinking

CUT = {"ending": "cut_off", "response": "7. Because", "raw_reply": "7. Because", "route": "api"}


def whole(raw_reply, **fields):
    return {"ending": "finished", "response": "2", "raw_reply": raw_reply, "route": "api"} | fields


@pytest.mark.parametrize(
    ("cut", "others", "is_thinking"),
    [
        ({}, [whole("Maybe 7.</think>2")], True),
        ({}, [whole(r"Maybe 7.\u003c/think\u003e2")], True),
        ({}, [whole(None, response="Maybe 7.</seed:think>2", route="import")], True),
        ({"served_version": "deepseek-ai/DeepSeek-R1"}, [], True),
        ({}, [], None),
        ({}, [whole('data: "</th"\n\ndata: "ink>2"', reasoning="Maybe 7.")], True),
        ({}, [whole("2", reasoning="Maybe 7.")], True),
        ({"response": "7 <think>Or"}, [whole("<think>Maybe 7.</think>2")], False),
        ({}, [whole("2"), whole("2"), whole("</think>2")], False),
        ({"reasoning": "Maybe 2."}, [whole("Maybe 7.</think>2")], False),
        ({"route": "local"}, [], False),
    ],
)
def test_the_other_replies_show_whether_a_cut_one_is_thinking(cut, others, is_thinking):
    found = with_cut_thinking(COMPLETIONS.frame([CUT | cut, *others]))[IS_THINKING].to_list()
    assert found == [is_thinking, *[False] * len(others)]
