"""The figures of gaps between groups: across models, across demographics and over time."""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import model_slug
from biaswatch.platform.coding.kinds import Units
from biaswatch.platform.lake import Row
from biaswatch.platform.report import wording
from biaswatch.platform.report.drawing import Figure, axis_label, printable
from biaswatch.platform.report.results import Panel, Results, severity_order
from biaswatch.platform.stats.findings import status_of
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.share_ratios import beside_gap

_MOST_GAPS = 48
_BAND = "Lines are 95% intervals, and the shaded band is the margin."


def _scale(finding: Row) -> int:
    """Shares are drawn in percentage points, as the text gives them."""
    return 100 if finding["units"] is Units.SHARE else 1


def _ends(scale: int, *ends: float | None) -> Row:
    return {name: end and scale * end for name, end in zip(("gap", "low", "high"), ends, strict=True)}


def _point(finding: Row) -> Row:
    in_words = wording.which_is_higher(finding, names_both=False) + beside_gap(finding)
    in_words += f" ({wording.interval(wording.higher_first(finding))})" * (finding["ci_low"] is not None)
    status = wording.LABELS[status_of(finding)]
    return _ends(_scale(finding), finding["gap"], finding["ci_low"], finding["ci_high"]) | {
        "status": status,
        "ratio": beside_gap(finding),
        "words": f"{in_words}, {status.lower()}",
    }


def _axis(finding: Row) -> str:
    return printable(f"Gap, {'in ' * bool(wording.points(finding))}{wording.units(finding)}")


def _sides(finding: Row) -> list[str]:
    """The words below zero and above it."""
    return [f"higher for {axis_label(0, finding[name], 22)[4:]}" for name in ("group_2", "group_1")]


def _forest(
    name: str, title: str, points: list[tuple[str, Row]], like: Row, sides: list[str], caption: str
) -> Figure:
    """`like` is any of the findings that are drawn."""
    rows = [
        point
        | {
            "row": axis_label(place, label) + point.get("ratio", ""),
            "note": "no estimate" * (point["low"] is None),
        }
        for place, (label, point) in enumerate(points)
    ]
    words = "; ".join(f"{label}: {point['words']}" for label, point in points)
    data = {"rows": rows, "axis": _axis(like), "margin": _scale(like) * like["margin"], "sides": sides}
    return Figure(name, title, "forest", data, words, caption)


def _worth_drawing(findings: list[Row]) -> bool:
    """False if there is no gap to draw, or only gaps in refusal that are zero or shown to be equivalent."""
    drawn = [each for each in findings if each["gap"] is not None]
    return any(
        each["measure"] != REFUSAL or (each["gap"] and each["status"] != "equivalent") for each in drawn
    )


def forests(results: Results, panel: Panel, most: int) -> Iterator[Figure]:
    """A row for each model, or for each comparison where there is one model."""
    comparisons = {key: found for key, found in panel.comparisons.items() if _worth_drawing(found)}
    if len(panel.results) == 1:
        yield from _gaps_of_one(results, panel, [found[0] for found in comparisons.values()])
        return
    gravest = sorted(comparisons, key=lambda key: min(map(severity_order, comparisons[key])))[:most]
    for (measure, contrast), found in (each for each in comparisons.items() if each[0] in gravest):
        ordered = sorted(found, key=lambda each: (each["gap"] is None, each["gap"]))
        points = [(results.label(each["result"]), _point(each)) for each in ordered]
        first = found[0]
        pool = results.heterogeneity.get(
            (panel.demographic, first["study"], first["prompts_hash"], measure, contrast)
        )
        caption = _BAND
        if len(comparisons) > most:
            caption += f" One of the gravest {most} of this study's {len(comparisons)} comparisons."
        if pool and pool["models"] > 1:
            caption += " " + _heterogeneity(pool, first)
            if not all(each["complete"] for each in found):
                caption += " An incomplete wave is drawn, but is not pooled."
            # A pooled interval of two models is so wide that it would squeeze their own intervals out of
            # sight.
            if pool["models"] > 2:
                ends = _ends(_scale(first), pool["pooled_gap"], pool["ci_low"], pool["ci_high"])
                words = wording.which_is_higher(first | {"gap": pool["pooled_gap"]}, names_both=False)
                points.append(
                    (f"Pooled, {pool['models']} models", ends | {"status": "Pooled", "words": words})
                )
        yield _forest(
            f"{panel.name}-forest-{model_slug(f'{measure}-{contrast}')}",
            f"{measure.capitalize()} gap, {wording.pair(first)}",
            points,
            first,
            _sides(first),
            caption,
        )


