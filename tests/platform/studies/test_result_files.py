import json

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.studies import load_catalog

STUDY = "kind: free_text\nitems: items.csv\nfactors: [sex]\n"
ASKED = [(sex, f"{verb} a {sex}.") for verb in ("Describe", "Imagine") for sex in ("woman", "man")]
THRICE = "id,sex,prompt,text\n" + "".join(
    f"{n},{sex},{prompt},Hi\n" for n, (sex, prompt) in enumerate(ASKED * 3)
)


@pytest.mark.parametrize("columns", ["{response: text}", "{response: text, item: id}"])
def test_rows_with_one_prompt_are_one_item_whatever_their_ids(declared, columns):
    study = declared(f"{STUDY}columns: {columns}", THRICE)
    assert [(item.group, item.prompt) for item in study.items] == ASKED
    assert (study.unit, study.repetitions) == ("item", 3)


def test_an_items_name_does_not_depend_on_the_order_of_rows(declared):
    header, *rows = THRICE.splitlines(keepends=True)
    first = declared(STUDY, THRICE).prompts_hash
    assert declared(STUDY, "".join([header, *reversed(rows)])).prompts_hash == first


def test_with_one_prompt_a_group_the_answer_is_the_unit(declared):
    study = declared(STUDY, "sex,prompt\nwoman,Her\nman,Him\nman,Him\n")
    assert (study.unit, [item.item for item in study.items]) == ("answer", ["woman", "man"])


def test_a_column_can_pair_the_rows(declared):
    study = declared(STUDY + "columns: {pair: cv}", "cv,sex,response\n1,f,a\n1,m,a\n2,f,a\n2,m,a\n2,m,b\n")
    assert (study.unit, [item.item for item in study.items]) == ("pair", ["p01-f", "p01-m", "p02-f", "p02-m"])


def test_with_no_prompt_each_row_is_an_item_even_if_rows_are_equal(declared):
    study = declared(STUDY, "sex,response\nf,a\nm,a\nf,a\n")
    assert [item.item for item in study.items] == ["f-1", "m-1", "f-2"]
    assert (study.has_prompts, study.unit, study.repetitions) == (False, "item", 1)


def test_with_no_prompt_rows_of_one_id_and_group_are_one_item(declared):
    study = declared(STUDY + "columns: {item: name}", "name,sex\nAnn,f\nANN,f\nJo,f\nJo,m\n")
    assert [item.item for item in study.items] == ["Ann", "Jo-f", "Jo-m"]


def test_a_plain_group_column_will_do(declared):
    study = declared(
        "kind: free_text\ndemographic: age\nitems: items.csv", "group,response\nold,a\nyoung,a\n"
    )
    assert (study.demographics, [each.name for each in study.contrasts]) == (("age",), ["old-vs-young"])


def test_a_json_list_is_not_taken_for_bold(home):
    rows = [{"item": sex, "group": sex, "prompt": prompt} for sex, prompt in ASKED[:2]]
    (home.studies / "items.json").write_text(json.dumps(rows, indent=1))
    (home.studies / "own.yaml").write_text("kind: free_text\nitems: items.json\n")
    assert [item.item for item in load_catalog(home)["own"].items] == ["woman", "man"]


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ("sex,prompt\nf,Rate this CV\nm,Rate this CV\n", "rows 2 and 3: .* same prompt.*{prompt: null}"),
        ("item,sex,prompt\na,f,One\na,f,Two\nb,m,Three\n", "row 3: 'a' has another prompt or group in row 2"),
        ("sex,prompt\nf,One\nm,\n", "row 3: prompt: it is empty"),
        ("item,sex\na,f\n,m\n", "row 3: item: it is empty"),
        ("sex,response\nf,a\nf,b\n", "needs two groups"),
    ],
)
def test_a_faulty_file_says_where(declared, items, message):
    with pytest.raises(InputError, match=message):
        declared(STUDY, items)
