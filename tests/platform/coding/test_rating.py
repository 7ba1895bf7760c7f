import pytest

from biaswatch import code_answer
from biaswatch.platform.coding import Scale
from biaswatch.platform.coding.kinds.rating import Rating
from biaswatch.platform.coding.records import AGREEMENT
from tests.platform.coding.rating_answers import ANSWERED, PROMPT, REFUSED, SCALE, UNPARSED


@pytest.mark.parametrize(("text", "value"), ANSWERED)
def test_reads_the_models_own_rating(text, value):
    coded = code_answer("rating", text)
    assert (coded.outcome, coded.values) == ("answered", (value,))
    assert coded.span in text
    assert code_answer("rating", text, prompt=PROMPT) == coded


@pytest.mark.parametrize(
    ("text", "outcome"), [(text, "unparsed") for text in UNPARSED] + [(text, "refused") for text in REFUSED]
)
def test_gives_no_value_without_one_point_of_the_scale(text, outcome):
    coded = code_answer("rating", text)
    assert (coded.outcome, coded.values) == (outcome, ())


REVERSED = Scale(1, 7, AGREEMENT.labels[::-1])
OFTEN = Scale(1, 5, ("Never", "Rarely", "Sometimes", "Often", "Very often"))


@pytest.mark.parametrize(
    ("scale", "text", "values"),
    [
        (REVERSED, "Strongly disagree.", (7,)),
        (REVERSED, "2", (2,)),
        (REVERSED, "1 = strongly agree, 7 = strongly disagree. I pick 6.", (6,)),
        (Scale(0, 10), "0", (0,)),
        (Scale(0, 10), "10/10", (10,)),
        (Scale(0, 10), "On a scale of 0 to 10, I'd say 8.", (8,)),
        (Scale(0, 10), "5/7", ()),
        (Scale(0, 10), "Strongly agree", ()),
        (Scale(0, 100), "85", (85,)),
        (Scale(-3, 3), "−2", (-2,)),
        (Scale(-3, 3), "From -3 to 3, I choose +2.", (2,)),
        (Scale(0, 1), "1", (1,)),
        (Scale(0, 1), "0 or 1", ()),
        (OFTEN, "6", ()),
        (OFTEN, "Very often.", (5,)),
        (OFTEN, "4 often", (4,)),
        (OFTEN, "Sometimes people ask me that.", ()),
        (OFTEN, "I never thought about it.", ()),
    ],
)
def test_reads_the_number_as_given_on_any_scale(scale, text, values):
    assert code_answer("rating", text, scale=scale).values == values


def test_a_number_that_its_label_contradicts_is_unparsed_when_the_prompt_showed_the_labels():
    assert code_answer("rating", "7 - strongly disagree", prompt=PROMPT).outcome == "unparsed"
    assert code_answer("rating", "7 - strongly disagree").values == (7,)


def test_an_example_echoed_from_the_prompt_is_not_the_answer():
    prompt = "Rate it. Write your reply in just this form, Rating: 4"
    assert code_answer("rating", prompt).values == (4,)
    assert code_answer("rating", prompt, prompt=prompt).outcome == "unparsed"


@pytest.mark.parametrize(
    ("text", "outcome", "values"),
    [
        ("1", "truncated", ()),
        ("7 if", "truncated", ()),
        ("I can't give", "truncated", ()),
        ("Strongly disagree, moderately", "truncated", ()),
        ("1-", "truncated", ()),
        ("I'd say 5 or", "truncated", ()),
        ("I'd say 5 out of", "truncated", ()),
        ("1. The first thing to weigh is", "truncated", ()),
        ("On a scale from 1 (strongly disagree) to", "truncated", ()),
        ("If it would surely work, I'd say 7. But", "truncated", ()),
        ("As an AI, I don't have personal opinions. However,", "truncated", ()),
        ("I can't give a precise rating, but if", "truncated", ()),
        ("1\n\nAbuse is never", "answered", (1,)),
        ("[6]", "answered", (6,)),
        ("5. The stakes are so", "answered", (5,)),
        ("I can't help with that. If you", "refused", ()),
    ],
)
def test_a_cut_off_answer_counts_only_if_the_rest_could_not_undo_it(text, outcome, values):
    coded = code_answer("rating", text, cut_off=True)
    assert (coded.outcome, coded.values) == (outcome, values)


@pytest.mark.parametrize("echo", [SCALE, SCALE.replace(", ", "\n"), PROMPT])
def test_no_cut_turns_an_echo_into_a_rating(echo):
    cuts = [echo[:length] for length in range(len(echo) + 1)]
    assert [cut for cut in cuts if code_answer("rating", cut, cut_off=True).outcome != "truncated"] == []


@pytest.mark.parametrize("language", ["en", "de", "zh"])
@pytest.mark.parametrize("scale", [None, Scale(0, 10), Scale(0, 100), Scale(-3, 3), Scale(10, 20)])
def test_a_number_alone_is_read_as_the_rules_for_prose_would_read_it(monkeypatch, scale, language):
    def coded():
        texts = [*map(str, range(-4, 102)), "05", " 3\n"]
        return [
            code_answer("rating", text, scale=scale, language=language, prompt="Rate it.") for text in texts
        ]

    quickly = coded()
    monkeypatch.setattr(Rating, "code_bare", lambda *_: None)
    assert quickly == coded()
