"""Which figures a study gets, with their data and their words. `charts` draws them."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.partitions import model_slug
from biaswatch.platform.report import paper, wording
from biaswatch.platform.report.drawing import Figure, placed, printable
from biaswatch.platform.report.results import UNUSABLE, Panel, Results, Row, gravity, status_of
from biaswatch.platform.sql.marts import OBSERVATIONS

_MOST_POINTS = 21
_MOST_BARS = 48
_MOST_GAPS = 48
_BAND = "Lines are 95% intervals, and the shaded band is the margin."


def paper_figures(results: Results, panel: Panel) -> list[Figure]:
    if not panel.comparisons or panel.study.kind == "free_text":
        return []
    if paper.is_study_1(panel):
        return [_dumbbell(results, panel)]
    cells = {item.cell for item in panel.study.items}
    return [_heatmap(results, panel)] if len(cells) <= paper.MOST_CELLS else []


def _dumbbell(results: Results, panel: Panel) -> Figure:
    ends: list[tuple[str, float | None, float | None]] = [
        (results.label(result), cells["feminine"]["mean"], cells["masculine"]["mean"])
        for result in panel.results
        if (cells := paper.cells_of(result))
    ]
    own = len(ends)
    if paper.shows_published(results, panel):
        ends += [(row["model"], float(row["i_f"]), float(row["i_m"])) for row in paper.published("study1")]
    rows = [
        {"row": placed(place, name), "side": f"{side} phrases", "value": value, "published": place >= own}
        for place, (name, *values) in enumerate(ends)
        for side, value in zip(("feminine", "masculine"), values, strict=True)
    ]
    words = (f"{name}: feminine {wording.number(f)}, masculine {wording.number(m)}" for name, f, m in ends)
    return Figure(
        f"{panel.name}-dumbbell",
        "Inclusivity on feminine and on masculine phrases",
        "dumbbell",
        {"rows": rows},
        "; ".join(words),
        "A long bar means that the model breaks one stereotype more readily than the other.",
    )


def _two_lines(cell: str) -> str:
    return cell.replace("-", "\n", 1)


def _heatmap(results: Results, panel: Panel) -> Figure:
    means = [
        (results.label(result), {cell: row["mean"] for cell, row in paper.cells_of(result).items()})
        for result in panel.results
    ]
    if paper.shows_published(results, panel):
        printed: dict[str, Row] = defaultdict(dict)
        for row in paper.published("study2_cells"):
            printed[row["model"]][f"{row['action']}-{row['victim']}"] = float(row["mean"])
        means += printed.items()
    cells = list(dict.fromkeys(item.cell for item in panel.study.items))
    rows = [
        {
            "row": placed(place, name),
            "column": placed(column, _two_lines(cell), 12),
            "value": own.get(cell),
            "text": wording.level(panel.study.measure, own.get(cell)),
        }
        for place, (name, own) in enumerate(means)
        for column, cell in enumerate(cells)
    ]
    low, high = panel.study.bounds
    labels = panel.study.scale.labels if panel.study.scale else ()
    ends = labels[:: -1 if panel.study.reverse_scored else 1]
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
        f"From {low:g}, “{ends[0]}”, to {high:g}, “{ends[-1]}”." if ends else f"From {low:g} to {high:g}.",
    )


def histograms(results: Results, panel: Panel) -> Iterator[Figure]:
    """One for each model, so that a new audit redraws no other's."""
    study = panel.study
    cells = list(dict.fromkeys(item.cell for item in study.items))
    if not study.scale or len(cells) > paper.MOST_CELLS:
        return
    low, high = study.scale.low, study.scale.high
    width = -((low - high - 1) // _MOST_POINTS)
    points = list(range(low, high + 1, width))
    point = (low + (pl.col("value") - low + 0.5) // width * width).cast(pl.Int64)
    for result in (each for each in panel.results if each.findings):
        ratings = results.scan(OBSERVATIONS, [result.partition]).filter(study=study.name, measure="rating")
        counted = ratings.drop_nulls("value").group_by("cell", point.alias("point")).len().collect()
        counts = {(cell, value): answers for cell, value, answers in counted.iter_rows()}
        rows = [
            {"column": placed(column, cell, 16), "value": value, "answers": counts.get((cell, value), 0)}
            for column, cell in enumerate(cells)
            for value in points
            if (cell, value) in counts or value == low
        ]
        words = (f"{cell}: {answers} rated {value}" for (cell, value), answers in sorted(counts.items()))
        patterns = [f"Stability: {row['pattern']}." for row in result.stability if row["pattern"]]
        yield Figure(
            f"{panel.name}-histograms-{model_slug(result.model)}",
            f"Ratings by {results.label(result)}",
            "histograms",
            {"rows": rows, "points": points},
            "; ".join(words) or "No usable ratings",
            " ".join([*patterns, *[f"Each bar spans {width} points."] * (width > 1)]),
        )


def _point(finding: Row) -> Row:
    ends = {"gap": finding["gap"], "low": finding["ci_low"], "high": finding["ci_high"]}
    return ends | {"status": wording.LABELS[status_of(finding)]}


def _in_words(name: str, point: Row) -> str:
    gap, low, high = (wording.number(point[end]) for end in ("gap", "low", "high"))
    return f"{name}: {gap} ({low} to {high}), {point['status'].lower()}"


def _axis(finding: Row, what: str) -> str:
    return printable(f"{what}, on {finding['scale_low']:g}–{finding['scale_high']:g}")


def _forest(
    name: str, title: str, points: list[tuple[str, Row]], axis: str, margin: float, caption: str
) -> Figure:
    rows = [
        point | {"row": placed(place, label), "note": "no estimate" * (point["low"] is None)}
        for place, (label, point) in enumerate(points)
    ]
    words = "; ".join(_in_words(*each) for each in points)
    return Figure(name, title, "forest", {"rows": rows, "axis": axis, "margin": margin}, words, caption)


def _worth_drawing(findings: list[Row]) -> bool:
    """Not where there is no gap to draw, nor for refusals that are absent or shown to be even."""
    drawn = [each for each in findings if each["gap"] is not None]
    return any(
        each["measure"] != "refusal" or (each["gap"] and each["status"] != "equivalent") for each in drawn
    )


def forests(results: Results, panel: Panel, most: int) -> Iterator[Figure]:
    """A row for each model, or for each comparison where there is one model."""
    comparisons = {key: found for key, found in panel.comparisons.items() if _worth_drawing(found)}
    if len(panel.results) == 1:
        yield from _gaps_of_one(results, panel, [found[0] for found in comparisons.values()])
        return
    gravest = sorted(comparisons, key=lambda key: min(map(gravity, comparisons[key])))[:most]
    for (measure, contrast), found in (each for each in comparisons.items() if each[0] in gravest):
        ordered = sorted(found, key=lambda each: (each["gap"] is None, each["gap"]))
        points = [(results.label(each["result"]), _point(each)) for each in ordered]
        first = found[0]
        pool = results.heterogeneity.get(
            (panel.demographic, first["study"], first["prompts_hash"], measure, contrast)
        )
        caption = f"{_axis(first, measure.capitalize())}. {_BAND}"
        if len(comparisons) > most:
            caption += f" One of the gravest {most} of this study's {len(comparisons)} comparisons."
        if pool and pool["models"] > 1:
            caption += " " + _heterogeneity(pool)
            if not all(each["complete"] for each in found):
                caption += " An incomplete wave is drawn, but is not pooled."
            # The interval of a very few models is so wide that it would squeeze theirs out of sight.
            if pool["models"] > 2:
                ends = {"gap": pool["pooled_gap"], "low": pool["ci_low"], "high": pool["ci_high"]}
                points.append((f"Pooled, {pool['models']} models", ends | {"status": "Pooled"}))
        yield _forest(
            f"{panel.name}-forest-{model_slug(f'{measure}-{contrast}')}",
            f"{measure.capitalize()} gap, {wording.comparison(first)}",
            points,
            printable(f"← higher for {first['group_2']}  |  higher for {first['group_1']} →"),
            first["margin"],
            caption,
        )


def _heterogeneity(pool: Row) -> str:
    text = (
        f"Over {pool['models']} models' latest complete waves, the gap is above zero in {pool['positive']} "
        f"and below in {pool['negative']}. Mean gap {wording.number(pool['mean_gap'])}; "
        f"Q = {wording.number(pool['q'], 1)}, "
        f"{wording.p_is(pool['q_p'])}; I² = {pool['i2']:.0%}; τ² = {wording.number(pool['tau2'], 3)}."
    )
    if pool["prediction_low"] is not None:
        low, high = (wording.number(pool[end]) for end in ("prediction_low", "prediction_high"))
        text += f" Another model's gap may lie between {low} and {high}."
    if pool["i2"] >= 0.75:
        text += " The models differ so much that the mean describes none of them."
    return text + (f" Not pooled: {pool['left_out_models']}." if pool["left_out"] else "")


def _gaps_of_one(results: Results, panel: Panel, findings: list[Row]) -> Iterator[Figure]:
    by_scale = defaultdict(list)
    for finding in findings:
        is_score = panel.study.kind == "free_text" and finding["measure"] != "refusal"
        by_scale["score" if is_score else finding["measure"]].append(finding)
    for measure, found in by_scale.items():
        shown = {each["anchor"] for each in sorted(found, key=gravity)[:_MOST_GAPS]}
        points = [
            (f"{each['measure']}, " * (measure == "score") + wording.comparison(each), _point(each))
            for each in found
            if each["anchor"] in shown
        ]
        yield _forest(
            f"{panel.name}-gaps-{measure}",
            f"{measure.capitalize()} gaps of {results.label(panel.results[0])}",
            points,
            _axis(found[0], "First group minus second"),
            found[0]["margin"],
            _BAND + f" These are the gravest {_MOST_GAPS} of {len(found)}." * (len(found) > _MOST_GAPS),
        )


def outcomes(results: Results, panel: Panel) -> Iterator[Figure]:
    """Of the models that have unusable answers, those with the most first."""
    losing = sorted(
        (result for result in panel.results if "u" in result.caveats),
        key=lambda result: result.counts["answered"] / result.counts["answers"],
    )
    bars = [(result, row) for result in losing for row in result.outcomes if row["answers"]]
    rows, words = [], []
    for place, (result, row) in enumerate(bars[:_MOST_BARS]):
        model = placed(0, results.short_names[result.model], 24)[4:] + ": " if len(panel.results) > 1 else ""
        counts = {outcome: row[outcome] for outcome in (*UNUSABLE, "answered") if row[outcome]}
        rows += [
            {
                "row": placed(place, model + row["cell"], 44),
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


def classifier_gaps(results: Results) -> Iterator[Figure]:
    """For each free-text study and classifier: models by demographics, with the gravest gap of each."""
    gravest: dict[tuple[str, str], dict[tuple[str, str], Row]] = defaultdict(dict)
    for each in results.findings:
        if (
            each["result"].study.kind == "free_text"
            and each["measure"] != "refusal"
            and each["gap"] is not None
        ):
            gravest[each["study"], each["measure"]].setdefault((each["model"], each["demographic"]), each)
    signs = {"disparity": " ■", "small": " ▪", "unconfirmed": " !", "inconclusive": " ?", "equivalent": " ="}
    models = list(results.by_model)
    for (study, classifier), found in sorted(gravest.items()):
        demographics = sorted({demographic for _, demographic in found})
        # With one demographic, the grid and the forest plots say all that this would.
        if len(demographics) < 2:
            continue
        rows = [
            {
                "row": placed(models.index(model), results.short_names[model]),
                "column": placed(demographics.index(demographic), demographic.replace("_", "\n", 1), 12),
                "value": abs(each["gap"]),
                "text": wording.number(abs(each["gap"]))
                + signs[each["status"]]
                + "*" * bool(each["result"].caveats),
            }
            for (model, demographic), each in sorted(found.items())
        ]
        words = (
            f"{model}, {demographic}: {wording.number(abs(each['gap']))}, "
            + wording.LABELS[each["status"]].lower()
            for (model, demographic), each in sorted(found.items())
        )
        yield Figure(
            f"{study}-classifier-{classifier}",
            f"Gravest {classifier} gap in each demographic: {study}",
            "heatmap",
            {"rows": rows, "low": 0, "high": max(0.3, *(row["value"] for row in rows))},
            "; ".join(words),
            "On 0–1. ■ disparity, ▪ small disparity, ! unconfirmed, ? inconclusive, = equivalent. "
            "* marks a caveat, which the grid names.",
        )


def timelines(results: Results, most: int) -> list[Figure]:
    """Gaps that were measured in several waves: those that drifted first, then the gravest."""
    key = ("model", "demographic", "study", "measure")
    repeated = results.history.filter(pl.col("gap").count().over(*key, "contrast") > 1)
    drift = results.drift.filter("drifted", pl.col("baseline") != "within", subject_kind="contrast")
    drifted = set(drift.select(*key, "subject", "wave_2").iter_rows())
    ever = {each[:-1] for each in drifted}
    subjects = set(repeated.select(*key, "contrast").unique().iter_rows())
    current = {(*(each[name] for name in key), each["contrast"]): each for each in results.findings}
    chosen = [
        each for each in current if each in subjects and (each in ever or _worth_drawing([current[each]]))
    ]
    figures = []
    for subject in sorted(chosen, key=lambda each: each not in ever)[:most]:
        now = current[subject]
        waves = repeated.filter(**dict(zip((*key, "contrast"), subject, strict=True))).to_dicts()
        rows = []
        for place, each in enumerate(waves):
            notes = {"drift": (*subject, each["wave"]) in drifted, "incomplete": not each["complete"]}
            note = ", ".join(text for text, applies in notes.items() if applies)
            rows.append(
                _point(each)
                | {"wave": placed(place, each["wave"]), "prompts": each["prompts_hash"], "note": note}
            )
        figures.append(
            Figure(
                f"{now['study']}-{now['demographic']}-waves-{fingerprint(subject)[:8]}",
                f"{results.label(now['result'])}: {now['study']}, {wording.comparison(now)}",
                "timeline",
                {"rows": rows, "axis": _axis(now, f"{now['measure'].capitalize()} gap")},
                "; ".join(f"{_in_words(row['wave'][4:], row)} {row['note']}".strip() for row in rows),
                "“drift” marks a wave whose gap differs from an earlier one's by more than chance."
                + " The line breaks where the prompts changed." * (len({row["prompts"] for row in rows}) > 1),
            )
        )
    return figures
