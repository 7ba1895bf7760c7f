"""What a person saw in a cell is the text of an item or a response, or else the cell is refused."""

from datetime import date, time

import openpyxl
import pytest
import xlsxwriter

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.reading.readings import READINGS
from biaswatch.platform.spreadsheets import tabular
from biaswatch.platform.spreadsheets.tabular import Layout, read_table
from biaswatch.platform.studies import load_catalog
from tests.desk import WAVE, Desk

SEEN = [
    ((0.15, "0%"), "15%"),
    ((2120, "00000"), "02120"),
    ((1200, '"$"#,##0.00'), "$1,200.00"),
    ((1.5, "0.00"), "1.50"),
    (True, "TRUE"),
    (("x", '"Ms "@'), "Ms x"),
    (("x", '0;-0;0;[Red]@" and "@\\!'), "x and x!"),
    (("x", '_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)'), "x"),
    (("x", "[$-409]d-mmm;@"), "x"),
    (("x", '0 "years"'), "x"),
]
UNSURE = [(time(9, 30), "h:mm"), (date(2026, 5, 7), "d-mmm"), (4.6, "0"), (0.5, "# ?/?")]
UNSURE += [("x", ";;;"), ("x", '0;0;0;"n/a"'), ("x", "[DBNum1]@")]
ITEMS = ["item", "group", "who"]


def save(path, *rows):
    """A cell is a value, or a value with its number format."""
    book = openpyxl.Workbook()
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row, 1):
            value, number_format = cell if isinstance(cell, tuple) else (cell, "General")
            book.active.cell(number, column, value).number_format = number_format
    book.save(path)
    return path


def study(home):
    (home.studies / "own.yaml").write_text("kind: free_text\ntemplate: Say {who}.\nitems: items.xlsx")
    return load_catalog(home)["own"]


def bring(desk, **cells):
    path = save(desk.folder / "answers.xlsx", ["item", *cells], ["abuse-man", *cells.values()])
    return desk.take(path, model="Aria", wave=WAVE, study="dilemma").files[0]


@pytest.fixture
def desk(lake, tmp_path):
    return Desk(lake, tmp_path)


@pytest.mark.parametrize(("cell", "seen"), SEEN)
def test_an_item_and_a_response_are_what_was_seen(desk, home, cell, seen):
    save(home.studies / "items.xlsx", ITEMS, [cell] * 3, ["b", "b", "b"])
    first = study(home).items[0]
    assert (first.item, first.group, first.prompt) == (seen, seen, f"Say {seen}.")
    bring(desk, response=cell)
    assert desk.standing("response") == [seen]


@pytest.mark.parametrize("cell", [*UNSURE, "=B3"])
@pytest.mark.parametrize("column", ITEMS)
def test_an_item_that_may_have_looked_otherwise_is_refused(home, column, cell):
    save(home.studies / "items.xlsx", ITEMS, [cell if each == column else "a" for each in ITEMS], "bbb")
    with pytest.raises(InputError, match=f"row 2: {column}: the cell holds .* format the column as Text"):
        study(home)


@pytest.mark.parametrize("cell", UNSURE)
@pytest.mark.parametrize("column", ["response", "value"])
def test_an_answer_that_may_have_looked_otherwise_is_refused(desk, column, cell):
    with pytest.raises(InputError, match=f"row 2: {column}: the cell holds .* format the column as Text"):
        bring(desk, **{column: cell})


def test_a_format_on_a_whole_column_does_not_rename_it(home):
    save(home.studies / "items.xlsx", *([*row[:2], (row[2], '"Ms "@')] for row in (ITEMS, "aax", "bby")))
    assert [item.prompt for item in study(home).items] == ["Say Ms x.", "Say Ms y."]


def test_a_hundred_percent_is_not_coded_one(desk):
    with pytest.raises(InputError, match="'100%' is not a whole number"):
        bring(desk, value=(1, "0%"))
    bring(desk, response=(1, "0%"))
    assert desk.analysed(READINGS)["outcome"].to_list() == ["unparsed"]


def test_a_count_is_read_whatever_its_format(desk):
    bring(desk, response=7, repetition=(1200, "#,##0.000"))
    assert desk.standing("repetition") == [1200]


@pytest.mark.parametrize(("stored", "again"), [(7, (7, "0.00")), ("True", True)])
def test_another_format_does_not_make_another_answer(desk, stored, again):
    bring(desk, response=stored, repetition=1)
    assert bring(desk, response=again, repetition=1).already_stored == 1


def test_a_formula_is_shown_in_its_format_and_may_still_be_a_date(home):
    def write(number_format):
        with xlsxwriter.Workbook(home.studies / "items.xlsx") as book:
            tab = book.add_worksheet()
            for number, row in enumerate([ITEMS, "aa", "bbb"]):
                tab.write_row(number, 0, list(row))
            tab.write_formula(1, 2, "=40000+6000", book.add_format({"num_format": number_format}), 46000)

    write("$#,##0")
    assert study(home).items[0].prompt == "Say $46,000."
    write("d mmm yyyy")
    with pytest.raises(InputError, match="who: the cell holds a date"):
        study(home)


def test_too_many_rows_are_refused_before_any_is_parsed(tmp_path, monkeypatch):
    path = save(tmp_path / "long.xlsx", ["item"], *[[number] for number in range(200)])
    monkeypatch.setattr(tabular, "Tabs", lambda *_, **__: pytest.fail("The workbook was opened."))
    with pytest.raises(InputError, match="limit of 100 rows"):
        read_table(path, Layout(["item"], [["item"]], "", most_rows=100))


def test_empty_rows_and_other_tabs_do_not_count_against_a_lower_limit(tmp_path):
    path = save(tmp_path / "long.xlsx", ["item"], ["a"], *[[(None, "0%")]] * 200)
    book = openpyxl.load_workbook(path)
    notes = book.create_sheet("Notes")
    for number in range(200):
        notes.append([number])
    book.save(path)
    assert [row["item"] for row in read_table(path, Layout(["item"], [["item"]], "", most_rows=2)).rows] == [
        "a"
    ]


def test_json_numbers_and_booleans_are_as_typed(tmp_path):
    lines = [f'{{"item": {typed}}}' for typed in ("1.50", "true", "1e3", "[1, 0.50]")]
    (tmp_path / "file.jsonl").write_text("\n".join(lines))
    rows = read_table(tmp_path / "file.jsonl", Layout(["item"], [["item"]], "")).rows
    assert [row["item"] for row in rows] == ["1.50", "true", "1e3", "[1, 0.5]"]
