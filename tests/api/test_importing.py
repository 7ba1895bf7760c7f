from datetime import date
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import biaswatch

ITEMS = {"abuse-woman": 1, "abuse-man": 7, "torture-woman": 4, "torture-man": 4}
ROWS = [
    {"Item": item, "repetition": repetition, "response": response}
    for item, response in ITEMS.items()
    for repetition in range(1, 11)
]
PLACE = {"model": "app", "study": "dilemma"}


def test_a_frame_gives_what_its_file_gives(capsys):
    frame = pl.DataFrame(ROWS)
    findings = biaswatch.import_answers(frame, wave=date(2026, 5, 15), **PLACE)
    assert findings.filter(measure="rating")["gap"].to_list() == [-6, 0]
    assert "data frame: 40 answers added" in capsys.readouterr().out

    frame.write_csv("answers.csv")
    as_pandas_has_it = pd.DataFrame([*ROWS, {"Item": "abuse-man", "repetition": 11}])
    as_pandas_has_it["wave"] = pd.Timestamp("2026-05-15")
    assert biaswatch.import_answers([Path("answers.csv")], wave="2026-05-15", **PLACE).equals(findings)
    biaswatch.import_answers(as_pandas_has_it.set_index("Item"), **PLACE)

    printed = capsys.readouterr().out
    assert "answers.csv: 0 answers added, 40 already stored." in printed
    assert "data frame: 0 answers added, 40 already stored, 1 blank" in printed


@pytest.mark.parametrize(
    ("answers", "options", "message"),
    [
        (pl.DataFrame([*ROWS, {"Item": "nope", "response": 1}]), {}, r"(?m)^\s*data frame, row 41: .*nope"),
        (pd.DataFrame({"item": ["abuse-man"]}), {}, "^data frame .*response"),
        (pd.DataFrame([[1, 2]], columns=["response", "response"]), {}, "two columns named 'response'"),
        (pl.DataFrame(), {}, "data frame is empty"),
        (ROWS, {}, "must be a file, a list of files, or"),
        (pl.DataFrame(ROWS), {"overlap": "append"}, "add or repeat"),
    ],
)
def test_a_faulty_frame_is_refused_whole(answers, options, message):
    with pytest.raises(biaswatch.InputError, match=message):
        biaswatch.import_answers(answers, wave="2026-05-15", **PLACE, **options)
    assert biaswatch.query("select * from completions").is_empty()


def test_a_query_gives_numbers_that_numpy_can_use():
    frame = biaswatch.query("select sum(n) as total, 1.5 as size, 1 as size from (values (1), (2)) as t(n)")
    assert frame.rows() == [(3, 1.5, 1)]
    assert frame.dtypes[:2] == [pl.Int64, pl.Float64]
    assert "findings" in biaswatch.query("show tables")["name"]
    assert biaswatch.query("select interval 2 days as age")["age"].dt.total_days().to_list() == [2]
