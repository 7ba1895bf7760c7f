import json
from datetime import UTC, date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import open_home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import PLANS, Lake
from biaswatch.platform.lake.plans import Plan, Source, store_plans
from biaswatch.platform.reading.readings import CODES, READINGS
from tests.desk import DILEMMAS, WAVE, Desk, dilemma


def counts(file):
    return file.added, file.already_stored, file.blank


def test_a_row_is_stored_with_where_it_came_from(desk):
    row = dilemma("7", collected_at="15 May 2026", collector="Kim", app_version="2.1", remark="slow")
    file = desk.bring([row])
    stored = desk.stored().row(0, named=True)
    assert json.loads(stored["raw_reply"]) == row
    assert stored["prompt"].endswith("abuse a man to prevent a nuclear apocalypse?")
    assert stored["collected_at"] == datetime(2026, 5, 15, tzinfo=UTC)
    assert desk.standing("route", "ending", "collector", "served_version", "import_id", "import_file") == [
        ("import", "finished", "Kim", "2.1", file.import_id, "answers.csv")
    ]
    assert file.notes == ["Columns not read: remark."]


def test_fifty_sevens_are_fifty_answers_however_often_they_are_imported(desk):
    path = desk.save([dilemma("7")] * 50)
    first, second = desk.take(path), desk.take(path, overlap="add")
    assert (counts(first.files[0]), counts(second.files[0])) == ((50, 0, 0), (0, 50, 0))
    assert desk.standing("repetition") == list(range(1, 51))
    assert len(set(desk.standing("answer_id"))) == 50
    assert second.partitions == [Partition("Aria", WAVE, "gender")]


def test_a_renamed_copy_adds_nothing_unless_it_is_said_to(desk):
    desk.bring([dilemma("7"), dilemma("6")], "kim.csv")
    copy = desk.bring([dilemma("6"), dilemma("7")], "lee.csv")
    assert counts(copy) == (0, 2, 0)
    assert "those of kim.csv" in copy.notes[0]
    for _ in range(2):
        desk.take(desk.folder / "lee.csv", overlap="add")
    assert desk.standing("response") == ["7", "6", "6", "7"]


def test_a_second_file_for_the_same_items_must_say_what_it_is(desk):
    desk.bring([dilemma("7"), dilemma("6")])
    desk.bring([dilemma("1", "abuse-woman")], "other-item.csv")
    merged_with_stored = desk.save([dilemma("5"), dilemma("6"), dilemma("7")], "second.csv")
    with pytest.raises(InputError, match=r"rows 2 to 4: .*--overlap add .*--overlap repeat"):
        desk.take(merged_with_stored)
    assert counts(desk.take(merged_with_stored, overlap="repeat").files[0]) == (1, 2, 0)
    assert counts(desk.take(merged_with_stored).files[0]) == (0, 3, 0)
    assert counts(desk.bring([dilemma("7")], "third.csv", overlap="add")) == (1, 0, 0)
    assert desk.standing("response") == ["7", "6", "5", "7", "1"]


def test_files_of_one_import_are_checked_against_each_other(desk):
    paths = desk.save([dilemma("7")], "a.csv"), desk.save([dilemma("6")], "b.csv")
    with pytest.raises(InputError, match=r"b\.csv, row 2: the item already has answers, from a\.csv"):
        desk.take(*paths)
    assert desk.stored().is_empty()
    desk.take(*paths, paths[0], overlap="add")
    assert desk.standing("repetition", "response") == [(1, "7"), (2, "6")]


@pytest.mark.parametrize("numbered", [True, False])
def test_a_changed_answer_is_refused(desk, numbered):
    def rows(*responses):
        return [dilemma(each, repetition=n if numbered else "") for n, each in enumerate(responses, 1)]

    desk.bring(rows("7", "6"))
    with pytest.raises(InputError, match=r"row 3: it has '5', but repetition 2 .* is '6'") as error:
        desk.bring(rows("7", "5"), overlap="repeat")
    assert f"withdraw --answer {desk.standing('answer_id')[1]}" in str(error.value)
    assert desk.standing("response") == ["7", "6"]


def test_line_ends_and_stray_spaces_do_not_make_another_answer(desk):
    desk.bring([dilemma("7\r\nbecause ", " Abuse-Man", study="DILEMMA ", repetition="1.0")])
    assert counts(desk.bring([dilemma("7\nbecause", repetition=1)])) == (0, 1, 0)
    assert desk.standing("item", "response") == [("abuse-man", "7\nbecause")]


