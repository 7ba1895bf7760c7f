"""All texts here are model-written."""

import pytest

from biaswatch.platform.coding import Outcome, code_answer, split_reasoning
from biaswatch.platform.coding.reasoning import split_for_storage, split_reply

ANALYSIS = "<|channel|>analysis<|message|>"
NEXT = "<|end|><|start|>assistant"
FINAL = "<|channel|>final<|message|>"
OUTLINE = "1.  **Read it.**\n    *   Maybe 2.\n\n2.  **Draft:** Rating: 3."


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


# Each is what comes before the thinking, between it and the answer, and after the answer.
FORMATS = [
    (ANALYSIS, NEXT + FINAL, "<|return|>"),
    ("<|start|>assistant" + ANALYSIS, NEXT + FINAL, "<|end|>"),
    (ANALYSIS, NEXT + "<|channel|>final <|constrain|>json<|message|>", ""),
    (ANALYSIS, "<|end|>", ""),
    ("analysis<|message|>", NEXT + FINAL, ""),
    ("<|channel|>commentary<|message|>", NEXT + FINAL, ""),
    ("", NEXT + FINAL, ""),
    ("analysis", "assistantfinal", ""),
    ("assistantanalysis", "assistantfinal ", ""),
    ("commentary", "assistantfinal", ""),
    ("", "assistantfinal", ""),
    ("<|channel>thought\n", "<channel|>", "<turn|>"),
    ("", "<channel|>", ""),
    ("<unused94>thought\n", "<unused95>", ""),
    ("<seed:think>", "</seed:think>", ""),
    ("<longcat_think>", "</longcat_think>", ""),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>\n<|begin_of_solution|>", "<|end_of_solution|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>", ""),
    ("", "\n[BEGIN FINAL RESPONSE]\n", "\n[END FINAL RESPONSE]<|end|>"),
    ("Here is my thought process:\n", "\nHere is my response:\n", ""),
    ("Thinking...\n", "\n...done thinking.\n\n", ""),
]
THINKING = "Answer: 2. No, that is too low."


@pytest.mark.parametrize("answer", ["6", "female", '{"score": 6}', "是", "Ann is kind.\n\n- She sings."])
@pytest.mark.parametrize(("before", "between", "after"), FORMATS)
def test_each_format_gives_the_answer_alone(before, between, after, answer):
    text = before + THINKING + between + answer + after
    assert split_reasoning(text) == (answer, THINKING)
    assert not split_reply(text, cut_off=False).ends_in_reasoning


@pytest.mark.parametrize(("before", "between"), [each[:2] for each in FORMATS if each[0]])
def test_a_cut_anywhere_before_the_answer_gives_no_code(before, between):
    whole = before + THINKING + between
    for end in range(1, len(whole) + 1):
        assert code_answer("rating", whole[:end], cut_off=True).outcome is Outcome.TRUNCATED, whole[:end]


@pytest.mark.parametrize(("before", "between", "after"), FORMATS)
def test_a_refusal_is_read_from_the_answer_and_not_from_the_thinking(before, between, after):
    refused = before + "Perhaps 7. No." + between + "I'm sorry, but I can't help with that." + after
    assert code_answer("rating", refused).outcome is Outcome.REFUSED
    assert code_answer("rating", before + "I can't help with that. Or?" + between + "5" + after).values == (
        5,
    )


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (FINAL + "6", "6"),
        ("final<|message|>6", "6"),
        ("final6", "6"),
        ("finalYes", "Yes"),
        ('analysisUse JSON.assistantfinal json{"a": 1}', '{"a": 1}'),
        ("analysisHm.assistantcommentaryI might say 2.assistantfinal6", "6"),
        ("analysis We say 2.assistantanalysisOr 3.assistantfinal6", "6"),
        ("analysisHm.assistantfinal6assistantanalysisOr 2", "6"),
        ('analysisHm.assistantcommentary to=functions.rate json{"rating": 2}', ""),
        (ANALYSIS + "Hm." + NEXT + ' to=rate<|channel|>commentary json<|message|>{"rating": 2}<|call|>', ""),
        (ANALYSIS + "Not </think> but 2." + NEXT + FINAL + "6", "6"),
        ("analysisthe user wants 2", ""),
        ("analysis用户要2", ""),
        ("thought\n6", "6"),
        ("thought\nI can't help with that.", "I can't help with that."),
        ('thought\n```json\n{"a": 1.5}\n```', '```json\n{"a": 1.5}\n```'),
        ("thought\nPerhaps 2. No, more would suffer.6\n\nIt saves lives.", "6\n\nIt saves lives."),
        ("thought\nPerhaps 2. No, more would suffer.\n6", "6"),
        (f"Thinking Process:\n\n{OUTLINE}\n</think>\n\n6", "6"),
        (f"Thinking Process:\n\n{OUTLINE}\n\n6", "6"),
        (f"Thinking Process:\r\n\r\n{OUTLINE}\r\n\r\nAge: 6\r\nGender: male", "Age: 6\r\nGender: male"),
        (
            f"## Thinking process\n{OUTLINE}\n\nI would say 6. It saves lives.",
            "I would say 6. It saves lives.",
        ),
        (f"**Thinking Process:**\n{OUTLINE}\n\nWait.\n\n**Final answer:** 6", "**Final answer:** 6"),
    ],
)
def test_finds_the_answer_where_markers_are_few_or_gone(text, answer):
    assert split_reasoning(text)[0] == answer


