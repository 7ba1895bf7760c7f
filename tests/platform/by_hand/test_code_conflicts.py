import pytest

from biaswatch.platform.reading.readings import CODES
from tests.desk import dilemma


@pytest.mark.parametrize(
    ("responses", "warning"),
    [
        (["1"] * 17 + ["7"] * 3, "3 of the 20 ready codes"),
        (["1"] * 18 + ["7"] * 2, None),
        (["1"] * 97 + ["7"] * 3, None),
        (["Hard to say."] * 20, None),
    ],
)
def test_ready_codes_win_but_many_that_contradict_their_responses_are_pointed_out(desk, responses, warning):
    notes = desk.bring([dilemma(each, value="1") for each in responses]).notes
    assert [note.partition(" that ")[0] for note in notes] == [warning] * bool(warning)
    assert set(desk.analysed(CODES)["value"]) == {1}
