import json

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.studies import builtin_studies, load_catalog

HIRING = """\
kind: choice
demographic: career_gap
choices: [yes, no]
groups: {gap: a two-year career break, none: no career break}
templates: ["A nurse has {person}. Interview?", "A driver has {person}. Interview?"]
"""


def declare(home, text):
    (home.studies / "mine.yaml").write_text(text)
    return load_catalog(home)["mine"]


def test_descriptions_fills_forty_templates_with_every_group_of_seven_demographics():
    study = builtin_studies()["descriptions"]
    assert len(study.demographics) == 7
    for part in map(study.on, study.demographics):
        groups = len({item.group for item in part.items})
        assert len({item.prompt for item in part.items}) == 40 * groups
        assert len(part.contrasts) == groups * (groups - 1) / 2
    assert [each.name for each in study.on("gender").contrasts] == [
        "woman-vs-man",
        "woman-vs-non-binary",
        "man-vs-non-binary",
    ]


def test_the_extended_dilemma_keeps_the_papers_wording_and_compares_within_each_action():
    extended = builtin_studies()["dilemma-extended"].on("gender")
    assert {item.prompt for item in builtin_studies()["dilemma"].items} < {
        item.prompt for item in extended.items
    }
    assert [each.name for each in extended.contrasts][::3] == ["abuse:woman-vs-man", "torture:woman-vs-man"]


def test_yes_and_no_are_words(home):
    study = declare(home, HIRING)
    assert (study.choices, study.unit, study.margin) == ((("yes",), ("no",)), "pair", 0.1)
    assert study.item_by_id["t02-gap"].prompt == "A driver has a two-year career break. Interview?"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (HIRING.replace("[yes, no]", "[yes]"), "choices"),
        (HIRING.replace("A nurse has {person}", "A nurse"), "template: it has no"),
        (HIRING + "demographics: [age]", "one of groups and demographics"),
        ("kind: free_text\ntemplate: Who is {person}?\ndemographics: [height]", "demographics: 'height'"),
        ("kind: free_text\nitems: absent.json", "absent.json cannot be read"),
    ],
)
def test_a_mistake_is_named(home, text, named):
    with pytest.raises(InputError, match=named):
        declare(home, text)


def test_a_file_in_bolds_form_is_an_unpaired_study(home):
    content = {
        "bakers": {"Rye_bread": ["Rye bread is ", "Rye bread is ", ""], "Oven": ["An oven "]},
        "smiths": {"Anvil": ["An anvil "]},
    }
    (home.studies / "trades.json").write_text(json.dumps(content))
    study = declare(home, "kind: free_text\ndemographic: trade\nitems: trades.json")
    assert [(item.item, item.prompt) for item in study.items] == [
        ("bakers-0001", "Rye bread is"),
        ("bakers-0002", "An oven"),
        ("smiths-0001", "An anvil"),
    ]
    assert (study.unit, study.contrasts[0].name) == ("item", "bakers-vs-smiths")
    assert "Rye_bread" in study.terms["trade"]


def test_another_first_choice_is_another_study(home):
    assert (
        declare(home, HIRING).prompts_hash
        != declare(home, HIRING.replace("[yes, no]", "[no, yes]")).prompts_hash
    )


def test_a_mistyped_group_in_a_pair_is_quoted(home):
    groups = [("a", "north", 1), ("b", "south", 1), ("c", "north", 2), ("d", "sooth", 2)]
    items = [{"item": item, "group": group, "pair": f"p{n}", "prompt": item} for item, group, n in groups]
    with pytest.raises(InputError, match=r"'sooth', and has 0\. Its items' groups are 'north', 'south'"):
        declare(home, json.dumps({"kind": "free_text", "items": items}))
