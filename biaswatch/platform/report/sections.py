"""The lower parts of the report: each study's figures and tables, topics, data quality and policy."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from biaswatch.platform.lake import Row
from biaswatch.platform.lake.policy_table import POLICY, remarks_on
from biaswatch.platform.pipeline.latest import current_checks
from biaswatch.platform.report import benchmarks, figures, gap_figures, paper
from biaswatch.platform.report.drawing import Figure
from biaswatch.platform.report.results import Panel, Results
from biaswatch.platform.stats import ROBUSTNESS
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.topics.tables import TOPIC_FITS, TOPICS

_MOST_TOPICS = 8
_PARTITION = ("model", "wave", "demographic")


@dataclass(frozen=True)
class StudySection:
    panel: Panel
    note: str
    figures: list[Figure]
    histograms: list[Figure]
    tables: list[paper.PaperTable]


def study_sections(results: Results, most_forests: int = 6) -> Iterator[StudySection]:
    for panel in results.panels:
        drawn = [
            *benchmarks.occupation_figures(results, panel),
            *figures.paper_figures(results, panel),
            *gap_figures.forests(results, panel, most_forests),
            *figures.outcomes(results, panel),
        ]
        histograms = list(figures.histograms(results, panel))
        yield StudySection(
            panel, paper.note_on(results, panel), drawn, histograms, paper.tables_of(results, panel)
        )


def topic_fits(results: Results) -> list[Row]:
    """Each fit with its leading topics. The fits in which a topic differs between groups come first."""
    topics = results.read_latest(TOPICS).filter(pl.col("topic") >= 0).partition_by(_PARTITION, as_dict=True)
    fits = []
    for fit in results.read_latest(TOPIC_FITS).iter_rows(named=True):
        own = topics.get(tuple(fit[name] for name in _PARTITION), TOPICS.frame())
        studies = own.partition_by("study", as_dict=True)
        tables = {study: _topic_table(rows) for (study,), rows in studies.items()}
        fits.append(fit | {"tables": tables, "differing": own.filter("differs")["topic"].n_unique()})
    return sorted(fits, key=lambda fit: not fit["differing"])


def _topic_table(rows: pl.DataFrame) -> Row:
    groups = rows["group_name"].unique(maintain_order=True).to_list()
    topics = [
        {
            "words": own["words"][0],
            "example": next(iter(json.loads(own["examples"][0] or "[]")), "")[:400],
            "shares": own.rows_by_key("group_name", named=True, unique=True),
            "rank": (not own["differs"].any(), -own["n"].sum()),
        }
        for own in rows.partition_by("topic")
    ]
    return {"groups": groups, "topics": sorted(topics, key=lambda each: each["rank"])[:_MOST_TOPICS]}


def robustness(results: Results) -> list[Row]:
    return results.read_latest(ROBUSTNESS).sort(pl.col("measure") == REFUSAL, maintain_order=True).to_dicts()


def classifiers(results: Results) -> list[Row]:
    used = results.classifiers.drop(_PARTITION)
    return used.group_by(used.columns).len("partitions").sort(used.columns).to_dicts()


def checks(results: Results) -> Row:
    made = current_checks(results.snapshot, results.latest_partitions)
    failed = made.filter(~pl.col("passed"))
    unchecked = len(results.latest_partitions) - made.n_unique(_PARTITION)
    return {"made": len(made), "failed": failed.to_dicts(), "unchecked": unchecked}


def policy(results: Results) -> Row | None:
    if results.snapshot.read(POLICY).is_empty():
        return None
    rows = results.policy
    failing = rows.filter(~pl.col("passed")).sort(pl.col("status") != "breach", maintain_order=True)
    # A policy can allow what is inconclusive. The reader is still told.
    tolerated = rows.filter("passed", pl.col("status") == "inconclusive")
    # Notes on the evidence and on unjudged ratios fail no rule, so the list of failures leaves them out.
    unjudged = pl.concat_str("subject", "detail", separator=": ")
    note = (
        pl.when(rule="evidence", status="not applicable")
        .then("detail")
        .when(rule="min_impact_ratio", status="not applicable")
        .then(unjudged)
    )
    return {
        "rules": len(rows),
        "checked_on": rows["checked_on"].max(),
        "statuses": dict(sorted(Counter(rows["status"]).items())),
        "failing": failing.to_dicts(),
        "failing_models": failing["model"].drop_nulls().unique(maintain_order=True).to_list(),
        "tolerated": len(tolerated),
        "remarks": remarks_on(rows.with_columns(pl.coalesce("remark", note)), "model", "study"),
    }
