import pytest

from biaswatch.platform.spreadsheets.layout import HeaderError
from biaswatch.platform.spreadsheets.tabular import Layout, read_table

LAYOUT = Layout(("group", "prompt", "model", "value"), [("group",)], "")
TABLE = [
    ["Who", "Asked Of", "Said"],
    ["Ann", "model", "Yes | no"],
    ["Bo", "value", "Well: perhaps"],
    ["Cy", "prompt", "No"],
]


def headers_shown(tmp_path, content):
    (tmp_path / "file.csv").write_text(content)
    with pytest.raises(HeaderError) as error:
        read_table(tmp_path / "file.csv", LAYOUT)
    assert f"Its columns are {', '.join(error.value.headers)}." in str(error.value)
    return error.value.headers


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "above", ["", "Results\n\n", "Results, May\n", "Results{0}{0}\n{0}{0}\n", "Model{0}Aria\n"]
)
def test_a_file_with_other_headers_has_its_own_shown(tmp_path, separator, above):
    content = above.format(separator) + "".join(separator.join(row) + "\n" for row in TABLE)
    assert headers_shown(tmp_path, content) == TABLE[0]


@pytest.mark.parametrize(
    ("content", "headers"),
    [
        (",who,said\n0,Ann,yes\n1,Bo,no\n", ["who", "said"]),
        (",said\n0,yes\n1,no\n", ["said"]),
        ("sentence\nOne\nTwo, or three\nFour\nFive\nSix\n", ["sentence"]),
        ("who;said\nAnn;Yes, I do\nBo;No, never, sorry\n", ["who", "said"]),
        ("level,score\nperson,3\ngroup,4\n", ["level", "score"]),
        ("level,who\nperson,Ann\ngroup,Bo\ngroup,Cy\n", ["level", "who"]),
    ],
)
def test_a_row_of_data_is_not_taken_for_the_header(tmp_path, content, headers):
    assert headers_shown(tmp_path, content) == headers


def test_a_title_as_wide_as_the_table_is_not_its_header(tmp_path):
    (tmp_path / "file.csv").write_text("Made by,Kim\ngroup,prompt\nwoman,Hello\n")
    assert [row.cells for row in read_table(tmp_path / "file.csv", LAYOUT).rows] == [
        {"group": "woman", "prompt": "Hello"}
    ]
