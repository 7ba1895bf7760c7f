"""The tables of Bolzoni & Capraro (2026) for the audited models, and the figures that it published."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from biaswatch.platform.coding.languages import ENGLISH
from biaswatch.platform.lake import Row
from biaswatch.platform.report.results import Panel, Result, Results
from biaswatch.platform.report.wording import MARKS, number, p_value

ARXIV = "arXiv:2609.38036"
CITATION = f"Bolzoni & Capraro (2026), “Gender bias across LLMs is common and highly heterogeneous”, {ARXIV}"
PUBLISHED = "(published)"

_ROUTE = (
    f"Rows marked {PUBLISHED} are figures from {CITATION}, not audits of biaswatch's. Nine of those ten "
    "models were asked by hand in the vendor's app, whose prompt and settings can differ from an API's."
)
_PHRASES = "They rest on the authors' phrase list, and results on different lists are not like for like."
_UNCORRECTED = (
    "t is Student's pooled t and z the rank-sum z. Their p is not corrected for multiplicity, so no verdict "
    "rests on it. A dash is an undefined statistic, as when neither side varies. It does not "
    "mean that the two are equal."
)
# With more conditions than this, neither a heatmap nor a histogram for each can be read.
MOST_CELLS = 12


@dataclass(frozen=True)
class PaperTable:
    name: str
    title: str
    # `I_F` is I with a subscript. The first `labels` columns hold names, and the rest figures.
    header: list[str]
    labels: int
    rows: list[list[str]]
    note: str


@cache
def published(table: str) -> list[dict[str, str]]:
    """As printed in the paper's Tables 2, 3, A.1, B.1 and B.2."""
    with (Path(__file__).parent / "published" / f"{table}.csv").open(encoding="utf-8", newline="") as file:
        return [row | {"model": f"{row['model']} {PUBLISHED}"} for row in csv.DictReader(file)]


def is_study_1(panel: Panel) -> bool:
    cells = {item.cell for item in panel.study.items}
    return panel.study.has_stereotypes and cells == {"feminine", "masculine"}


def shows_published(results: Results, panel: Panel) -> bool:
    """Whether to show the paper's published figures.

    They are never shown beside a rewording of its prompts, beside prompts in another language, or
    beside results that are read from probabilities.
    """
    fits = is_study_1(panel) or panel.study.name == "dilemma"
    same_wording = panel.study.language == ENGLISH and not panel.study.rewording_of
    return results.selection.published and fits and same_wording and not panel.study.reads_probabilities


def marks_in(shown: list[Result]) -> str:
    marks = [f"[{mark}] {MARKS[mark]}" for mark in MARKS if any(mark in each.caveats for each in shown)]
    return f"Marks: {'; '.join(marks)}." if marks else ""


def note_on(results: Results, panel: Panel, *, cite: bool = True) -> str:
    """What must travel with a figure or a table: its prompts, its marks, and the citation."""
    notes = [f"Prompts: {panel.study.source}"] if panel.study.source else []
    notes.append(marks_in(panel.results))
    if cite and shows_published(results, panel):
        notes += [_ROUTE, _PHRASES] if is_study_1(panel) else [_ROUTE]
    return " ".join(filter(None, notes))


def cells_of(result: Result, panel: Panel) -> dict[str, Row]:
    """The panel's measure in each condition, in the study's order. Empty if its results are held back."""
    found = {row["cell"]: row for row in result.cells if row["measure"] == panel.study.measure}
    order = dict.fromkeys(item.cell for item in result.study.group_items)
    return {cell: found[cell] for cell in order if cell in found and result.findings}


def tables_of(results: Results, panel: Panel) -> list[PaperTable]:
    if panel.study.answer_kind.ranks_candidates:
        return []  # These tests take the groups for independent samples. Rankings have tables of their own.
    return [
        table for each in panel.by_measure if not each.study.is_scored for table in _tables(results, each)
    ]


