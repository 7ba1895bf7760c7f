"""Two waves or two models, gap by gap. Nothing is stored."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.inspection.like_for_like import Common, StudyAudit, common_to, read_audit
from biaswatch.platform.inspection.sides import Side, waves_of
from biaswatch.platform.lake import Row
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.stats.gap_changes import GapChange, GapPair, gap_pairs, judge_changes
from biaswatch.platform.stats.measures import coded_measures, measure_of
from biaswatch.platform.stats.samples import Samples, samples_of
from biaswatch.platform.stats.sequential.looks import looks_of
from biaswatch.platform.stats.sequential.reached import Reached, samples_across_waves

_FIGURES = ("gap_before", "gap_after", "size_change", "ci_low", "ci_high", "p_adjusted", "margin")
_BLANK: Row = dict.fromkeys(
    ("reason", "basis", *_FIGURES, "ratio_before", "ratio_after", "small", "reversed")
)


@dataclass
class Compared:
    """`rows` has one for each gap between groups. docs/reference/check-and-compare.md has their keys."""

    rows: list[Row] = field(default_factory=list)
    # By study and demographic.
    notes: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    # Likewise, the rows of `impact` of both sides, joined. The earlier side's columns end in `_before`.
    impact: dict[tuple[str, str], list[Row]] = field(default_factory=dict)


def studies_in_common(before: Side, after: Side) -> list[tuple[str, str]]:
    """Those that have an audit on each side, and not the same one."""
    shared = [key for key in after.plans if key in before.plans]
    if not shared:
        then, now = (", ".join(f"{study} ({each})" for study, each in side.plans) for side in (before, after))
        raise InputError(f"The two have no study in common: the first has {then}, and the second {now}.")
    if other := [key for key in shared if before.plans[key].partition != after.plans[key].partition]:
        return other
    raise InputError(
        f"Both sides are {after.model}, wave {', '.join(waves_of(after.plans[key] for key in shared))}. A "
        f"model alone stands for its latest wave, so name the earlier one, as {before.model}@WAVE."
    )


def compare_sides(staleness: Staleness, before: Side, after: Side) -> Compared:
    shared, compared = studies_in_common(before, after), Compared()
    stale = staleness.partitions({side.plans[key].partition for side in (before, after) for key in shared})
    places: list[Row] = []
    pairs: list[GapPair] = []
    untested: list[Row] = []
    for key in shared:
        then, now = (
            read_audit(staleness.snapshot, staleness.catalog, plan, is_stale=plan.partition in stale)
            for plan in (before.plans[key], after.plans[key])
        )
        common, place = common_to(then, now), _place(then, now)
        compared.notes[key] = common.notes
        untested += (place | row for row in _untested_rows(common, now))
        if not common.fault:
            own = list(
                gap_pairs(common.study, _samples(common, then), _samples(common, now), common.obstacle)
            )
            pairs += own
            places += [place] * len(own)
            compared.impact[key] = _impact_rows(common, then, now)
    compared.rows = [place | _row(each) for place, each in zip(places, judge_changes(pairs), strict=True)]
    compared.rows += untested
    for name, side, other in (("before", before, after), ("after", after, before)):
        for key in (key for key in side.plans if key not in other.plans):
            compared.notes[key] = [f"It was audited only {name}, so it is not compared."]
    return compared


def _place(before: StudyAudit, after: StudyAudit) -> Row:
    place: Row = {"study": after.study.name, "demographic": after.plan.partition.demographic}
    for name, side in (("before", before.plan), ("after", after.plan)):
        place |= {f"model_{name}": side.partition.model, f"wave_{name}": side.partition.wave}
        place[f"release_{name}"] = side.release
    return place


def _samples(common: Common, side: StudyAudit) -> Samples:
    observations = side.observations.remove(pl.col("measure").is_in(list(common.unlike_measures)))
    if common.items is not None:
        observations = observations.filter(pl.col("item").is_in(common.items))
    if common.study.has_prompts:
        wave = Reached.of(side.study, looks, side.observations) if (looks := looks_of(side.audit)) else None
        return samples_across_waves(common.study, looks, observations, wave)
    return samples_of(side.study.model_copy(update={"unit": "answer"}), observations)


def _impact_rows(common: Common, before: StudyAudit, after: StudyAudit) -> list[Row]:
    """The stored ratios rest on all of a side's items, so they are set side by side only if those agree."""
    if common.items is not None:
        return []
    key = ["measure", "stratum", "factor", "group_name"]
    then, now = (side.impact.select(*key, "rate", "ratio", "verdict") for side in (before, after))
    both = now.join(then, key, "left", suffix="_before", nulls_equal=True, maintain_order="left")
    return both.drop_nulls("verdict").remove(pl.col("measure").is_in(list(common.unlike_measures))).to_dicts()


def _untested_rows(common: Common, after: StudyAudit) -> Iterator[Row]:
    reasons = common.unlike_measures
    if common.fault:
        seen = after.observations["measure"].unique(maintain_order=True).to_list()
        reasons = dict.fromkeys(seen or coded_measures(after.study) or [after.study.measure], common.fault)
    for measure, reason in reasons.items():
        for contrast in (each for each in common.study.contrasts if each.gets_verdict):
            row = {"measure": measure, "contrast": contrast.name, "change": "inconclusive"} | _BLANK
            yield row | {"reason": reason, "margin": measure_of(after.study, measure).margin}


def _row(judged: GapChange) -> Row:
    pair, margin = judged.pair, judged.pair.after.measure.margin
    row: Row = {"measure": pair.after.measure_name, "contrast": pair.after.contrast.name}
    row |= {"change": judged.change} | _BLANK | {"reason": judged.reason, "basis": judged.basis}
    row |= {"gap_before": pair.before.figures.get("gap"), "gap_after": pair.after.figures.get("gap")}
    row |= {"p_adjusted": judged.p_adjusted, "margin": margin}
    row["ratio_before"], row["ratio_after"] = pair.ratios
    row["reversed"] = pair.is_reversed
    if size := pair.prompts if judged.basis == "prompts" else pair.size:
        row |= {"size_change": size.value, "ci_low": float(size.low), "ci_high": float(size.high)}
        row["small"] = abs(size.value) < margin if judged.basis else None
    return row
