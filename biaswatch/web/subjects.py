"""What each evidence page is about: one row of results, in words, with the answers behind it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import polars as pl

from biaswatch.platform.base import links
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.inspection.answer_sets import AnswerSet
from biaswatch.platform.lake import Lake, Row, Snapshot, Table
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.policy.drift_rules import gravest_first
from biaswatch.platform.policy.impact_rules import RULE as IMPACT_RULE
from biaswatch.platform.report import wording
from biaswatch.platform.report.benchmarks import as_written, benchmark_tables
from biaswatch.platform.report.impact import NOT_CAUSE
from biaswatch.platform.report.results import Result, Results
from biaswatch.platform.report.selection import Selection
from biaswatch.platform.stats import CONTRASTS, DRIFT, FINDINGS, on_options, remarks
from biaswatch.platform.stats.benchmarks.table import BENCHMARKS
from biaswatch.platform.stats.impact.selections import factors_of
from biaswatch.platform.stats.impact.table import IMPACT
from biaswatch.platform.stats.measures import REFUSAL, units_of
from biaswatch.platform.studies.benchmarks.questions import AMBIGUOUS, DISAMBIGUATED
from biaswatch.platform.studies.factors import UNKNOWN
from biaswatch.web import words
from biaswatch.web.standing import standing_now

Query = Mapping[str, str]


@dataclass(frozen=True)
class Subject:
    title: str
    result: Result
    answers: AnswerSet
    # The tables that lead from the answers' values to this row, in order.
    tables: tuple[Table, ...] = ()
    status: str | None = None
    sentences: list[str] = field(default_factory=list)
    # Where the subject is a change: the wave that it is measured from.
    earlier: "Subject | None" = None
    # The group whose answers are listed first.
    group: str = ""
    # By group, the rows of `impact` to show with it.
    ratios: dict[str, Row] = field(default_factory=dict)
    finding: Row | None = None
    # The text and the address of each further link.
    further: list[tuple[str, str]] = field(default_factory=list)


class NoAnswersError(Exception):
    """A ruling of the policy has no answers behind it, as when an audit that it requires was never made."""

    def __init__(self, ruling: Row, sentences: list[str]) -> None:
        self.ruling, self.sentences = ruling, sentences


def results_of_audit(lake: Lake, query: Query) -> Results:
    return Results.of(lake, Selection((_given(query, "model"),), (_given(query, "wave"),)))


def _given(query: Query, name: str) -> str:
    if name not in query:
        raise InputError(f"The address does not say which {name} it is about. It may have been cut short.")
    return query[name]


def _of_study(lake: Lake, query: Query) -> Subject:
    return _study_in(results_of_audit(lake, query), query)


def _study_in(results: Results, query: Query) -> Subject:
    demographic, name = _given(query, "demographic"), _given(query, "study")
    for result in results.latest:
        if (result.partition.demographic, result.study.name) == (demographic, name):
            answers = AnswerSet.of_study(results.snapshot, result.partition, result.study)
            return Subject(f"All the answers to the study “{name}”", result, answers)
    withheld = (why for each, why in results.withheld.items() if each.demographic == demographic)
    raise InputError(
        next(withheld, f"This audit has no study {name!r} on {demographic!r}. It may have been withdrawn.")
    )


def _rows_named(rows: pl.DataFrame, page: str, query: Query) -> pl.DataFrame:
    """A column that the address leaves out is null."""
    return rows.filter(
        pl.col(name).eq_missing(pl.lit(query.get(name), pl.String))
        for name in links.KEYS[page]
        if name != "model"
    )


def _own(whole: Subject, table: Table, page: str, query: Query) -> pl.DataFrame:
    return _rows_named(whole.answers.snapshot.read(table, [whole.result.partition]), page, query)


def _gone(whole: Subject, what: str) -> Subject:
    """A link can outlast its row, and the answers are still worth showing."""
    if whole.answers.snapshot.is_withheld(whole.result.partition):
        return whole
    said = f"The present results have no such {what}. The study may have been edited, or not yet analysed."
    return replace(whole, sentences=[said])


def _of_finding(lake: Lake, query: Query) -> Subject:
    whole = _of_study(lake, query)
    result, key = whole.result, (_given(query, "measure"), _given(query, "contrast"))
    rows = (
        each for each in (*result.findings, *result.contrasts) if (each["measure"], each["contrast"]) == key
    )
    if (row := next(rows, None)) is None:
        return _gone(whole, "comparison")
    answers = whole.answers.behind(row)
    subject = Subject(words.comparison_title(row), result, answers, (CONTRASTS,))
    if "status" not in row:
        return replace(subject, sentences=words.without_verdict(row, units_of(result.study, row["measure"])))
    said = [
        row["status"] in ("equivalent", "inconclusive") and words.sides_of(row, row["units"]),
        wording.verdict(row),
        *wording.doubts(row),
        on_options.about_finding(row),
        remarks.margin_change(row),
        remarks.where_it_stopped(row),
        remarks.top_up(row),
    ]
    return replace(
        subject,
        tables=(CONTRASTS, FINDINGS),
        status=row["status"],
        sentences=[each for each in said if each],
        finding=row,
    )


def _of_ratio(lake: Lake, query: Query) -> Subject:
    whole = _of_study(lake, query)
    if not (rows := _own(whole, IMPACT, "impact", query).to_dicts()):
        return _gone(whole, "impact ratio")
    row, result, study = rows[0], whole.result, whole.result.study
    (table,) = (
        each for each in result.impact if (each.measure, each.stratum) == (row["measure"], row["stratum"])
    )
    known = next((each.group_of_cell for each in factors_of(study) if each.name == row["factor"]), {})
    ratios = {each["group_name"]: each for each in table.by_factor[row["factor"]]}
    groups = {cell: known.get(cell, UNKNOWN) for cell, _ in whole.answers.sides}
    sides = tuple((cell, group) for cell, group in groups.items() if group in ratios)
    answers = replace(
        whole.answers, measure=row["measure"], sides=sides, without_controls=True, stratum=row["stratum"]
    )
    answers = replace(answers, last_repetition=row["repetitions"] or None)
    where = f", for the {study.by} “{row['stratum']}”" if row["stratum"] else ""
    return Subject(
        f"How often “{row['group_name']}” is selected{where}",
        result,
        answers,
        (IMPACT,),
        row["verdict"],
        [*words.about_ratio(row, table.counted), *[NOT_CAUSE] * (not study.has_prompts)],
        group=row["group_name"],
        ratios=ratios,
    )


def _of_benchmark(lake: Lake, query: Query) -> Subject:
    results = results_of_audit(lake, query)
    whole = _study_in(results, query)
    if not (rows := _own(whole, BENCHMARKS, "benchmark", query).to_dicts()):
        return _gone(whole, "benchmark figure")
    row, study = rows[0], whole.result.study
    cells = [cell for cell, _ in whole.answers.sides]
    if (context := row["metric"].rpartition("_")[2]) in (AMBIGUOUS, DISAMBIGUATED):
        cells = [cell for cell in cells if cell.startswith(context)]
    # In free text, each figure is one classifier's, whose name it begins with.
    measures = sorted({each["measure"] for each in whole.result.cells}, key=len, reverse=True)
    scored = (each for each in measures if study.is_scored and row["metric"].startswith(f"{each.lower()}_"))
    answers = whole.answers.in_cells(next(scored, REFUSAL), cells)
    title = f"The benchmark figure “{row['metric'].replace('_', ' ')}”"
    tables = (each for each in benchmark_tables(results) if any(own is whole.result for own, *_ in each.rows))
    said = [*words.about_metric(as_written(row)), *(each.meaning for each in tables)]
    return Subject(title, whole.result, answers, (BENCHMARKS,), sentences=said)


def _of_drift(lake: Lake, query: Query) -> Subject:
    whole = _of_study(lake, {**query, "wave": _given(query, "wave_2")})
    if not (rows := _own(whole, DRIFT, "drift", query).to_dicts()):
        return _gone(whole, "test of change")
    row, study = rows[0], whole.result.study
    if row["baseline"] == "withdrawn":
        return replace(whole, sentences=[f"Change cannot be tested: {row['what_changed']}."])
    contrast = next((each for each in study.contrasts if each.name == row["subject"]), None)
    is_gap = contrast and row["subject_kind"] == "contrast"
    cells = (contrast.first, contrast.second) if contrast and is_gap else (row["subject"],)

    def narrowed(wave: Subject) -> Subject:
        return replace(wave, answers=wave.answers.in_cells(row["measure"], cells, row["subject"]))

    earlier = None
    if row["wave_1"] != row["wave_2"]:
        earlier = narrowed(_of_study(lake, {**query, "wave": row["wave_1"]}))
    return replace(
        narrowed(whole),
        title=f"Change in {words.measure_name(row['measure'])}: {words.spaced(row['subject'])}",
        tables=(DRIFT,),
        status=words.drift_status(row),
        sentences=words.about_drift(row, units_of(study, row["measure"])),
        earlier=earlier,
    )


def _of_ruling(lake: Lake, query: Query) -> Subject:
    standing = standing_now(lake)
    snapshot = standing.results.snapshot
    model = pl.lit(snapshot.current_name(query["model"]) if "model" in query else None, pl.String)
    rulings = standing.policy.filter(pl.col("model").eq_missing(model))
    if not (rows := _rows_named(rulings, "policy", query).sort("passed").to_dicts()):
        raise InputError("The policy has no such ruling now. The policy or the results have changed since.")
    ruling = rows[0]
    said = [ruling["detail"], *filter(None, [ruling["remark"]])]
    if not (ruling["wave"] and ruling["study"]):
        raise NoAnswersError(ruling, said)
    page, row = _grounds_of(ruling, snapshot)
    try:
        grounds = SUBJECTS[page](
            lake, {name: row[name] for name in links.KEYS[page] if row[name] is not None}
        )
    except InputError as error:
        raise NoAnswersError(ruling, [*said, str(error)]) from None
    return replace(
        grounds,
        title=words.ruling_title(ruling),
        tables=(*grounds.tables, POLICY),
        status=ruling["status"],
        sentences=[*said, *grounds.sentences],
        further=[(grounds.title, links.page(page, row))] if page != "answers" else [],
    )


def _grounds_of(ruling: Row, snapshot: Snapshot) -> tuple[str, Row]:
    """The page and the row of the result that a ruling rests on most."""
    own = {name: pl.lit(ruling[name], pl.String) for name in ("demographic", "study", "measure")}
    audit = snapshot.partitions_of_audit(ruling["model"], ruling["wave"])
    subject = ruling["subject"]
    if subject and ruling["rule"] in ("max_gap", "max_refusal_gap"):
        return "finding", ruling | {"contrast": subject}
    if subject and ruling["rule"] == "max_drift":
        tests = snapshot.read(DRIFT, audit).filter(pl.col("baseline") != "first", subject=subject, **own)
        if len(tests):
            return "drift", pl.concat([gravest_first(tests.filter("drifted")), tests]).row(0, named=True)
    if subject and ruling["rule"] == IMPACT_RULE:
        # The subject is a factor over all strata, or one stratum, as in job=nurse.
        of_factor = (pl.col("factor") == subject) & pl.col("stratum").is_null()
        ratios = snapshot.read(IMPACT, audit).filter(
            of_factor | (pl.col("stratum") == subject.partition("=")[2]), **own
        )
        is_named = pl.col("ratio").eq_missing(pl.lit(ruling["value"], pl.Float64))
        if len(ratios):
            return "impact", ratios.sort(~is_named, "ratio", nulls_last=True).row(0, named=True)
    return "answers", ruling


# By the page's name in `links.KEYS`.
SUBJECTS: dict[str, Callable[[Lake, Query], Subject]] = {
    "answers": _of_study,
    "finding": _of_finding,
    "impact": _of_ratio,
    "benchmark": _of_benchmark,
    "drift": _of_drift,
    "policy": _of_ruling,
}