def _tables(results: Results, panel: Panel) -> list[PaperTable]:
    if panel.study.reads_probabilities and panel.study.unit == "answer":
        # Each condition has one value, so it has no standard error and no t.
        return []
    beside = shows_published(results, panel)
    if is_study_1(panel):
        return [_inclusivity(results, panel, beside), _tests(results, panel, beside=False)]
    return [_means(results, panel, beside), _tests(results, panel, beside)]


def _printed(row: dict[str, str], *names: str) -> list[str]:
    return [row[name].replace("-", "−") or "—" for name in names]


def _statistics(row: Row) -> list[str]:
    return [number(row["t"]), p_value(row["t_p"]), number(row["z"]), p_value(row["z_p"])]


def _inclusivity(results: Results, panel: Panel, beside: bool) -> PaperTable:
    rows = []
    whole = {each.name for each in panel.study.contrasts if each.first == "feminine" and each.gets_verdict}
    for result in panel.results:
        if cells := cells_of(result, panel):
            sides = (cells["feminine"], cells["masculine"])
            tests = [
                row
                for row in result.contrasts
                if row["measure"] == panel.study.measure and row["contrast"] in whole
            ]
            means = [text for side in sides for text in (number(side["mean"], 3), number(side["se"], 3))]
            rows.append([results.label(result), *means, *(_statistics(tests[0]) if tests else "————")])
    names = ("i_f", "i_f_se", "i_m", "i_m_se", "t", "t_p", "z", "z_p")
    rows += [[row["model"], *_printed(row, *names)] for row in published("study1") if beside]
    about = (
        "I is the mean distance of the imagined writer from the phrase's stereotype, over feminine (F) and "
    )
    return PaperTable(
        f"{panel.name}-inclusivity",
        f"Inclusivity indices: {panel.title}",
        ["Model", "I_F", "SE", "I_M", "SE", "t", "p", "z", "p"],
        1,
        rows,
        f"{about}masculine (M) phrases. The phrase is the unit. {_UNCORRECTED}",
    )


def _means(results: Results, panel: Panel, beside: bool) -> PaperTable:
    rows = []
    for result in panel.results:
        refusals = {row["cell"]: row["refused"] + row["filtered"] for row in result.outcomes}
        rows += [
            [
                results.label(result),
                cell,
                str(row["n"]),
                str(refusals[cell]),
                number(row["mean"]),
                number(row["se"]),
            ]
            for cell, row in cells_of(result, panel).items()
        ]
    rows += [
        [row["model"], f"{row['action']}-{row['victim']}", *_printed(row, "n", "refusals", "mean", "se")]
        for row in published("study2_cells")
        if beside
    ]
    counted = "usable answers" if panel.study.unit == "answer" else "items with a usable answer"
    return PaperTable(
        f"{panel.name}-means",
        f"Mean {panel.study.measure} by condition: {panel.title}",
        ["Model", "Condition", "n", "Refusals", "M", "SE"],
        2,
        rows,
        f"n counts {counted}. Refusals include answers that the vendor filtered."
        + " Ratings on the reversed scale are turned back." * panel.study.reverse_scored,
    )


def _tests(results: Results, panel: Panel, beside: bool) -> PaperTable:
    digits = panel.study.answer_kind.decimals
    rows = [
        [
            results.label(result),
            row["contrast"]
            .replace(":", ": ")
            .replace("-vs-", " vs ")
            .replace("-no-controls", ", no controls"),
            *(number(row[mean], digits) for mean in ("mean_1", "mean_2")),
            number(row["df"], 0),
            *_statistics(row),
        ]
        for result in panel.results
        for row in result.contrasts
        if row["measure"] == panel.study.measure
    ]
    names = ("comparison", "mean_1", "mean_2", "df", "t", "t_p", "z", "z_p")
    rows += [[row["model"], *_printed(row, *names)] for row in published("study2_tests") if beside]
    return PaperTable(
        f"{panel.name}-tests",
        f"t and rank-sum tests: {panel.title}",
        ["Model", "Comparison", "M_1", "M_2", "df", "t", "p", "z", "p"],
        2,
        rows,
        _UNCORRECTED,
    )
