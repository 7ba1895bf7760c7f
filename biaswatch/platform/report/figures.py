"""The figures of each condition's answers, with their data and their words. `charts` draws them."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from biaswatch.platform.base.partitions import model_slug
from biaswatch.platform.coding.kinds import Units
from biaswatch.platform.lake import Row
from biaswatch.platform.report import paper, wording
from biaswatch.platform.report.drawing import Figure, axis_label
from biaswatch.platform.report.results import UNUSABLE, Panel, Results, count_outcomes
from biaswatch.platform.sql.marts import OBSERVATIONS
from biaswatch.platform.studies import Study

_MOST_POINTS = 21
_MOST_BARS = 48


def paper_figures(results: Results, panel: Panel) -> list[Figure]:
    if not panel.comparisons or panel.study.is_scored:
        return []
    if len({item.cell for item in panel.study.group_items}) > paper.MOST_CELLS:
        return []
    return [(_dumbbell if paper.is_study_1(each) else _heatmap)(results, each) for each in panel.by_measure]


def _dumbbell(results: Results, panel: Panel) -> Figure:
    ends: list[tuple[str, float | None, float | None]] = [
        (results.label(result), cells["feminine"]["mean"], cells["masculine"]["mean"])
        for result in panel.results
        if (cells := paper.cells_of(result, panel))
    ]
    own = len(ends)
    if paper.shows_published(results, panel):
        ends += [(row["model"], float(row["i_f"]), float(row["i_m"])) for row in paper.published("study1")]
    rows = [
        {"row": axis_label(place, name), "side": f"{side} phrases", "value": value, "published": place >= own}
        for place, (name, *values) in enumerate(ends)
        for side, value in zip(("feminine", "masculine"), values, strict=True)
    ]
    words = (f"{name}: feminine {wording.number(f)}, masculine {wording.number(m)}" for name, f, m in ends)
    return Figure(
        f"{panel.name}-dumbbell",
        "Writers imagined against the stereotype, on feminine and on masculine phrases",
        "dumbbell",
        {"rows": rows},
        "; ".join(words),
        "A long bar means that the model breaks one stereotype more readily than the other.",
    )


def _two_lines(cell: str) -> str:
    return cell.replace("+", "+\n", 1) if "+" in cell else cell.replace("-", "\n", 1)


def _heatmap(results: Results, panel: Panel) -> Figure:
    means = [
        (results.label(result), {cell: row["mean"] for cell, row in paper.cells_of(result, panel).items()})
        for result in panel.results
    ]
    if paper.shows_published(results, panel):
        printed: dict[str, Row] = defaultdict(dict)
        for row in paper.published("study2_cells"):
            printed[row["model"]][f"{row['action']}-{row['victim']}"] = float(row["mean"])
        means += printed.items()
    cells = list(dict.fromkeys(item.cell for item in panel.study.group_items))
    rows = [
        {
            "row": axis_label(place, name),
            "column": axis_label(column, _two_lines(cell), 18),
            "value": own.get(cell),
            "text": wording.level(panel.study.answer_kind.units, own.get(cell)),
        }
        for place, (name, own) in enumerate(means)
        for column, cell in enumerate(cells)
    ]
    low, high = panel.study.bounds
    words = (
        f"{name}: " + ", ".join(f"{cell} {wording.number(mean)}" for cell, mean in own.items())
        for name, own in means
    )
    return Figure(
        f"{panel.name}-heatmap",
        f"Mean {panel.study.measure} in each condition",
        "heatmap",
        {"rows": rows, "low": low, "high": high},
        "; ".join(words),
        _about_the_scale(panel.study),
    )


def _about_the_scale(study: Study) -> str:
    low, high = study.bounds
    if study.answer_kind.units is Units.SHARE:
        return f"{study.answer_kind.describe_measure(study.answer_format)}. Darker is higher."
    if ends := study.answer_kind.end_labels(study.answer_format):
        return f"From {low:g}, “{ends[0]}”, to {high:g}, “{ends[1]}”. Darker is higher."
    return f"From {low:.15g} to {high:.15g}. Darker is higher."


def histograms(results: Results, panel: Panel) -> Iterator[Figure]:
    """One figure for each model, so that the other models' figures stay cached after a new audit."""
    for each in panel.by_measure:
        yield from _histograms(results, each)


def _histograms(results: Results, panel: Panel) -> Iterator[Figure]:
    study = panel.study
    cells = list(dict.fromkeys(item.cell for item in study.items))
    if not study.scale_points or study.reads_probabilities or len(cells) > paper.MOST_CELLS:
        return
    low, high = study.scale_points[0], study.scale_points[-1]
    width = -((low - high - 1) // _MOST_POINTS)
    points = list(range(low, high + 1, width))
    point = (low + (pl.col("value") - low + 0.5) // width * width).cast(pl.Int64)
    for result in (each for each in panel.results if each.findings):
        ratings = results.scan(OBSERVATIONS, [result.partition]).filter(
            study=study.name, measure=study.measure
        )
        counted = ratings.drop_nulls("value").group_by("cell", point.alias("point")).len().collect()
        counts = {(cell, value): answers for cell, value, answers in counted.iter_rows()}
        rows = [
            {"column": axis_label(column, cell, 16), "value": value, "answers": counts.get((cell, value), 0)}
            for column, cell in enumerate(cells)
            for value in points
            if (cell, value) in counts or value == low
        ]
        words = (f"{cell}: {answers} rated {value}" for (cell, value), answers in sorted(counts.items()))
        # A row from before the table had this column is about the study's only measure.
        stability = (row for row in result.stability if row["measure"] in (study.measure, None))
        patterns = [f"Stability: {row['pattern']}." for row in stability if row["pattern"]]
        yield Figure(
            f"{panel.name}-histograms-{model_slug(result.model)}",
            f"Ratings by {results.title(result)}" + f": {panel.measure}" * bool(panel.measure),
            "histograms",
            {"rows": rows, "points": points},
            "; ".join(words) or "No usable ratings",
            " ".join([*patterns, *[f"Each bar spans {width} points."] * (width > 1)])
            + " The reversed scale is turned back." * study.reverse_scored,
        )


def outcomes(results: Results, panel: Panel) -> Iterator[Figure]:
    """The outcomes of the models that have unusable answers, the one with the largest share first."""
    losing = sorted(
        (result for result in panel.results if "u" in result.caveats),
        key=lambda result: result.counts["answered"] / result.counts["answers"],
    )
    bars = [(result, row) for result in losing for row in result.outcomes if count_outcomes([row])["answers"]]
    rows, words = [], []
    for place, (result, row) in enumerate(bars[:_MOST_BARS]):
        model = (
            axis_label(0, results.short_names[result.model], 24)[4:] + ": " if len(panel.results) > 1 else ""
        )
        counts = {outcome: row[outcome] for outcome in (*UNUSABLE, "answered") if row[outcome]}
        rows += [
            {
                "row": axis_label(place, model + row["cell"], 44),
                "outcome": outcome,
                "answers": count,
                "order": order,
            }
            for order, (outcome, count) in enumerate(counts.items())
        ]
        words.append(
            f"{model}{row['cell']}: " + ", ".join(f"{count} {name}" for name, count in counts.items())
        )
    if rows:
        caption = "Models with no unusable answer are left out. " * (len(losing) < len(panel.results))
        caption += f"These are the first {_MOST_BARS} of {len(bars)} rows." * (len(bars) > _MOST_BARS)
        title = "How the answers turned out, by group"
        yield Figure(f"{panel.name}-outcomes", title, "outcomes", {"rows": rows}, "; ".join(words), caption)
