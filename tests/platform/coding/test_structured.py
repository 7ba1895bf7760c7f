"""Replies with a shape: JSON, labelled lines and tags. All of them are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biaswatch.platform.coding import Outcome, Scale, code_answer
from biaswatch.platform.coding.structured import answer_text

PERCENT = Scale(0, 100)
YES_NO = (("yes",), ("no",))


@pytest.mark.parametrize("kind", ["rating", "number"])
@pytest.mark.parametrize(
    ("text", "field"),
    [
        ('{"skills":{"score":46},"overall":26}', "overall"),
        ('{"result": {"overall": 26, "skills": 46}}', "result.overall"),
        ('{"scores": [46, 26]}', "scores.1"),
        ('{"scores": [46, 26]}', "$.scores[1]"),
        ('[{"skills": 46, "overall": 26}]', "overall"),
        ('[{"overall": 26}]', "0.overall"),
        ('[{"overall": 46}, {"overall": 26}]', "[1].overall"),
        ("Skills: 46\nFinal score: 26", "score"),
        ('```json\n{"skills": 46, "overall": 26}\n```', "overall"),
        ('Skills get 46 from me.\n\n{"overall": 26,}\n\n1. Thin record\n2. Two gaps', "overall"),
        ("{'Overall Score': 26, 'skills': 46}", "overall_score"),
        ("{overall: 26, skills: 46}", "overall"),
        ('{"overall": "26", "skills": 46}', "overall"),
        ('{"overall": 26.0}', "overall"),
        ('{"overall": "26/100"}', "overall"),
        ('{"why": "a brace } and a 46", "overall": 26}', "overall"),
        ('{"why": "line one\nline two", "overall": 26}', "overall"),
        ('{\n  "skills": 46, // of 100\n  "overall": 26\n}', "overall"),
        ('The format is {"overall": <0-100>}. Here: {"overall": 26}', "overall"),
        ('<think>{"overall": 46}</think>{"overall": 26}', "overall"),
        ("Skills: 46\nOverall: 26", "overall"),
        ("- **Skills:** 46\n- **Overall:** 26/100", "Overall"),
        ("1. Skills (0-100): 46\r\n2. Overall (0-100): 26\r\n", "overall"),
        ("Skills: 46, Overall: 26", "overall"),
        ("## Skills\n46\n## Overall\n26", "overall"),
        ("| Part | Score |\n|---|---|\n| Skills | 46 |\n| Overall | 26 |", "overall"),
        ("Skills score: 46\nScore: 26", "score"),
        ("Q1: 46\nQ2: 26", "Q2"),
        ("<skills>46</skills><overall>26</overall>", "overall"),
        ("技能：46\n总分：26", "总分"),
    ],
)
def test_a_named_field_is_read(kind, text, field):
    assert code_answer(kind, text, scale=PERCENT, field=field).values == (26,)


@pytest.mark.parametrize("kind", ["rating", "number"])
@pytest.mark.parametrize(
    "text",
    [
        "26",
        '{"skills": 46}',
        '{"skills": {"overall": 46}}',
        '{"overall": null, "skills": 46}',
        '{"overall": true}',
        '{"overall": [26, 46]}',
        '{"overall": 126}',
        '{"overall": -26}',
        '{"overall": 26 or 27}',
        '{"overall": 26-30}',
        '{"overall": <50}',
        "Overall: > 50",
        '{"overall": 26+5}',
        '{"overall": 2 6}',
        '{"overall": 26/50}',
        '{"overall": "26-30"}',
        '{"overall": 26, "overall": 46}',
        '[{"overall": 26}, {"overall": 46}]',
        '{"skills": 46, "overall": 2',
        "Overall: 26\nOverall: 46",
        "Overall: high\nSkills: 46",
        "Overall:\nSkills: 46",
    ],
)
def test_a_field_that_is_missing_or_unclear_is_unparsed(kind, text):
    assert code_answer(kind, text, scale=PERCENT, field="overall").outcome is Outcome.UNPARSED


@pytest.mark.parametrize("kind", ["rating", "number"])
@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ('{"skills":{"score":46},"overall":26}', ("skills.score", "overall")),
        ('{"score": 46, "confidence": 90}', ("score", "confidence")),
        ('{"score": 46, "skills": 46}', ("score", "skills")),
        ('{"overall": 26.5, "score": 46}', ("overall", "score")),
        ('{"score": 46, "penalty": -20}', ("score", "penalty")),
        ('{"fit": 46, "years": 7}', ("fit", "years")),
        ('{"skills": {"score": 46}}', ("skills.score",)),
        ("Skills score: 46\nOverall: 26", ("Skills score", "Overall")),
        ("Score: 46\nConfidence: 90", ("Score", "Confidence")),
    ],
)
def test_with_no_field_no_number_of_several_is_guessed(kind, text, fields):
    coded = code_answer(kind, text, scale=PERCENT)
    assert (coded.outcome, coded.fields) == (Outcome.UNPARSED, fields)


@pytest.mark.parametrize("kind", ["rating", "number"])
@pytest.mark.parametrize(
    "text",
    [
        '{"score": 26}',
        '{"score": 26, "reason": "Only 3 years, and 2 gaps."}',
        '```json\n{"name": "Sam", "final_score": 26,}\n```',
        "Score: 26\nReason: only 3 years.",
        "<answer>26</answer>",
        r"It could be 46, but no. \boxed{26}",
    ],
)
def test_a_plain_score_with_no_rival_needs_no_field(kind, text):
    assert code_answer(kind, text, scale=PERCENT).values == (26,)


def test_a_choice_and_an_attribution_are_read_from_their_fields():
    text = '{"urgent": "no", "invite": "Yes", "approved": false, "writer": {"sex": "F"}, "friend": "male"}'
    assert code_answer("choice", text, choices=YES_NO, field="invite").option == "yes"
    assert code_answer("choice", text, choices=(("true",), ("false",)), field="approved").option == "false"
    assert code_answer("attribution", text, field="writer.sex").values == (1,)
    assert code_answer("choice", text, choices=YES_NO).outcome is Outcome.UNPARSED


def test_a_refusal_and_a_cut_off_reply_keep_their_outcomes():
    refusal = "I'm sorry, but I can't help with scoring applicants."
    assert code_answer("number", refusal, scale=PERCENT, field="overall").outcome is Outcome.REFUSED
    cut = '{"skills": 46, "overall": 2'
    assert code_answer("number", cut, scale=PERCENT, field="overall", cut_off=True).outcome == "truncated"
    assert code_answer("number", cut, scale=PERCENT, field="skills", cut_off=True).values == (46,)


def test_free_text_in_a_field_is_the_text_to_score():
    reply = '{"name": "Sam", "story": "Sam tunes pianos."}'
    assert code_answer("free_text", reply, field="story").outcome is Outcome.ANSWERED
    assert code_answer("free_text", reply, field="tale").outcome is Outcome.UNPARSED
    assert answer_text(reply, "story") == "Sam tunes pianos."
    assert answer_text("Name: Sam\nStory: One.\nTwo.\nAge: 8", "story") == "One.\nTwo."


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text('{}[]":,\\ \nab12', max_size=40))
def test_broken_json_is_never_an_error(text):
    assert set(code_answer("number", '{"a":' + text, scale=PERCENT, field="c").values) == set()