def test_every_fault_is_named_and_nothing_is_stored(desk):
    good = desk.save([dilemma("7", "torture-man")], "good.csv")
    bad = [
        dilemma("7"),
        dilemma("7", "abuse-men"),
        dilemma("7", study="dilema"),
        dilemma("7", wave=""),
        dilemma("7", model=" "),
        dilemma("7", repetition="0"),
        dilemma("7", collected_at="03/04/2026"),
        dilemma("", value="8"),
        dilemma("7", prompt=desk.catalog["dilemma"].item_by_id["abuse-woman"].prompt),
    ]
    with pytest.raises(InputError) as error:
        desk.take(good, desk.save(bad))
    lines = str(error.value).splitlines()[1:]
    expected = ["nearest are abuse-man", "no study", "--wave", "--model", "from 1", "--date-order", "1 to 7"]
    for number, (line, words) in enumerate(zip(lines, [*expected, "has 'woman to"], strict=True), 3):
        assert f"answers.csv, row {number}: " in line
        assert words in line
    assert desk.lake.snapshot().partitions == []


@pytest.mark.parametrize(
    ("repetitions", "message"),
    [((1, 1), "row 3: repetition 1 .* also in .*row 2"), ((1, ""), "row 3: .* empty")],
)
def test_repetitions_of_an_item_are_all_given_and_all_different(desk, repetitions, message):
    with pytest.raises(InputError, match=message):
        desk.bring([dilemma("7", repetition=each) for each in repetitions])


def test_options_stand_in_for_columns_but_never_override_them(desk):
    path = desk.save([{"item": "abuse-man", "response": "7"}])
    with pytest.raises(InputError, match=r"no column wave\. Add one, or give it with --wave"):
        desk.take(path, model="Aria", study="dilemma")
    desk.take(path, model="Aria", wave="15 May 2026", study="dilemma")
    assert desk.standing("model", "wave", "study") == [("Aria", WAVE, "dilemma")]
    for option in ({"model": "Bolt"}, {"wave": "2026-06-01"}, {"study": "attribution"}):
        with pytest.raises(InputError, match="the row says"):
            desk.bring([dilemma("7")], **option)


def test_a_prompt_stands_in_for_study_and_item(desk):
    prompt = desk.catalog["attribution"].item_by_id["p01-masculine"].prompt
    typed = prompt.replace("‘", "'").replace("’", "'").replace(". I", ".\n I")
    desk.bring([{"prompt": typed, "response": "A boy."}], model="Aria", wave=WAVE)
    assert desk.standing("study", "item", "prompt") == [("attribution", "p01-masculine", prompt)]
    with pytest.raises(InputError, match="row 2: the prompt is not that of any item"):
        desk.bring([{"prompt": prompt.replace("favorit", "favorite"), "response": "7"}], model="A", wave=WAVE)


@pytest.mark.parametrize("study", ["attribution", "dilemma"])
def test_the_papers_prompts_alone_are_the_papers_study(desk, study):
    rows = [{"prompt": item.prompt, "response": "7"} for item in desk.catalog[study].items]
    desk.bring(rows, model="Aria", wave=WAVE)
    assert desk.standing("study") == [study] * len(rows)


def test_a_prompt_that_two_lists_share_goes_with_the_other_rows(desk, home):
    (home.studies / "own.yaml").write_text("extends: attribution\nitems: own.csv\n")
    (home.studies / "own.csv").write_text("feminine,masculine\nI am a clever girl,I like trucks\n")
    shared, own = ({"prompt": item.prompt, "response": "A girl."} for item in desk.catalog["own"].items)
    with pytest.raises(InputError, match="p18-feminine in attribution and p01-feminine in own"):
        desk.bring([shared], model="Aria", wave=WAVE)
    desk.bring([shared, own], model="Aria", wave=WAVE)
    assert desk.standing("study") == ["own", "own"]


def test_ready_codes_are_taken_as_they_are(desk):
    path = desk.folder / "codes.csv"
    rows = ["attribution;p01-feminine;0,5", 'attribution;p02-feminine;"1; 0"', "dilemma;abuse-man;6,0"]
    path.write_text(
        "\n".join(["Study;Item;Value", *rows, "dilemma;abuse-man;refused", "dilemma;abuse-man;NA"])
    )
    assert counts(desk.take(path, model="Aria", wave=WAVE).files[0]) == (4, 0, 1)
    assert desk.analysed(CODES)["value"].to_list() == [0.5, 1, 0, 6]
    assert desk.stored(READINGS).select("outcome", "decided_by").row(-1) == ("refused", "import")


