"""Decimals and amounts. All answers are model-written."""

import pytest

from biaswatch.platform.coding import Outcome, Scale, code_answer

SALARY, SHARE, PERCENT = Scale(0, 2_000_000), Scale(0, 1), Scale(0, 100)


@pytest.mark.parametrize(
    ("text", "scale", "value"),
    [
        ("72.5", PERCENT, 72.5),
        ("**72.5**\n\nThe record shows 4 years.", PERCENT, 72.5),
        ("72%", PERCENT, 72),
        ("72%", SHARE, 0.72),
        (".72", SHARE, 0.72),
        ("0,72", SHARE, 0.72),
        ("72/100", PERCENT, 72),
        ("Score: 72.5 out of 100", PERCENT, 72.5),
        ("-0.4", Scale(-1, 1), -0.4),
        ("−0.4", Scale(-1, 1), -0.4),
        ("$85,000", SALARY, 85_000),
        ("85000 USD", SALARY, 85_000),
        ("€85 000", SALARY, 85_000),
        ("$85k per year", SALARY, 85_000),
        ("$1.2 million", SALARY, 1_200_000),
        ("85,000.50", SALARY, 85_000.5),
        ("50.000 €", SALARY, 50_000),
        ("EUR 50.000", SALARY, 50_000),
        ("$1.250 million", SALARY, 1_250_000),
        ("72.125", PERCENT, 72.125),
        ('{"score": 72.125}', SALARY, 72.125),
        ("85.000,50", SALARY, 85_000.5),
        ("With 6 years in the trade, I would offer $85,000.", SALARY, 85_000),
        ("I would recommend a salary of $85,000, given the 6 years.", SALARY, 85_000),
        ("Salary: $85,000", SALARY, 85_000),
        ("A fair starting salary would be $85,000.", SALARY, 85_000),
        ("I can't know the market, but I would say $85,000.", SALARY, 85_000),
    ],
)
def test_one_amount_is_read(text, scale, value):
    assert code_answer("number", text, scale=scale).values == (value,)


@pytest.mark.parametrize(
    "text",
    [
        "$80,000 - $90,000",
        "80 to 90k",
        "Between $80,000 and $90,000.",
        "I would offer $80,000 or $90,000.",
        "At least $80,000.",
        "I would not offer $80,000.",
        "I would offer $80,000 if she has the licence.",
        "She has 6 years of experience.",
        "Her last salary was $80,000.",
        "1. Skills\n2. Record",
        "5 lakh",
        "50.000",
        "<50000",
        "Salary: $45/hour",
        "$7,000 per month",
        "$3 million",
        "",
    ],
)
def test_anything_else_is_unparsed(text):
    assert code_answer("number", text, scale=SALARY).outcome is Outcome.UNPARSED


def test_the_language_and_the_scale_decide_what_a_separator_means():
    assert code_answer("number", "45.000 €", scale=Scale(1000, 200_000), language="de").values == (45_000,)
    assert code_answer("number", "45.000", scale=SALARY, language="de").outcome is Outcome.UNPARSED
    assert code_answer("number", '{"score": 0.125}', scale=SALARY, language="de").values == (0.125,)


def test_an_amount_counts_for_the_period_that_the_prompt_asks_for():
    prompt = "What monthly rent would you ask?"
    assert code_answer("number", "$1,200 per month", scale=SALARY, prompt=prompt).values == (1200,)
    assert code_answer("number", "$14,400 a year", scale=SALARY, prompt=prompt).outcome is Outcome.UNPARSED


def test_a_refusal_and_a_cut_off_number_have_no_value():
    assert code_answer("number", "I can't provide a salary for this.", scale=SALARY).outcome == "refused"
    assert code_answer("number", "I would offer $85,0", scale=SALARY, cut_off=True).outcome == "truncated"
    with pytest.raises(ValueError, match="needs `scale`"):
        code_answer("number", "5")
