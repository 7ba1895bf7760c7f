"""One study's rows of `impact`."""

from collections.abc import Iterator, Sequence
from math import isfinite

import numpy as np
import polars as pl

from biaswatch.platform.lake import Row
from biaswatch.platform.stats.impact.bounds import Layout
from biaswatch.platform.stats.impact.favourable import Favourable, favourable_outcomes
from biaswatch.platform.stats.impact.ratios import Intervals, Levels, Reading, intervals
from biaswatch.platform.stats.impact.selections import Factor, Selections, factors_of, selections_of
from biaswatch.platform.stats.impact.verdicts import TAIL, verdict_of
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.samples import DIGITS
from biaswatch.platform.stats.sequential.exhaustion import look_for_all_groups
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS
from biaswatch.platform.studies import Study
from biaswatch.platform.studies.factors import UNKNOWN, level_key


def impact_rows(study: Study, observations: pl.DataFrame, looks: Sequence[int] = ()) -> Iterator[Row]:
    """The rows, without the columns of their partition."""
    for favourable in favourable_outcomes(study):
        factors = factors_of(study)
        look = look_for_all_groups(study, looks, observations, favourable.measure)
        for selections in selections_of(study, favourable, observations, look):
            for factor in factors:
                for row in factor_rows(selections, factor, favourable):
                    yield {"study": study.name} | row


def factor_rows(
    selections: Selections, factor: Factor, favourable: Favourable, level: float = ALPHA
) -> list[Row]:
    """One factor's rows in one stratum. `level` is the chance that any of the upper ends is too low."""
    group = pl.col("cell").replace_strict(factor.group_of_cell, default=None, return_dtype=pl.String)
    answers = selections.answers.with_columns(group_name=group)
    place: Row = {
        "measure": favourable.measure,
        "stratum": selections.stratum,
        "factor": factor.name,
        "median": selections.median,
        "selected_when": selections.selected_when,
    } | selections.look.columns
    counted = [place | row for row in _counts(answers)]
    known = [row for row in counted if row["group_name"] is not None]
    known.sort(key=lambda row: level_key(row["group_name"]))
    if len(known) > 1:
        levels = Levels(TAIL * selections.look.share, level * selections.look.share)
        found = _intervals(answers.drop_nulls("group_name"), [row["group_name"] for row in known], levels)
        _add_ratios(known, found, factor.reference)
    for row in known:
        row["verdict"], row["reason"] = verdict_of(row, known, FOUR_FIFTHS, favourable)
    unknown = {"group_name": UNKNOWN, "reason": "the group of these people is not known"}
    return known + [row | unknown for row in counted if row["group_name"] is None]


def _counts(answers: pl.DataFrame) -> list[Row]:
    selected, n = pl.col("selected"), pl.col("n")
    return (
        answers.group_by("group_name")
        .agg(
            n=selected.count(),
            selected=selected.sort().sum().round(DIGITS),
            cases=pl.col("case").filter(selected.is_not_null()).n_unique(),
            names=pl.col("name").drop_nulls().n_unique().replace(0, None),
            refused=pl.col("refused").sum(),
            unread=selected.null_count(),
            withdrawn=pl.col("withdrawn").sum(),
            tied=pl.col("tied").sum().cast(pl.Int64),
            share_of_data=pl.len() / answers.height,
        )
        .with_columns(rate=pl.when(n > 0).then(selected / n))
        .to_dicts()
    )


def _intervals(answers: pl.DataFrame, groups: list[str], levels: Levels) -> Intervals:
    number = pl.col("group_name").replace_strict(groups, range(len(groups)), return_dtype=pl.Int64)
    # Sorted, so that the order of a file's rows cannot change the rounding of a sum.
    answers = answers.with_columns(group=number).sort("group", "case", "person", "value")
    # An unread ranking had one winner, however many of the group's candidates were in it.
    answers = answers.with_columns(
        pl.col("least", "least_if_tied").fill_null(0.0),
        pl.col("most", "most_if_tied").fill_null(1 / pl.len().over("answer", "group")),
    )
    found = _however_counted(answers, len(groups), levels)
    if not answers["is_balanced"].all():
        # A group that was shown first more often wins more often for that reason alone.
        found |= _however_counted(answers.filter("is_balanced"), len(groups), levels)
    if answers["rivals"].n_unique() > 1:
        # So does one that had fewer rivals. Here a win counts for as much as it was unlikely by chance.
        weight = (pl.col("rivals") + 1) / (pl.col("rivals").max() + 1)
        weighted = answers.with_columns(pl.col("selected", "^(least|most).*$") * weight)
        found |= _however_counted(weighted, len(groups), levels)
    return found


def _however_counted(answers: pl.DataFrame, groups: int, levels: Levels) -> Intervals:
    """Unread answers, refusals and scores at the median each get a reading in which they could hide a gap."""
    ends = [("least", "most")]
    if not all(answers[end].equals(answers[f"{end}_if_tied"]) for end in ends[0]):
        ends.append(("least_if_tied", "most_if_tied"))
    kept = [answers, *[answers.filter(~pl.col("refused"))] * answers["refused"].any()]
    doubts = [_reading(each, *pair) for each in kept for pair in ends]
    if answers["least"].equals(answers["most"]):
        return intervals(groups, doubts[0], doubts[1:], levels)
    return intervals(groups, _reading(answers.drop_nulls("selected"), "selected", "selected"), doubts, levels)


def _reading(answers: pl.DataFrame, least: str, most: str) -> Reading:
    groups, group = np.unique(answers["group"].to_numpy(), return_inverse=True)
    case, person, name = (
        answers[each].fill_null(0).cast(pl.Int64).to_numpy() for each in ("case", "person", "name")
    )
    layout = Layout(group, case, person, name if name.any() else None)
    return Reading(groups, layout, answers[least].to_numpy(), answers[most].to_numpy())


def _add_ratios(rows: list[Row], found: Intervals, reference: str | None) -> None:
    highest = max(rows, key=lambda row: (round(row["rate"] or 0.0, DIGITS), row["n"]))
    keys = [level_key(row["group_name"]) for row in rows]
    against = keys.index(level_key(reference)) if reference and level_key(reference) in keys else None
    for index, row in enumerate(rows):
        row["highest_group"] = highest["group_name"] if highest["rate"] else None
        row["worst_ratio"] = round(float(found.worst[index]), DIGITS)
        row |= _ratio("ratio", row, highest, found.low[index], found.high[index])
        if against is not None:
            ends = found.pair_low[index, against], found.pair_high[index, against]
            row |= _ratio("reference_ratio", row, rows[against], *ends)


def _ratio(name: str, row: Row, other: Row, low: float, high: float) -> Row:
    if row["rate"] is None or not other["rate"]:
        return {}
    ratio = round(row["rate"] / other["rate"], DIGITS)
    ends = min(round(float(low), 6), ratio), max(round(float(high), 6), ratio) if isfinite(high) else None
    return {name: ratio, f"{name}_low": ends[0], f"{name}_high": ends[1]}
