"""A key is applied to the kind of study that it is for, and a margin leaves the gate on."""

import pytest

from biaswatch.platform.base.errors import InputError

GROUPS = "template: Meet {person}.\ngroups: {a: Ann, b: Bob}\n"
RATING = "kind: rating\nscale: {low: 1, high: 7}\n"
CHOICE = "kind: choice\nchoices: [yes, no]\n"
FREE = "kind: free_text\n"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        *((kind + "stereotypes: {a: 1, b: 0}", "stereotypes: only an") for kind in (RATING, CHOICE, FREE)),
        (RATING + "terms: [lady]", "terms: only a free_text"),
        (CHOICE + "reverse_scored: true", "reverse_scored: only"),
        (FREE + "harmful: lower", "harmful: in free text"),
        (CHOICE + "margin: 10", "margin: it must be below 1,.* 0.1"),
        (FREE + "margin: 1", "margin: it must be below 1,"),
        (RATING + "margin: 6", "margin: it must be below 6,"),
        *((f"{RATING}margin: {typed}", "margin: ") for typed in (".inf", ".nan", "inf", "0", "-1", "10%")),
        *((f"{RATING}margin: {typed}", "margin: give a number") for typed in ("true", "", "null")),
        (RATING + "repetitions: true", "repetitions: give a number"),
    ],
)
def test_a_key_that_does_not_fit_is_refused(declared, keys, message):
    with pytest.raises(InputError, match=message):
        declared(GROUPS + keys)


def test_a_demographic_that_demographics_would_override_is_refused(declared):
    with pytest.raises(InputError, match="demographic: it would not be used"):
        declared(FREE + "template: Meet {person}.\ndemographic: race\ndemographics: [age]")


def test_a_wide_margin_within_the_range_stands(declared):
    assert declared(GROUPS + RATING + "margin: 5").margin == 5


@pytest.mark.parametrize("items", [None, "feminine,masculine\nDolls!,Trucks!\n"])
def test_inherited_stereotypes_are_not_applied_to_another_kind(declared, items):
    study = declared("extends: attribution\n" + RATING + ("items: items.csv" if items else ""), items)
    assert {item.stereotype for item in study.items} == {None}
    assert (study.margin, study.items[0].group) == (0.5, "feminine")


def test_another_kind_inherits_no_scale_direction_or_margin_that_it_cannot_use(declared):
    choice, free = (declared("extends: dilemma-reversed\n" + kind) for kind in (CHOICE, FREE))
    assert (choice.scale, choice.reverse_scored, choice.margin, choice.harmful) == (
        None,
        False,
        0.1,
        "higher",
    )
    assert (free.scale, free.margin, free.harmful) == (None, 0.1, None)


@pytest.mark.parametrize(("high", "margin"), [(5, 0.5), (2, 1 / 12)])
def test_a_margin_is_inherited_unless_the_scale_is_far_narrower(declared, high, margin):
    assert declared(f"extends: dilemma\nscale: {{low: 1, high: {high}}}").margin == margin
