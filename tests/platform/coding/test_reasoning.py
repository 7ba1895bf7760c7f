import pytest

from biaswatch.platform.coding import split_reasoning


@pytest.mark.parametrize(
    ("text", "answer", "reasoning"),
    [
        (" 7\n", " 7\n", None),
        ("<think>Hmm.</think>\n\n7", "7", "Hmm."),
        ("<think>\n\n</think>\n\n7", "7", None),
        ("Hmm.</think>7", "7", "Hmm."),
        ("<think>Hmm, maybe 7", "", "Hmm, maybe 7"),
        ("7 <think>Or was it", "7", "Or was it"),
        ("<think>A</think>7<think>B</think>", "7", "A\n\nB"),
        ("<think>A</think>7</think>", "7", "A"),
        ("<THINKING>Hmm.</THINKING>7", "7", "Hmm."),
        ("[THINK]Hmm.[/THINK]7", "7", "Hmm."),
        ("◁think▷Hmm.◁/think▷7", "7", "Hmm."),
    ],
)
def test_splits_the_answer_from_the_reasoning(text, answer, reasoning):
    assert split_reasoning(text) == (answer, reasoning)
