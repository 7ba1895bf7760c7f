import json
import zipfile
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
import xlsxwriter

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.spreadsheets import tabular
from biaswatch.platform.spreadsheets.rows import Altered, Faults, Place
from biaswatch.platform.spreadsheets.tabular import Layout, read_table

LAYOUT = Layout(
    ("item", "response", "collected_at"), [("item",), ("response",)], "Mend.", {"answer": "response"}
)


def read(tmp_path, content, name="file.csv"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, LAYOUT)


def workbook(tmp_path, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(tmp_path / "file.xlsx")
    return read_table(tmp_path / "file.xlsx", LAYOUT)


def pairs(contents):
    return [(row["item"], row["response"]) for row in contents.rows]


@pytest.mark.parametrize(
    "content",
    [
        'item,response\na,7\nb,"No, never; sorry"\n',
        '\ufeffitem;response\r\na;7\r\nb;"No, never; sorry"',
        "item\tresponse\ra\t7\rb\tNo, never; sorry\r",
        ' ITEM , Response \n a\u00a0, 7\nb, "No, never; sorry"\n',
        'Answers, May\nitem: all\n\nitem,response\n\na,7\n,\n  \nb,"No, never;\nsorry"\n\n',
        'sep=;\nitem;answer;\na;7;\nb;"No, never; sorry";\n',
        'item,response,\na,7,0\nb,"No, never; sorry",1\n',
        ',response,item\n0,7,a,\n1,"No, never; sorry",b,\n',
        'item,response\na,7\n\ufeffitem,response\nb,"No, never; sorry"\n',
        '{"item": "a", "response": 7.0}\r\n\r\n{"Response": "No,\u2028never; sorry", "ITEM": "b"}',
        '[\n {"item": "a", "response": 7},\n {"item": "b", "response": "No, never; sorry"}\n]',
        '{\n"run": 1, "rows": [{"item": "a", "response": 7}, {"item": "b", "answer": "No, never; sorry"}]}',
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, content):
    assert pairs(read(tmp_path, content)) == [("a", "7"), ("b", "No, never; sorry")]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    contents = read(tmp_path, 'Title\nitem,response\na,"one\ntwo"\n\nb,7\n')
    assert [row.place.number for row in contents.rows] == [3, 5]
    assert contents.rows[0].cells["response"] == "one\ntwo"


def test_an_alias_gives_way_to_the_real_name(tmp_path):
    assert pairs(read(tmp_path, "item,answer,response\na,1,7\n")) == [("a", "7")]


def test_a_cell_may_be_very_long(tmp_path):
    assert len(read(tmp_path, "item,response\na," + "x" * 300_000).rows[0]["response"]) == 300_000


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "file.csv", "is empty"),
        ("item,response\n", "file.csv", "no rows"),
        ("item,reply\na,7\n", "file.csv", "no column response. Its columns are item, reply. Mend."),
        ("a,7\n", "file.csv", "Its first row is a, 7. If that is data, add a header"),
        ("item,response,Response\na,1,7\n", "file.csv", "two columns named response"),
        ("item,response\na,7\nb,No, never\n", "file.csv", "row 3: more cells than the header"),
        ("item,response,collected_at\na,7,\nb,7,\nc,No, never,\n", "file.csv", "row 4: more cells"),
        ('item,response\na,"No\nb,7\n', "file.csv", "row 2: a cell opens with a quotation mark"),
        ("item,response\na,café\n".encode("cp1252"), "file.csv", "line 2: this is not UTF-8"),
        ("item,response\na,7\n".encode("utf-16"), "file.csv", "not UTF-8"),
        ('{"item": "a", "response": "7"}\n{"item": \n3\n', "file.jsonl", "rows 2 to 3: not one whole JSON"),
        ('[{"item": "a", "response": "7"},\n{"item"', "file.json", "line 2: this is not whole JSON"),
        ('[{"item": "a", "response": "7"}, "{}"]', "file.json", "row 2: not one whole JSON object"),
        ('```\n[\n {\n  "item": "a"\n }\n]\n```', "file.json", "line 1: this is not whole JSON"),
        ('{"item": "a", "response": "7", "Response": "1"}', "file.json", "two keys name the same column"),
        ('{"id": 1, "out": {"texts": ["a"]}}\n' * 2, "file.jsonl", r"Its columns are id, out\.texts\.0\."),
        (b"PK\x03\x04 and no more", "file.xlsx", "is damaged"),
        (b"\xd0\xcf\x11\xe0 and so on", "file.xls", "old .xls"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, name, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv cannot be read"):
        read_table(tmp_path / "gone.csv", LAYOUT)


def test_json_keeps_missing_apart_from_text(tmp_path):
    lines = [{"item": "a", "response": value} for value in (None, float("nan"), "null", "cut \ud83d")]
    contents = read(tmp_path, "\n".join(map(json.dumps, lines)), "file.jsonl")
    assert [row["response"] for row in contents.rows] == ["", "", "null", "cut ?"]


def test_every_tab_with_the_header_is_read(tmp_path):
    contents = workbook(
        tmp_path,
        Notes=[["item"], ["nothing here"]],
        May=[["Answers"], [], [None, "Item", "Response"], [None, "a", 7.0, "a remark"]],
        June=[["response", "item"], ["no", "b"]],
    )
    assert pairs(contents) == [("a", "7"), ("b", "no")]
    assert str(contents.rows[0].place).endswith("file.xlsx, tab 'May', row 4")
    assert contents.unread_tabs == ["Notes"]


def test_cells_that_a_spreadsheet_changed_are_marked(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "file.xlsx") as book:
        tab = book.add_worksheet()
        tab.write_row(0, 0, ["response", "item"])
        tab.write_column(1, 1, "abcd")
        tab.write_datetime(1, 0, date(2026, 5, 7), book.add_format({"num_format": "d-mmm"}))
        tab.write_formula(2, 0, "=1+1", None, 2)
        tab.write_formula(3, 0, "=-Name", None, "#NAME?")
        tab.write_string(4, 0, "=1+1")
    cells = [row.cells["response"] for row in read_table(tmp_path / "file.xlsx", LAYOUT).rows]
    assert cells == ["2026-05-07", "2", "#NAME?", "=1+1"]
    assert [cell.into for cell in cells if isinstance(cell, Altered)] == ["a date", "a formula", "an error"]


def test_a_formula_that_was_never_calculated_is_its_text(tmp_path):
    assert pairs(workbook(tmp_path, May=[["item", "response"], ["a", "=1+1"]])) == [("a", "=1+1")]


def test_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(tabular, "MAX_ROWS", 2)
    assert len(read(tmp_path, "item,response\n" + "a,7\n" * 2).rows) == 2
    for content in ("item,response\n" + "a,7\n" * 3, '{"item": "a", "response": 7}\n' * 3):
        with pytest.raises(InputError, match="limit of 2 rows"):
            read(tmp_path, content)
    with pytest.raises(InputError, match="limit of 2 rows"):
        workbook(tmp_path, May=[["item", "response"], *[["a", 7]] * 3])
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(tabular.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read_table(tmp_path / "big.csv", LAYOUT)


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(tabular, "MAX_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 20_000)
    with pytest.raises(InputError, match="when unpacked"):
        read_table(tmp_path / "big.xlsx", LAYOUT)


def test_rows_with_one_fault_share_a_line():
    faults = Faults()
    for number in (2, 3, 4, 9):
        faults.add(Place("a.csv", None, number), "wrong.")
    faults.add(Place("a.csv", None, 5), "worse.")
    with pytest.raises(InputError) as error:
        faults.refuse("No.")
    assert str(error.value) == "No.\n  a.csv, rows 2 to 4, 9: wrong.\n  a.csv, row 5: worse."


def own(tmp_path, content, name="file.csv", **own_headers):
    (tmp_path / name).write_text(content)
    return read_table(tmp_path / name, replace(LAYOUT, own_headers=own_headers))


def test_a_header_of_the_users_own_stands_for_a_column(tmp_path):
    content = "Case No.,Model Output,response,answer\na,7,old,gold\n"
    contents = own(tmp_path, content, item="case no", response="MODEL_OUTPUT")
    assert pairs(contents) == [("a", "7")]
    assert contents.rows[0].saved == {
        "case_no": "a",
        "model_output": "7",
        "response": "old",
        "answer": "gold",
    }


def test_a_mistyped_header_does_not_fall_back_on_an_alias(tmp_path):
    with pytest.raises(
        InputError, match=r"no column 'txt' \(for response\). Its columns are item, Text, answer"
    ):
        own(tmp_path, "item,Text,answer\na,7,gold\n", response="txt")


def test_a_column_can_be_left_unread(tmp_path):
    assert own(tmp_path, "item,response,collected_at\na,7,soon\n", collected_at=None).columns == {
        "item",
        "response",
    }


@pytest.mark.parametrize(
    "path", ["out.choices.1.full_text", "out.choices[1].fullText", "$.out.choices[1].full_text"]
)
def test_a_nested_value_is_read_by_its_path(tmp_path, path):
    rows = [{"item": "a", "out": {"choices": [{}, {"full_text": 7}]}}, {"item": "b", "out": None}]
    assert pairs(own(tmp_path, json.dumps(rows), "file.json", response=path)) == [("a", "7"), ("b", "")]