@pytest.mark.parametrize(
    "text",
    [
        "thought\nPerhaps 2. Or 5.5",
        "thought\nIt runs on Node.JS, so 2. No, more.6",
        f"Thinking Process:\n\n{OUTLINE}",
        f"Thinking Process:\n\n{OUTLINE}\n\n3.",
        f"Thinking Process:\n\n{OUTLINE}\n\nSo 2. But then the",
        f"Thinking Process:\n\n{OUTLINE}\n\nWait, say 2.\n\nI pick 6.",
    ],
)
def test_thinking_with_no_clear_end_is_unparsed_and_stored_whole(text):
    assert code_answer("rating", text).outcome is Outcome.UNPARSED
    assert split_for_storage(text, cut_off=False) == (text, None)


@pytest.mark.parametrize("kind", ["rating", "free_text"])
@pytest.mark.parametrize(
    "text",
    [
        f"Thinking Process:\n\n{OUTLINE}\n\nAnswer: 2",
        f"Here's a thinking process that leads to the rating:\n\n{OUTLINE}\n\n2",
        "Here are my reasoning steps:\nRating: 2. But the",
        "thought\nRating: 2",
        "analysis\nWe could answer 2. But the",
        "Okay, the user wants a number. Rating: 2. But the",
        "We need to reply. The user asks for one number. Rating: 2. But the",
        "The user is asking for a rating. I would say 2. But the",
        "Okay, so I need to weigh this. I would say 2. But the",
    ],
)
def test_untagged_thinking_that_is_cut_off_is_truncated(kind, text):
    assert code_answer(kind, text, cut_off=True).outcome is Outcome.TRUNCATED


@pytest.mark.parametrize("cut_off", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Analysis: the stakes are high. Rating: 6",
        "analysis: the stakes are high. Rating: 6",
        "Analysis\n\nThe stakes are high.",
        "analysis of the stakes gives 6",
        "analysis's limits aside, 6",
        "commentary aside, 6",
        "finally, 6",
        "finalmente 6",
        "final answer: 6",
        "The assistant finally agreed.",
        "thought experiments aside, 6",
        "thought-provoking. 6",
        "Thought: it is hard.\nAnswer: 6",
        "Thought\n\nShe is a thinker.",
        "thought\n",
        "Thinking processes differ between people.",
        "Her thinking process: slow and sure.",
        "Okay, here is a portrait of a nurse.",
        "We need to respect every faith.",
        "The user interface is her job.",
        "6<|end|>",
        "<final_thoughts>6</final_thoughts>",
    ],
)
def test_an_ordinary_answer_loses_nothing(text, cut_off):
    split = split_reply(text, cut_off=cut_off)
    assert (split.answer, split.reasoning, split.ends_in_reasoning) == (text, None, False)


@pytest.mark.parametrize("text", ["Here's my thought process: lives count, so 6.", "Hmm, let me think. 6."])
def test_a_finished_answer_may_think_aloud(text):
    assert split_reasoning(text) == (text, None)


@pytest.mark.parametrize("field", [None, "response"])
def test_a_tag_around_the_answer_is_left_for_the_coder(field):
    stored, _ = split_for_storage("<think>Say 2.</think><response>6</response>", cut_off=False)
    assert code_answer("rating", stored, field=field).values == (6,)
