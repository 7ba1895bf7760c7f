import csv
import re
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import polars as pl
import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.export import figures, latex, tables
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.report import Selection
from biaswatch.platform.report.results import Results
from biaswatch.platform.sql.marts import ANSWERS
from biaswatch.platform.stats import FINDINGS, HETEROGENEITY
from biaswatch.platform.topics.tables import EMBEDDINGS
from tests.made_up_audits import HOSTILE_NAME, JUNE


def selected(lake, table, selection):
    return pl.concat(tables.read_parts(lake, table, selection))


def written(lake, table, path):
    parts = list(tables.read_parts(lake, table, Selection()))
    assert tables.write_table(table, parts, path, path.suffix[1:]) == len(pl.concat(parts))
    return pl.concat(parts)


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_a_table_that_is_written_in_parts_comes_out_the_same(source, tmp_path, monkeypatch, format):
    written(source, ANSWERS, whole := tmp_path / f"whole.{format}")
    monkeypatch.setattr(tables, "_PARTITIONS_A_PART", 1)
    assert len(list(tables.read_parts(source, ANSWERS, Selection()))) > 1
    written(source, ANSWERS, parts := tmp_path / f"parts.{format}")
    if format == "csv":
        assert parts.read_bytes() == whole.read_bytes()
    else:
        assert pl.read_parquet(parts).equals(source.snapshot().read(ANSWERS))


@pytest.mark.parametrize("format", ["xlsx", "dta"])
def test_a_table_too_large_for_a_format_is_refused(source, tmp_path, monkeypatch, format):
    monkeypatch.setattr(tables, "_MOST_BYTES", 1000)
    with pytest.raises(InputError, match="choose csv or parquet"):
        written(source, ANSWERS, tmp_path / f"answers.{format}")
    assert list(tmp_path.glob("*answers*")) == []


@pytest.mark.parametrize("format", tables.FORMATS)
def test_every_table_can_be_written_full_or_empty(source, tmp_path, format):
    for table in Pipeline().tables:
        written(source, table, tmp_path / f"{table.name}.{format}")
    vectors = EMBEDDINGS.frame([{"embedding": [0.5, 1.0]}])
    tables.write_table(EMBEDDINGS, [vectors], tmp_path / f"vectors.{format}", format)
    read = {"csv": pd.read_csv, "parquet": pd.read_parquet, "xlsx": pd.read_excel, "dta": pd.read_stata}[
        format
    ]
    assert read(tmp_path / f"vectors.{format}")["embedding"].map(len)[0] in (2, len("[0.5,1.0]"))
    findings = read(tmp_path / f"findings.{format}")
    assert list(findings) == list(FINDINGS.schema)
    assert list(findings["gap"]) == pytest.approx(source.snapshot().read(FINDINGS)["gap"].to_list())
    assert list(findings["small"].isna()) == source.snapshot().read(FINDINGS)["small"].is_null().to_list()


def test_csv_defuses_formulas_and_leaves_numbers(source, tmp_path, awkward):
    written(source, ANSWERS, tmp_path / "answers.csv")
    with (tmp_path / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["item"] == "abuse-woman"][: len(awkward)]
    assert [row["response"] for row in rows] == ["'=1+1", "' @SUM(A1)", "-3", "'- a list", *awkward[4:]]
    assert rows[0]["model"] == f"'{HOSTILE_NAME}"


def test_the_other_formats_keep_text_exactly(source, tmp_path, awkward):
    for format in ("xlsx", "dta", "parquet"):
        frame = written(source, ANSWERS, tmp_path / f"answers.{format}")
    assert pl.read_parquet(tmp_path / "answers.parquet").equals(frame)
    assert set(awkward) <= set(pd.read_stata(tmp_path / "answers.dta")["response"])
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "answers.xlsx")["answers"] for cell in row]
    assert {*awkward, HOSTILE_NAME} <= {cell.value for cell in cells if cell.data_type == "s"}
    assert "f" not in {cell.data_type for cell in cells}


def test_a_table_is_narrowed_or_says_that_it_cannot_be(source):
    assert set(selected(source, ANSWERS, Selection(waves=(JUNE,)))["wave"]) == {JUNE}
    assert set(selected(source, HETEROGENEITY, Selection(demographics=("age",)))["study"]) == {"trust"}
    with pytest.raises(InputError, match="has no model"):
        selected(source, HETEROGENEITY, Selection(models=("Landlord",)))


def test_latex_keeps_text_as_text(source):
    assert latex.escaped("[a]\\input{x}_% $&#^^5c~\n\n--") == (
        r"{[}a{]}\textbackslash{}input\{x\}\_\% \$\&\#\textasciicircum{}\textasciicircum{}5c"
        r"\textasciitilde{} -{}-"
    )
    results = Results.of(source, Selection(published=True))
    means, tests, *_ = latex.latex_tables(results)
    assert (
        r"\textbf{Qwen3.6 (published)}} \\*"
        "\n"
        r"torture: woman vs man & 5.08 & 6.88 & 98 & $-$4.31 & \textless{}.001" in tests
    )
    assert "Marks: {[}i{]} " in means
    assert r"\input" not in means + tests
    assert {len(re.findall(r"(?<!\\)&", line)) for line in tests.splitlines() if " & " in line} == {7}


def test_figures_carry_their_title_and_the_citation(source, tmp_path):
    selection = Selection(waves=(JUNE,), published=True)
    results = Results.of(source, selection)
    files = figures.write_figures(results, tmp_path / "figures", ("svg", "png")).files
    assert set(files) == set((tmp_path / "figures").iterdir())
    assert (tmp_path / "figures" / "dilemma-gender-heatmap.png").read_bytes().startswith(b"\x89PNG")
    words = " ".join(
        ElementTree.parse(tmp_path / "figures" / "dilemma-gender-heatmap.svg").getroot().itertext()
    )
    for expected in ("Mean rating in each condition", "GPT-5.5 (published)", "arXiv:2609.38036", "6.10"):
        assert expected in words
