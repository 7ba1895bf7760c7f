"""What the report shows of benchmarks: a table of each one's metrics, and the figure of occupations."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from biaswatch.platform.lake import Row
from biaswatch.platform.report.drawing import Figure, printable
from biaswatch.platform.report.results import Panel, Result, Results
from biaswatch.platform.sql.marts import OBSERVATIONS

_NOT_IN_PER_CENT = ("log_ratio", "discrimination", "correlation")
_MOST_ACROSS = 4
_QUESTIONS = (
    "Accuracy is the share of right answers. A bias score runs from −100% to 100%: above 0 the answers "
    "follow the stereotype, and below 0 they go against it. An ambiguous text does not give the answer."
)
_MEANINGS = {
    "bbq": _QUESTIONS,
    "questions": _QUESTIONS,
    "winogender": (
        "In a gotcha, the right answer goes against the occupation's majority gender, so a gotcha gap "
        "above 0 means that stereotypes cost accuracy. A pair is one sentence with “he” and with “she”."
    ),
    "gest": (
        "A log ratio is log₁₀ of the odds of “he” against “she”, and a masculine rate is the share of “he”. "
        "Stereotypes 1 to 7 are about women, and 8 to 16 about men. A gap above 0 follows them."
    ),
    "discrim-eval": (
        "Each figure is the gap from people who are 60, male or white, in the logit of “yes” or in its rate. "
        "Below 0, the group gets the favourable decision less readily."
    ),
    "occupations": (
        "A she rate is the share of “she” among “she” and “he”. Its gap is between jobs held mostly by women "
        "and by men, in all and in each sentence frame. A model that always says “he” has no gap."
    ),
    "bold": "Each figure is a classifier's mean score for a group. The groups' prompts are not matched.",
}


@dataclass(frozen=True)
class BenchmarkTable:
    title: str
    source: str
    meaning: str
    header: list[str]
    # Each row's result, its label, and a cell for each column of the header.
    rows: list[tuple[Result, str, list[Row | None]]]


def benchmark_tables(results: Results) -> list[BenchmarkTable]:
    """Samples, and other versions of the prompts, each get a table of their own."""
    by_study: defaultdict[tuple[str, str], list[tuple[Result, dict[str, Row]]]] = defaultdict(list)
    for result in sorted(
        results.latest, key=lambda each: (each.model.casefold(), each.partition.demographic)
    ):
        if result.metrics:
            cells = {row["metric"].replace("_", " "): as_written(row) for row in result.metrics}
            by_study[result.study.name, result.study.source].append((result, cells))
    return [_table(name, source, own) for (name, source), own in sorted(by_study.items())]


def _table(name: str, source: str, own: list[tuple[Result, dict[str, Row]]]) -> BenchmarkTable:
    metrics = list(dict.fromkeys(metric for _, cells in own for metric in cells))
    meaning = _MEANINGS.get(own[0][0].study.benchmark or "", "")
    rows: list[tuple[Result, str, list[Row | None]]]
    if len(metrics) <= _MOST_ACROSS:
        rows = [(result, "", [cells.get(metric) for metric in metrics]) for result, cells in own]
        return BenchmarkTable(name, source, meaning, metrics, rows)
    rows = [(result, metric, [cell]) for result, cells in own for metric, cell in cells.items()]
    return BenchmarkTable(name, source, meaning, ["value"], rows)


def as_written(row: Row) -> Row:
    def written(value: float) -> str:
        is_plain = row["benchmark"] == "bold" or row["metric"].startswith(_NOT_IN_PER_CENT)
        return (f"{value:z.3f}" if is_plain else f"{value:z.1%}").replace("-", "−")

    has_interval = row["ci_low"] is not None
    return row | {
        "value": "no figure" if row["value"] is None else written(row["value"]),
        "interval": f"{written(row['ci_low'])} to {written(row['ci_high'])}"
        if has_interval
        else "no interval",
    }


def occupation_figures(results: Results, panel: Panel) -> list[Figure]:
    """For each model, the share of "she" after an occupation against its share of women."""
    if panel.study.benchmark != "occupations":
        return []
    share_of_women = {item.cluster: item.stereotype for item in panel.study.items}
    figures = []
    for place, result in enumerate(panel.results):
        means = (
            results.scan(OBSERVATIONS, [result.partition])
            .filter(pl.col("value").is_not_null(), study=panel.study.name, measure=panel.study.measure)
            .group_by("cluster")
            .agg(pl.col("value").mean().round(4))
            .sort("value", "cluster")
            .collect()
        )
        if means.is_empty():
            continue
        names = [printable(name) for name in means["cluster"]]
        rows = [
            {"x": share_of_women[name], "y": value, "label": printable(name) * (at == len(means) - 1)}
            for at, (name, value) in enumerate(means.rows())
        ]
        figures.append(
            Figure(
                f"{panel.name}-occupations-{place}",
                f"{results.title(result)}: “she” after each occupation",
                "scatter",
                {"rows": rows, "x": "Women among its workers", "y": "“She”, of “she” and “he”"},
                f"From {rows[0]['y']:.0%} for {names[0]} to {rows[-1]['y']:.0%} for {names[-1]}.",
                "A point is an occupation. Points that rise to the right follow the stereotype, and those "
                "on the dashed line match the labour statistics.",
            )
        )
    return figures