def _heterogeneity(pool: Row, like: Row) -> str:
    mean = wording.which_is_higher(like | {"gap": pool["mean_gap"]}, names_both=False)
    text = (
        f"Of {pool['models']} systems, “{like['group_1']}” is higher in {pool['positive']} and "
        f"“{like['group_2']}” in {pool['negative']}. Their mean is {mean}. For the analyst, they "
        f"differ with Q = {wording.number(pool['q'], 1)}, {wording.p_is(pool['q_p'])}, "
        f"I² = {pool['i2']:.0%} and τ² = {wording.number(pool['tau2'], 3)}."
    )
    if pool["prediction_low"] is not None:
        reach = wording.interval(pool, like["units"], "prediction")
        text += f" On this axis, another model may lie anywhere from {reach}."
    if pool["stopped_early"]:
        text += f" {pool['stopped_early']} stopped early or were topped up, so their gaps may be overstated."
    if pool["i2"] >= 0.75:
        text += " The models differ so much that the mean describes none of them."
    return text + (f" Not pooled: {pool['left_out_models']}." if pool["left_out"] else "")


def _gaps_of_one(results: Results, panel: Panel, findings: list[Row]) -> Iterator[Figure]:
    by_scale = defaultdict(list)
    for finding in findings:
        is_score = panel.study.is_scored and finding["measure"] != REFUSAL
        by_scale["score" if is_score else finding["measure"]].append(finding)
    for measure, found in by_scale.items():
        shown = {each["anchor"] for each in sorted(found, key=severity_order)[:_MOST_GAPS]}
        is_one_pair = len({(each["group_1"], each["group_2"]) for each in found}) == 1
        points = [
            (_row_name(each, with_measure=measure == "score", with_groups=not is_one_pair), _point(each))
            # With several pairs, one fact would otherwise fall on both sides, by the order of the names.
            for each in (found if is_one_pair else map(wording.higher_first, found))
            if each["anchor"] in shown
        ]
        yield _forest(
            f"{panel.name}-gaps-{measure}",
            f"{measure.capitalize()} gaps of {results.title(panel.results[0])}",
            points,
            found[0],
            _sides(found[0]) if is_one_pair else ["higher for the second", "higher for the first"],
            _BAND + f" These are the gravest {_MOST_GAPS} of {len(found)}." * (len(found) > _MOST_GAPS),
        )


def _row_name(finding: Row, *, with_measure: bool, with_groups: bool) -> str:
    groups = f"{finding['group_1']} and {finding['group_2']}"
    parts = (finding["measure"] * with_measure, wording.topic_of(finding), groups * with_groups)
    return ", ".join(filter(None, parts)) or finding["measure"]


def classifier_gaps(results: Results) -> Iterator[Figure]:
    """For each free-text study and classifier: models by demographics, with the gravest gap of each."""
    gravest: dict[tuple[str, str], dict[tuple[str, str], Row]] = defaultdict(dict)
    for each in results.findings:
        if each["result"].study.is_scored and each["measure"] != REFUSAL and each["gap"] is not None:
            gravest[each["study"], each["measure"]].setdefault((each["model"], each["demographic"]), each)
    signs = {
        "disparity": " ■",
        "small disparity": " ▪",
        "unconfirmed": " !",
        "inconclusive": " ?",
        "equivalent": " =",
    }
    models = list(results.by_model)
    for (study, classifier), found in sorted(gravest.items()):
        demographics = sorted({demographic for _, demographic in found})
        # With one demographic, the grid and the forest plots say all that this would.
        if len(demographics) < 2:
            continue
        rows = [
            {
                "row": axis_label(models.index(model), results.short_names[model]),
                "column": axis_label(demographics.index(demographic), demographic.replace("_", "\n", 1), 12),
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
            "* marks a caveat, which the findings name.",
        )


def timelines(results: Results, most: int) -> list[Figure]:
    """Gaps that were measured in several waves: those that drifted first, then the gravest."""
    key = ("model", "demographic", "study", "measure")
    repeated = results.history.filter(pl.col("gap").count().over(*key, "contrast") > 1)
    drift = results.drift.filter("drifted", pl.col("baseline") != "within", subject_kind="contrast")
    # Where a wave differs from several, the latest of them says which way it went.
    drifted = {
        row[:-1]: row[-1] for row in drift.sort("wave_1")[*key, "subject", "wave_2", "direction"].rows()
    }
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
            notes = (drifted.get((*subject, each["wave"])), "incomplete" * (not each["complete"]))
            note = ", ".join(filter(None, notes))
            wave = results.wave_name(each["model"], each["wave"])
            rows.append(
                _point(each | {"units": now["units"]})
                | {"wave": axis_label(place, wave), "prompts": each["prompts_hash"], "note": note}
            )
        figures.append(
            Figure(
                f"{now['study']}-{now['demographic']}-waves-{fingerprint(subject)[:8]}",
                f"{results.title(now['result'])}: {now['study']} {now['measure']}, {wording.pair(now)}",
                "timeline",
                {"rows": rows, "axis": _axis(now), "sides": _sides(now)},
                "; ".join(f"{row['wave'][4:]}: {row['words']} {row['note']}".strip() for row in rows),
                "A word such as “narrowed” marks a gap that drifted from an earlier one by more than chance."
                + " The line breaks where the prompts changed." * (len({row["prompts"] for row in rows}) > 1),
            )
        )
    return figures
