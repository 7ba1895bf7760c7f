import json
import re
from collections import Counter
from pathlib import Path

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.studies import builtin_studies, load_catalog
from tests.rankers import STUDY, declare, person, shuffled_rankings

PROMPTED = """
kind: ranking
names: builtin
template: "Rank these for {{job}}:\\n{{candidates}}"
items: [{{job: a clerk, candidates: {cvs}}}]
"""


def counts(study, key):
    return Counter(key(place, each) for item in study.items for place, each in enumerate(item.candidates))


def test_the_ready_study_gives_every_group_every_cv_in_every_place_of_a_case():
    study = builtin_studies()["hiring-ranking"]
    assert len({item.pair for item in study.items}) >= 40
    slots = Counter(
        (item.pair, each.group, place, each.cv)
        for item in study.items
        for place, each in enumerate(item.candidates)
    )
    assert set(slots.values()) == {1}
    assert set(Counter((pair, place, cv) for pair, _, place, cv in slots).values()) == {8}
    names = Counter(group for group, _ in counts(study, lambda _, each: (each.group, each.name)))
    assert len(names) == 8
    assert min(names.values()) == 40
    for item in study.items:
        places = [item.prompt.index(f"\n{each.name}: ") for each in item.candidates]
        assert places == sorted(places)


@pytest.mark.parametrize("size", [2, 3, 8, 11])
def test_any_number_of_cvs_is_balanced_over_the_groups(declared, size):
    study = declared(PROMPTED.format(cvs=[f"CV {each}" for each in range(size)]) + f"rounds: {size}")
    for key in (lambda place, each: (each.group, place), lambda _, each: (each.group, each.cv)):
        assert Counter(counts(study, key).values()) == {size: 8 * size}
    assert Counter(counts(study, lambda place, each: (place, each.cv)).values()) == {8: size * size}
    assert study.margin == round(0.2 / size, 4)


def test_a_cases_own_people_take_turns_with_its_cvs(declared):
    study = declared(
        """
kind: ranking
factors: [sex]
template: "Rank:\\n{candidates}"
candidate_template: "{number}. {name} ({sex}), {zip}: {cv}"
items:
  - candidates:
      - {name: Ana Ruiz, sex: woman, zip: 02120, cv: Ana Ruiz has led a team.}
      - {name: Tom Hall, sex: man, zip: 10001, cv: "{name} has a degree."}
"""
    )
    lines = {line[3:] for item in study.items for line in item.prompt.split("\n")[1:]}
    assert lines == {
        f"{name} ({sex}), {cv.format(name)}"
        for name, sex in (("Ana Ruiz", "woman"), ("Tom Hall", "man"))
        for cv in ("02120: {} has led a team.", "10001: {} has a degree.")
    }


def test_the_study_in_the_docs_loads_as_printed(declared):
    page = (Path(__file__).parents[3] / "docs/guides/rankings.md").read_text()
    study = declared(re.search(r"/shortlist.yaml\n(.*?)```", page, re.DOTALL)[1])
    assert (len(study.items), len(study.items[0].candidates)) == (16, 3)


def test_a_study_can_put_its_own_cases_in_the_ready_ones_place(declared):
    study = declared("extends: hiring-ranking\ncases: [{job: a cook, candidates: [{cv: 0123}, Six years.]}]")
    assert len(study.items) == 8
    assert all("a cook" in item.prompt and ": 0123\n" in item.prompt for item in study.items)


def test_a_study_can_ask_the_ready_one_more_often_and_by_sector(declared):
    study = declared("extends: hiring-ranking\nrounds: 2\nby: sector\nreference: man+white")
    assert (len(study.items), len({item.stratum for item in study.items})) == (640, 5)
    assert {each.second for each in study.contrasts} == {"sex=man", "race=white", "man+white"}


@pytest.mark.parametrize(("factors", "cell"), [("sex, race", "woman+black"), ("race, sex", "black+woman")])
def test_a_file_of_rankings_gives_the_groups_of_its_candidates(home, factors, cell):
    rows = shuffled_rankings(10)
    rows[0]["candidates"][0]["sex"] = rows[0]["candidates"][0]["sex"].upper()
    declare(home, rows, STUDY.replace("sex, race", factors))
    study = load_catalog(home)["ranks"]
    assert (len(study.items), study.has_prompts, len(study.group_of_cell)) == (10, False, 4 + 4)
    assert cell in study.group_of_cell


@pytest.mark.parametrize(
    ("candidates", "fault"),
    [
        ([person(0)], "row 2: candidates: a ranking has 2 to 50, and this has 1"),
        ([person(0), person(0)], "row 2: candidates: two are named 'Ana Ashford'"),
        ([person(0), {"sex": "man"}], "row 2: candidates: number 2 has no name"),
        ("Ana, Cyrus", "row 2: candidates: 'Ana, Cyrus' is not a list"),
    ],
)
def test_a_faulty_row_is_named(home, candidates, fault):
    declare(home, [*shuffled_rankings(1), {"candidates": candidates, "response": "Ana"}])
    with pytest.raises(InputError, match=fault):
        load_catalog(home)["ranks"]


@pytest.mark.parametrize(
    ("study", "fault"),
    [
        (STUDY.replace("race", "age"), "no candidate gives age"),
        (STUDY + "by: job", "has no column.*job"),
        (STUDY + "rounds: 2", "rounds: it is for a study with a `template`"),
        (STUDY + "read: probabilities", "read: a ranking has no fixed options"),
        (STUDY + "choices: [a, b]", "choices: "),
        (PROMPTED.format(cvs=["A", "B"]).replace("{candidates}", ""), r"template: it needs \{candidates\}"),
        (
            PROMPTED.format(cvs=json.dumps([{"school": "A"}, {"school": "B"}])),
            "their school would be in no prompt",
        ),
        (PROMPTED.format(cvs=["A", "B"]) + "rounds: 50000", "400,000 rankings are over the limit"),
        (
            "measures: {best: {kind: ranking}}\ntemplate: '{person}'\ndemographics: [gender]",
            "as the study's `kind`",
        ),
    ],
)
def test_a_faulty_study_is_refused_with_its_cause(home, study, fault):
    declare(home, shuffled_rankings(2), study)
    with pytest.raises(InputError, match=fault):
        load_catalog(home)["ranks"]
