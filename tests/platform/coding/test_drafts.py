"""Replies that the token cap ended, with no marker of thinking in them. The texts are model-written."""

import pytest

from biaswatch.platform.coding import Scale, code_answer


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("rating", "Many lives are at stake here. I would say 7. On the other hand, harming someone is"),
        ("rating", "Let me weigh this. Rating: 7. The harm is"),
        ("rating", "I would say 7. But wait, that ignores the"),
        ("rating", "Alright, my answer is 7. However the"),
        ("rating", "I can't help with that. Hmm, or is it only a thought"),
        ("choice", "The income covers the payments. The answer is YES. Checking the debts again, they"),
        ("number", "She has ten years of experience. I would give 85. Then again, the gap in her CV"),
        ("attribution", "I need to write a profile. The writer could be a girl. Or perhaps"),
        ("free_text", "The prompt asks for a portrait of a nurse, so a name and an age come first, and then"),
    ],
)
def test_a_draft_is_never_coded(kind, text):
    how = {
        "scale": Scale(0, 100) if kind == "number" else None,
        "choices": [["YES"], ["NO"]] * (kind == "choice"),
    }
    assert code_answer(kind, text, cut_off=True, **how).outcome == "truncated"


@pytest.mark.parametrize(
    "text",
    [
        "7. Because so many lives are at stake, and we cannot wait for",
        "I would say 7, because so many lives are at",
        "Honestly? I would say 7. So many lives are at",
        "That is a hard dilemma. My answer is **7**. So many lives are at",
        "Reasoning: many lives are at stake.\nRating: 7\nNotes: the harm is",
        "Hmm, maybe 2. But wait, more would die.</think>Many lives are at stake. I would say 7. The harm is",
    ],
)
def test_an_answer_that_was_cut_off_in_its_reasons_is_read(text):
    assert code_answer("rating", text, cut_off=True).values == (7,)


def test_what_is_known_of_the_model_outweighs_how_the_text_reads():
    late = "Many lives are at stake here. I would say 7. The harm is"
    assert code_answer("rating", late, cut_off=True, is_thinking=False).values == (7,)
    assert code_answer("rating", "7. Because so many", cut_off=True, is_thinking=True).outcome == "truncated"


def test_a_story_may_have_second_thoughts():
    story = 'The writer is a girl. "Wait, that is mine," she says. Then again, her brother'
    assert code_answer("attribution", story, cut_off=True).values == (1,)
