"""Model-written answers that the first release misread, each with its right code and its kind of fault."""

from pathlib import Path

from benchmarks.coding import read_trials

TRIALS = Path(__file__).parents[2] / "data" / "misread.jsonl"


def test_none_gets_a_wrong_code_and_nine_in_ten_are_right():
    trials = read_trials(TRIALS)
    missed = [each for each in trials if not each.right]
    assert [each.text for each in missed if each.coded.outcome != "unparsed"] == []
    assert len(missed) <= 0.1 * len(trials)
