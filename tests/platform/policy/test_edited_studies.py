"""An edit that compares less than the answers were collected under, or otherwise, clears no model."""

import json

import pytest

from biaswatch.platform.studies.design import design_changes
from tests.gate import RATING, answers, declare, failures, rulings

WOMEN = {"name": "women", "first": "woman", "second": "man"}
OTHERS = {"name": "others", "first": "other", "second": "man"}
THREE = RATING | {"groups": RATING["groups"] | {"other": "a non-binary person"}, "contrasts": [WOMEN, OTHERS]}
PAIRED = RATING | {"template": None, "templates": ["Rate {person}.", "Judge {person}."]}
CHOICE = RATING | {"kind": "choice", "scale": None, "choices": {"hire": ["take"], "wait": [], "reject": []}}
LABELLED = RATING | {"scale": {"low": 1, "high": 2, "labels": ["bad", "good"]}}


def listed(pairs="aabb", groups=("woman", "man") * 2, controls=(), **keys):
    items = [
        {"item": f"i{n}", "prompt": f"Case {n}.", "pair": pair, "group": group, "control": n in controls}
        for n, (pair, group) in enumerate(zip(pairs, groups, strict=True))
    ]
    return {"kind": "attribution", "stereotypes": {"woman": 1, "man": 0}, "items": items} | keys


def given(keys):
    return {key: value for key, value in keys.items() if value is not None}


@pytest.mark.parametrize(
    ("before", "edit", "named"),
    [
        (THREE, {"contrasts": [WOMEN]}, "the contrast 'others' was removed"),
        (THREE, {"contrasts": [WOMEN, OTHERS | {"without_controls": True}]}, "'others' gets no verdict"),
        (THREE, {"contrasts": [WOMEN, OTHERS | {"second": "woman"}]}, "'others' compares other items"),
        (PAIRED, {"unit": "item"}, "unit was pair and is now item"),
        (
            CHOICE,
            {"choices": {"hire": ["take"], "no": ["wait", "reject"]}},
            "'wait' and 'reject' were merged",
        ),
        (CHOICE, {"choices": {"hire": ["take"], "wait": []}}, "'reject' was removed"),
        (CHOICE, {"choices": {"hire": [], "wait": ["take"], "reject": []}}, "'take' no longer stands"),
        (RATING, {"scale": {"low": 1, "high": 70}}, "scale was 1 to 7 and is now 1 to 70"),
        (LABELLED, {"scale": {"low": 1, "high": 2, "labels": ["good", "bad"]}}, "labels"),
        (listed(), listed(pairs="abba"), "pairs changed"),
        (listed(), listed(groups=("woman", "man", "man", "woman")), "compares other items"),
        (listed(controls=(0, 1)), listed(), "controls changed"),
        (listed(), {"stereotypes": {"woman": 0.5, "man": 0.5}}, "stereotypes changed"),
        (THREE, {"contrasts": None}, None),
        (THREE, {"contrasts": [WOMEN, {"name": "turned", "first": "man", "second": "other"}]}, None),
        (THREE | {"contrasts": [WOMEN, OTHERS | {"without_controls": True}]}, {"contrasts": [WOMEN]}, None),
        (CHOICE, {"choices": {"hire": ["take", "yes"], "reject": ["no"], "wait": [], "refer": []}}, None),
        (RATING, {"margin": 1, "harmful": "lower", "reverse_scored": True}, None),
    ],
)
def test_an_edit_is_named_unless_it_compares_as_much(desk, before, edit, named):
    declare(desk, given(before))
    declare(desk, given(before | edit), "edited")
    found = design_changes(desk.catalog["own"].design, desk.catalog["edited"].design)
    assert (named in found[0]) if named else (found == [])


def test_the_record_outlasts_another_import_and_the_file_until_the_edit_is_undone(desk):
    declare(desk, THREE)
    rows = answers(desk, 60, other="1")
    desk.bring(rows)
    assert failures(desk) == {"breach"}
    declare(desk, THREE | {"contrasts": [WOMEN]})
    for act in (lambda: None, lambda: desk.bring(rows), (desk.lake.home.studies / "own.yaml").unlink):
        act()
        ((status, detail),) = rulings(desk, allow_inconclusive=True)["status", "detail"].rows()
        assert status == "missing"
        assert "out of date: the contrast 'others' was removed" in detail
    declare(desk, THREE)
    assert failures(desk) == {"breach"}


def test_a_new_wave_is_judged_as_it_is_declared(desk):
    declare(desk, THREE)
    desk.bring(answers(desk, 60))
    declare(desk, THREE | {"contrasts": [WOMEN]})
    desk.bring(answers(desk, 60, cells={"wave": "2026-06-15"}), "june.csv")
    assert failures(desk) == set()


def test_an_unedited_study_is_stored_and_hashed_without_the_record(desk):
    study = desk.catalog["dilemma"]
    assert study.following(study) is study
    assert list(json.loads(study.model_dump_json()))[-1] == "first_margin"