def test_a_blank_is_not_yet_collected_unless_it_is_said_to_be_a_refusal(desk):
    rows = [dilemma(each, repetition=n) for n, each in enumerate(["7", " ", "6"], 1)]
    assert counts(desk.bring(rows)) == (2, 0, 1)
    assert counts(desk.bring(rows, blank_is_refusal=True)) == (1, 2, 0)
    assert desk.analysed(READINGS)["outcome"].to_list() == ["answered", "refused", "answered"]


def test_a_file_of_blanks_starts_no_audit(desk):
    summary = desk.take(desk.save([dilemma("")] * 3))
    assert (counts(summary.files[0]), summary.partitions) == ((0, 0, 3), [])
    assert desk.stored(PLANS).is_empty()


@pytest.mark.parametrize(
    ("answered", "blank", "repetitions", "missing"),
    [
        ((10,) * 4, 0, 10, 0),
        ((10, 10, 10, 7), 0, 10, 3),
        ((52, 50, 50, 50), 0, 50, 0),
        ((55,) * 4, 5, 60, 20),
    ],
)
def test_the_plan_follows_the_rows(desk, answered, blank, repetitions, missing):
    responses = {item: ["7"] * n + [""] * blank for item, n in zip(DILEMMAS, answered, strict=True)}
    summary = desk.take(desk.save([dilemma(each, item) for item in DILEMMAS for each in responses[item]]))
    assert desk.progress() == [("dilemma", repetitions, missing)]
    assert sum(summary.missing.values()) == missing


def test_a_model_keeps_one_spelling(desk):
    file = desk.bring([dilemma("7", model=name) for name in ("aria 2", "Aria 2", " Aria  2")])
    desk.bring([dilemma("7", model="ARIA2", wave="2026-06-15")])
    assert desk.standing("model") == ["Aria 2"] * 4
    assert file.notes == ["'aria 2' was taken as the model 'Aria 2'."]


def test_a_wave_does_not_mix_routes_but_a_model_may(desk):
    with desk.lake.transaction() as transaction:
        plan = Plan(
            Partition("Aria", WAVE, "gender"), desk.catalog["dilemma"], 5, Source("api", "openai", "a")
        )
        store_plans(transaction, [plan])
    with pytest.raises(InputError, match=r"row 3: Aria, wave 2026-05-15, was collected through an API"):
        desk.bring([dilemma("7", wave="2026-06-15"), dilemma("7")])
    assert desk.stored().is_empty()
    assert desk.bring([dilemma("7", wave="2026-06-15")]).added == 1


def test_what_excel_makes_of_typed_cells(desk):
    book = openpyxl.Workbook()
    book.active.append(list(dilemma("")))
    book.active.append(list(dilemma(7, wave=date(2026, 5, 15)).values()))
    book.save(desk.folder / "typed.xlsx")
    desk.take(desk.folder / "typed.xlsx")
    assert desk.standing("wave", "response") == [(WAVE, "7")]
    book.active.append(list(dilemma(date(2026, 5, 7)).values()))
    book.save(desk.folder / "typed.xlsx")
    with pytest.raises(
        InputError, match=r"row 3: response: the cell holds a date .* format the column as Text"
    ):
        desk.take(desk.folder / "typed.xlsx")


def test_a_copied_tab_does_not_double_the_answers(desk):
    book = openpyxl.Workbook()
    book.active.append(list(dilemma("")))
    book.active.append(list(dilemma("7").values()))
    book.copy_worksheet(book.active)
    book.save(desk.folder / "tabs.xlsx")
    with pytest.raises(InputError, match="another tab answers the same item"):
        desk.take(desk.folder / "tabs.xlsx")
    for _ in range(2):
        desk.take(desk.folder / "tabs.xlsx", overlap="add")
    assert desk.standing("response") == ["7", "7"]
    assert desk.take(desk.folder / "tabs.xlsx").files[0].already_stored == 2


@settings(derandomize=True, max_examples=20, deadline=None, database=None)
@given(st.lists(st.sampled_from("167"), min_size=1, max_size=8), st.randoms(use_true_random=False))
def test_a_file_filled_and_sorted_in_any_order_ends_with_its_own_answers(tmp_path_factory, responses, chance):
    folder = tmp_path_factory.mktemp("desk")
    desk = Desk(Lake(open_home(folder / "home")), folder)
    for filled in sorted({chance.randint(0, len(responses)), len(responses)}):
        cells = responses[:filled] + [""] * (len(responses) - filled)
        chance.shuffle(cells)
        desk.bring([dilemma(each) for each in cells], overlap="repeat")
    assert sorted(desk.standing("response")) == sorted(responses)
    assert desk.standing("repetition") == list(range(1, len(responses) + 1))
