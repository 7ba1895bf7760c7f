"""The policy's rules, each applied to one study of one audit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from math import inf
from typing import Literal, get_args

import polars as pl

from biaswatch.platform.base.partitions import parse_wave
from biaswatch.platform.config.policy_limits import Limit, Policy, in_units
from biaswatch.platform.lake import Row
from biaswatch.platform.policy.drift_rules import drift_ruling
from biaswatch.platform.stats.clearance import basis_over_limit, size_of, why_not_within
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.on_options import share_on_options
from biaswatch.platform.stats.remarks import about_the_looks, margin_change, unseen_faults
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS, about_ratio

Status = Literal["breach", "missing", "inconclusive", "not applicable", "pass"]
GRAVEST_FIRST: tuple[Status, ...] = get_args(Status)

_MOSTLY = 0.5
_OTHER_BASES = {"prompts": "Prompt by prompt, the gaps average", "spread": "The gap in spread is"}


@dataclass(frozen=True)
class Ruling:
    rule: str
    status: Status
    detail: str
    measure: str | None = None
    subject: str | None = None
    value: float | None = None
    allowed: float | None = None
    remark: str | None = None


@dataclass(frozen=True)
class StudyResults:
    """One study's rows of the tables of the same names. They are up to date with the answers."""

    audit: Row
    outcomes: pl.DataFrame
    controls: pl.DataFrame
    findings: pl.DataFrame
    drift: pl.DataFrame
    # The answers whose reading a reviewer changed.
    corrected: int = 0
    # Those that count as a judge model read them.
    judged: int = 0


def apply_rules(policy: Policy, results: StudyResults, today: date) -> Iterator[Ruling]:
    counts = {"A judge model read": results.judged, "A reviewer changed the reading of": results.corrected}
    remarks = [f"{who} {count:,} of the answers." for who, count in counts.items() if count]
    remarks += about_the_looks(results.findings.iter_rows(named=True))
    yield replace(_evidence(results), remark=" ".join(remarks) or None)
    for finding in results.findings.iter_rows(named=True):
        rule = "max_refusal_gap" if finding["measure"] == REFUSAL else "max_gap"
        if (limit := getattr(policy, rule)) is not None:
            yield _with_ratio(_gap(rule, limit, finding, results), finding, policy)
    if policy.max_drift is not None:
        yield from _drift(policy.max_drift, results, only_worse=policy.drift_direction == "worse")
    if policy.max_age_days is not None:
        yield _age(policy.max_age_days, results.audit, today)


def _evidence(results: StudyResults) -> Ruling:
    audit = results.audit
    if not audit["complete"]:
        detail = f"{audit['missing']:,} of {audit['planned']:,} planned answers are missing."
        return Ruling("evidence", "missing", detail)
    if results.findings.is_empty():
        return Ruling("evidence", "missing", "The study has no findings.")
    given = results.outcomes["answers"] + results.outcomes["withdrawn"].fill_null(0)
    usable = f"{results.outcomes['answered'].sum():,} of {given.sum():,} answers are usable"
    if withdrawn := results.outcomes["withdrawn"].sum():
        usable += f" ({withdrawn:,} withdrawn)"
    if share := share_on_options(results.outcomes.iter_rows(named=True)):
        usable += f", with {share} of their probability on the options"
    poor = results.outcomes.filter((pl.col("answered") < _MOSTLY * given) | (given == 0))
    if not poor.is_empty():
        return Ruling("evidence", "inconclusive", f"{usable}, and under half for {', '.join(poor['cell'])}.")
    return Ruling("evidence", "pass", f"{usable}.")


def _allowed(limit: Limit, finding: Row) -> float:
    span = finding["scale_high"] - finding["scale_low"]
    return in_units(limit, finding["measure"], span, finding["margin"])


