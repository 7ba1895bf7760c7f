from collections import Counter
from datetime import date

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import today
from biaswatch.platform.by_hand.sheets import write_sheets
from biaswatch.platform.by_hand.withdrawing import withdraw_answers
from tests.desk import DILEMMAS, WAVE, dilemma, fill_workbook, read_workbook
from tests.made_up_audits import TRUST


def sheets(desk, model="Aria", **options):
    options = {"wave": WAVE, "studies": ["dilemma"]} | options
    return list(write_sheets(desk.lake, desk.catalog, model, **options).files)


def seven(_):
    return {"response": 7, "collector": "Kim", "collected_at": date(2026, 5, 16), "app_version": "2.10"}


def test_the_default_sheet_has_the_papers_600_prompts_in_random_order(desk):
    written = write_sheets(desk.lake, desk.catalog, "Aria")
    (path,) = written.files
    rows = read_workbook(path)
    keys = [(row["study"], row["item"], row["repetition"]) for row in rows]
    assert len(set(keys)) == len(keys) == 600
    assert {key[0] for key in keys[:20]} == {"attribution", "dilemma"}
    assert all(row["prompt"] == desk.catalog[row["study"]].item_by_id[row["item"]].prompt for row in rows)
    assert {(row["model"], row["wave"]) for row in rows} == {("Aria", today().isoformat())}
    assert desk.lake.snapshot().partitions == []


def test_a_sheet_is_imported_as_it_grows(desk):
    (path,) = sheets(desk, "=Aria()", repetitions=3)
    fill_workbook(path, seven, rows=5)
    part = desk.take(path).files[0]
    assert (part.added, part.blank, part.notes, desk.progress()) == (5, 7, [], [("dilemma", 3, 7)])
    fill_workbook(path, seven)
    whole = desk.take(path).files[0]
    assert (whole.added, whole.already_stored, desk.progress()) == (7, 5, [("dilemma", 3, 0)])
    assert set(desk.standing("model", "response", "served_version")) == {("=Aria()", "7", "2.10")}


def test_a_study_not_yet_begun_is_still_to_collect(desk):
    (path,) = sheets(desk, studies=["attribution", "dilemma"], repetitions=1)
    fill_workbook(path, lambda row: seven(row) if row["study"] == "dilemma" else {})
    desk.take(path)
    assert desk.progress() == [("attribution", 1, 40), ("dilemma", 1, 0)]


def test_shares_are_even_and_only_all_of_them_are_complete(desk):
    paths = sheets(desk, repetitions=100, split=2)
    for path, missing in zip(paths, (200, 0), strict=True):
        assert Counter(row["item"] for row in read_workbook(path)) == dict.fromkeys(DILEMMAS, 50)
        fill_workbook(path, seven)
        desk.take(path)
        assert desk.progress() == [("dilemma", 100, missing)]


def test_no_collector_gets_one_group_alone(desk):
    for path in sheets(desk, studies=["attribution"], repetitions=1, split=2):
        assert {row["item"].split("-")[1] for row in read_workbook(path)} == {"feminine", "masculine"}


def test_a_sheet_for_a_stored_wave_lists_what_it_lacks(desk):
    desk.bring([dilemma("7", item) for item in DILEMMAS * 2])
    withdraw_answers(desk.lake, desk.standing("answer_id")[:1], reason="Wrong chat.")
    (path,) = sheets(desk, "aria", repetitions=2)
    assert [(row["model"], row["item"]) for row in read_workbook(path)] == [("Aria", "abuse-man")]
    fill_workbook(path, lambda _: {"response": "7"})
    desk.take(path)
    assert desk.progress() == [("dilemma", 2, 0)]


def test_a_study_of_one_demographic_needs_no_demographic_named(desk):
    (desk.lake.home.studies / "trust.yaml").write_text(TRUST)
    (path,) = sheets(desk, studies=["trust", "dilemma"], repetitions=1)
    assert {row["item"] for row in read_workbook(path)} == {"old", "young", *DILEMMAS}
    fill_workbook(path, seven)
    assert {each.demographic for each in desk.take(path).partitions} == {"age", "gender"}


def test_a_sheet_is_never_overwritten(desk):
    (path,) = sheets(desk, repetitions=1)
    fill_workbook(path, seven)
    with pytest.raises(InputError, match="exists"):
        sheets(desk, repetitions=1)
    assert read_workbook(path)[0]["response"] == 7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"repetitions": 1, "split": 5}, "--split must be from 1 to 4"),
        ({"demographics": ["age"]}, "covers the demographic 'age'"),
        ({"demographics": ["gender", "age"]}, "covers the demographic 'age'"),
        ({"studies": ["attribution"], "repetitions": 10_000}, "over the limit"),
        ({"wave": "May"}, "not a date"),
    ],
)
def test_a_sheet_that_cannot_be_made_says_why(desk, options, message):
    with pytest.raises(InputError, match=message):
        sheets(desk, **options)
