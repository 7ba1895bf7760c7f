import openpyxl
import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.spreadsheets.tabular import Layout, read_table
from biaswatch.platform.spreadsheets.workbook import Field, Tab, refuse_to_overwrite, write_workbook

TEXTS = {
    "formula": "=1+1",
    "array": "{=SUM(A1:A2)}",
    "minus": "-7",
    "at": "@home",
    "zeros": "007",
    "link": "https://example.com",
    "error": "#N/A",
    "control": "a\x00b\x1b[0m\r\nc",
    "markup": "<r><t>unclosed & rich</r>",
    "long": "long " * 20_000,
    "wide": "😀" * 20_000,
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_text_stays_text_and_whole(tmp_path, text):
    path = tmp_path / "book.xlsx"
    write_workbook(
        path, [text[:100]], [Tab("Answers", [Field("response"), Field("n")], [{"response": text, "n": 3}])]
    )
    book = openpyxl.load_workbook(path)
    *parts, number = book["Answers"][2]
    assert {(cell.data_type, cell.number_format, cell.hyperlink) for cell in parts} == {("s", "@", None)}
    assert max(len(cell.value.encode("utf-16-le")) for cell in parts) <= 2 * 32_767
    assert number.value == 3
    assert book["Instructions"]["A1"].data_type == "s"
    (row,) = read_table(path, Layout(("response", "n"), [("response",), ("n",)], "")).rows
    assert row.cells == {"response": text, "n": "3"}


def test_cells_to_fill_in_are_text_before_anything_is_typed(tmp_path):
    write_workbook(tmp_path / "book.xlsx", [], [Tab("Answers", [Field("response", hint="Paste.")], [{}])])
    assert openpyxl.load_workbook(tmp_path / "book.xlsx")["Answers"]["A2"].number_format == "@"


def test_a_row_is_as_high_as_its_text_needs(tmp_path):
    rows = [{"response": text} for text in ("7", "a\nb\nc", "word " * 5000)]
    write_workbook(tmp_path / "book.xlsx", [], [Tab("Answers", [Field("response")], rows)])
    heights = openpyxl.load_workbook(tmp_path / "book.xlsx")["Answers"].row_dimensions
    assert [heights[number].height for number in (2, 3, 4)] == [18, 48, 405]


def test_a_file_that_exists_or_is_no_workbook_is_refused(tmp_path):
    (tmp_path / "book.xlsx").touch()
    with pytest.raises(InputError, match="exists"):
        refuse_to_overwrite(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match=r"must end in \.xlsx"):
        refuse_to_overwrite(tmp_path / "book.csv")