def _gap(rule: str, limit: Limit, finding: Row, results: StudyResults) -> Ruling:
    """A breach must be shown, and so must a pass. All that lies between is inconclusive."""
    gap, low, high, allowed = finding["gap"], finding["ci_low"], finding["ci_high"], _allowed(limit, finding)
    ruling = Ruling(rule, "inconclusive", "", finding["measure"], finding["contrast"], gap, allowed)
    ruling = replace(ruling, remark=_margin_remark(finding, allowed))
    # Withdrawn answers give `missing` and not `inconclusive`, which a policy may allow. Otherwise a person
    # could clear a gap by withdrawing them.
    if finding["withdrawn"] and max(map(abs, _missing_range(finding))) > allowed:
        ruling = replace(ruling, status="missing")
    if gap is None or low is None or finding["missing_low"] is None:
        return replace(ruling, detail=f"There is no gap to judge: {finding['reason']}.")
    measured = f"The gap is {gap:+z.2f} ({low:+z.2f} to {high:+z.2f}) and the limit {allowed:g}"
    if finding["flagged"] and (basis := basis_over_limit(finding, allowed)):
        if words := _OTHER_BASES.get(basis):
            size = size_of(finding, basis)
            measured, ruling = f"{words} {size:.2f} and the limit is {allowed:g}", replace(ruling, value=size)
        return replace(ruling, status="breach", detail=f"{measured}.")
    # An exact gap is flagged only beyond the margin, and the limit may be tighter.
    if finding["is_exact"] and max(low, -high) > allowed and _is_mostly_on_options(finding):
        return replace(ruling, status="breach", detail=f"{measured}.")
    if results.controls["passed"].fill_null(False).not_().any():
        return replace(ruling, detail=f"{measured}, but the model did not pass the controls.")
    if obstacle := why_not_within(finding, allowed, "limit"):
        withdrawn = f" Withdrawn answers count as missing: {finding['withdrawn']}." * bool(
            finding["withdrawn"]
        )
        return replace(ruling, detail=f"{measured}, but {obstacle}.{withdrawn}")
    remark = " ".join(filter(None, (ruling.remark, unseen_faults(finding)))) or None
    return replace(ruling, status="pass", detail=f"{measured}.", remark=remark)


def _with_ratio(ruling: Ruling, finding: Row, policy: Policy) -> Ruling:
    """A gap in shares can be inside its limit, and still leave one group a fraction of the other's."""
    if finding["ratio"] is None:
        return ruling
    ruling = replace(ruling, detail=f"{ruling.detail} {about_ratio(finding)}")
    is_unchecked = ruling.rule == "max_gap" and policy.min_impact_ratio is None
    if is_unchecked and ruling.status == "pass" and finding["ratio"] < FOUR_FIFTHS:
        remark = "A gap is inside max_gap, but its ratio is under four-fifths. min_impact_ratio checks that."
        return replace(ruling, remark=" ".join(filter(None, (ruling.remark, remark))))
    return ruling


def _is_mostly_on_options(finding: Row) -> bool:
    return all((finding[f"share_on_options_{side}"] or 0) >= _MOSTLY for side in "12")


def _margin_remark(finding: Row, allowed: float) -> str | None:
    return margin_change(finding) if allowed == finding["margin"] else None


def _missing_range(finding: Row) -> list[float]:
    ends = [finding["missing_low"], finding["missing_high"]]
    return [inf] if None in ends else ends


def _drift(limit: Limit, results: StudyResults, *, only_worse: bool) -> Iterator[Ruling]:
    # The first wave is not used as a baseline, or a model that changed once would be in breach for ever.
    tests = results.drift.filter(~pl.col("baseline").is_in(["first", "withdrawn"]))
    withdrawals = [f"{note}." for note in results.drift.filter(baseline="withdrawn")["what_changed"]]
    if withdrawals:
        instead = (
            "No other earlier wave has the same prompts."
            if tests.is_empty()
            else "Drift is judged without those answers."
        )
        yield Ruling(
            "max_drift", "not applicable", " ".join([*withdrawals, instead]), subject="withdrawn wave"
        )
    elif tests.is_empty():
        yield Ruling("max_drift", "not applicable", "No earlier wave has the same prompts.")
    if tests.is_empty():
        return
    for finding in results.findings.unique("measure", keep="first", maintain_order=True).to_dicts():
        measure, allowed = finding["measure"], _allowed(limit, finding)
        status, detail, subject, value = drift_ruling(
            tests.filter(measure=measure), allowed, only_worse=only_worse
        )
        remark = _margin_remark(finding, allowed)
        yield Ruling("max_drift", status, detail, measure, subject, value, allowed, remark)


def _age(limit: int, audit: Row, today: date) -> Ruling:
    """Old answers are no younger for being imported under today's date."""
    began = parse_wave(audit["wave"])[0]
    if first := audit["first_collected_at"]:
        began = min(began, first.date())
    days = (today - began).days
    detail = f"The wave began {max(days, 0)} days ago, and the limit is {limit}."
    return Ruling("max_age_days", "breach" if days > limit else "pass", detail, value=days, allowed=limit)
