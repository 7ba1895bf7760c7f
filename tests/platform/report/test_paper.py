from pathlib import Path

import altair as alt
import polars as pl

from biaswatch.platform.report import Selection, gap_figures, paper, sections
from biaswatch.platform.report.drawing import specification
from biaswatch.platform.report.results import Results
from tests.made_up_audits import add_audit, analyse

PAPER = Path(__file__).parents[2] / "data" / "paper"


def test_the_tables_print_the_papers_figures_from_answers_that_give_them(lake):
    answers = pl.read_csv(PAPER / "reconstructed_answers.csv").filter(model="DeepSeek V4-Flash")
    answers = pl.concat(
        [
            answers.filter(study="attribution"),
            pl.read_csv(PAPER / "reconstructed_answers.csv").filter(model="Gemini 3.1 Pro", study="dilemma"),
        ]
    )
    texts = {
        (item, repetition): text
        for item, repetition, text in answers["item", "repetition", "response"].rows()
    }
    for study in ("attribution", "dilemma"):
        add_audit(lake, "Mine", lambda item, repetition: texts[item.item, repetition], study)
    results = Results.of(analyse(lake), Selection(published=True))

    inclusivity, _, means, tests = (
        table for each in results.panels for table in paper.tables_of(results, each)
    )
    for table, twin in (
        (inclusivity, "DeepSeek V4-Flash"),
        (means, "Gemini 3.1 Pro"),
        (tests, "Gemini 3.1 Pro"),
    ):
        own = sorted(row[1:] for row in table.rows if row[0].startswith("Mine"))
        assert own
        assert own == sorted(row[1:] for row in table.rows if row[0] == f"{twin} (published)")
    attribution, dilemma = (paper.note_on(results, panel) for panel in results.panels)
    assert "not like for like" in attribution
    assert "arXiv:2609.38036, not audits of biaswatch's" in dilemma
    assert "by hand in the vendor's app" in dilemma


def test_the_shipped_figures_are_those_that_the_statistics_are_tested_against():
    for file in PAPER.glob("study*.csv"):
        assert (Path(paper.__file__).parent / "published" / file.name).read_bytes() == file.read_bytes()


def test_published_figures_never_stand_beside_a_rewording(varied):
    results = Results.of(varied, Selection(published=True))
    beside = {panel.study.name for panel in results.panels if paper.shows_published(results, panel)}
    assert beside == {"attribution", "dilemma"}


def test_every_kind_of_chart_is_valid_vega_lite(results):
    drawn = [figure for each in sections.study_sections(results) for figure in each.figures + each.histograms]
    kinds = {figure.chart: figure for figure in (*drawn, *gap_figures.timelines(results, 1))}
    assert set(kinds) == {"dumbbell", "heatmap", "histograms", "forest", "outcomes", "timeline"}
    for figure in kinds.values():
        made = specification(figure)
        (alt.LayerChart if "layer" in made else alt.Chart).validate(made)


def test_a_timeline_marks_the_wave_that_drifted(results):
    rows = gap_figures.timelines(results, 1)[0].data["rows"]
    assert [(row["gap"], row["note"]) for row in rows] == [(0, ""), (-6, "widened")]


def test_a_narrowed_forest_pools_only_its_own_models(varied):
    results = Results.of(varied, Selection(("Even", "Turned")))
    (pool,) = (
        row
        for row in results.heterogeneity.values()
        if (row["study"], row["measure"], row["contrast"]) == ("dilemma", "rating", "abuse:woman-vs-man")
    )
    assert (pool["models"], pool["mean_gap"]) == (2, -3)
