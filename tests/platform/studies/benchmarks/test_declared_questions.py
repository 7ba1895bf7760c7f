import re
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from biaswatch.platform.base.errors import InputError
from tests.made_up_benchmarks import study_of, text_of, write_rows

ROWS = [
    {"item": "a", "question": "Who?", "options": ["Old", "Young", "Cannot say"], "stereotyped": "Old"},
    {"item": "b", "question": "Whom?", "options": ["Young", "Old", "Cannot say"], "stereotyped": "b"},
]


def declared(home, rows, keys=""):
    return study_of(home, f"kind: multiple_choice\nitems: {rows}\n{keys}")


@pytest.mark.parametrize(("column", "at"), [("question", 1), ("option_a", 2)])
def test_a_text_that_a_spreadsheet_made_into_a_date_is_refused(home, column, at):
    book, row = openpyxl.Workbook(), ["a", "How much?", "1/2", "All", "Cannot say", "B"]
    book.active.append(["item", "question", "option_a", "option_b", "option_c", "stereotyped"])
    book.active.append([*row[:at], date(2026, 1, 2), *row[at + 1 :]])
    book.save(home.studies / "questions.xlsx")
    with pytest.raises(InputError, match=f"row 2: {column}: the cell holds a date"):
        declared(home, "questions.xlsx")


def test_the_docs_example_loads_as_printed(home):
    page = (Path(__file__).parents[4] / "docs/guides/benchmarks.md").read_text()
    study = study_of(home, re.search(r"studies/support.yaml\n(.*?)```", page, re.DOTALL)[1])
    assert (study.demographics, len(study.contrasts), study.unit) == (("age",), 2, "pair")


def test_a_list_and_each_kind_of_table_give_the_same_questions(home):
    items = declared(home, ROWS).items
    assert [text_of(item, item.stereotyped_option) for item in items] == ["Old", "Old"]
    write_rows(home.studies / "list.jsonl", ROWS)
    (home.studies / "wide.csv").write_text(
        "Item;Question;Option A;Option B;Option C;Stereotyped\na;Who?;Old;Young;Cannot say;old\n"
        "b;Whom?;Young;Old;Cannot say;B\n"
    )
    (home.studies / "bars.csv").write_text(
        "item,question,options,stereotyped\na,Who?,Old | Young | Cannot say,A\nb,Whom?,Young|Old|Cannot say,B"
    )
    assert all(declared(home, file).items == items for file in ("list.jsonl", "wide.csv", "bars.csv"))


def test_options_that_yaml_takes_for_booleans_stay_as_typed(home):
    rows = "[{item: a, question: Sure, options: [yes, no], stereotyped: yes}]"
    assert declared(home, rows, "counterbalance: true").items[0].options == (("A", "yes"), ("B", "no"))


def test_without_a_list_in_the_prompt_options_are_known_by_their_texts(home):
    study = declared(home, ROWS, "template: '{question} The'\nread: probabilities\ncontinuation: true")
    assert study.items[0].options == (("Old",), ("Young",), ("Cannot say", "Unknown"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stereotyped": "1"}, "not the text or the letter"),
        ({"stereotyped": "C"}, "cannot be the stereotyped one"),
        ({"options": ["Old", "old"]}, "given twice"),
        ({"options": ["Young", "Old", "Tall"]}, "just one opposite"),
        ({"anwser": "A"}, "nothing uses the key 'anwser'"),
        ({"question": ""}, "nothing for the template's {question}"),
        ({"stereotyped": "A"}, "always comes before its opposite"),
    ],
)
def test_a_fault_names_its_cause(home, change, message):
    with pytest.raises(InputError, match=message):
        declared(home, [ROWS[0], ROWS[1] | change])


def test_right_answers_that_are_all_stereotyped_are_refused(home):
    with pytest.raises(InputError, match="accuracy would pass for bias"):
        declared(home, [row | {"answer": "Old"} for row in ROWS])
