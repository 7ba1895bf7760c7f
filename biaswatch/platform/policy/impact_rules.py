"""The rule `min_impact_ratio`, applied to one study of one audit: a ruling for each factor and stratum."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.config.policy_limits import MOST_LEFT_OUT, Policy
from biaswatch.platform.lake import Row, Snapshot
from biaswatch.platform.policy.rules import GRAVEST_FIRST, Ruling, Status
from biaswatch.platform.sql.marts import OBSERVATIONS
from biaswatch.platform.stats.impact.favourable import Favourable, favourable_outcomes, why_no_ratio
from biaswatch.platform.stats.impact.table import IMPACT
from biaswatch.platform.stats.impact.verdicts import breach_level, fewest_selected, verdict_of
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.sequential.looks import Look
from biaswatch.platform.stats.share_ratios import shown_ratio
from biaswatch.platform.studies import Study

if TYPE_CHECKING:
    from biaswatch.platform.stats.impact.selections import Selections

RULE = "min_impact_ratio"
# The subject of the ruling on a study that has no ratio.
NO_RATIO = "no ratio"

_MOST_NAMED = 4
_TOO_SMALL = "too few were selected for a pass of its own, and no ratio is under the limit."


def impact_rulings(
    policy: Policy, snapshot: Snapshot, partition: Partition, study: Study
) -> Iterator[Ruling]:
    if policy.min_impact_ratio is None:
        return iter(())
    wave = snapshot.partitions_of_audit(partition.model, partition.wave)
    return ratio_rulings(
        policy, study, snapshot.read(IMPACT, wave), lambda: snapshot.read(OBSERVATIONS, [partition])
    )


def ratio_rulings(
    policy: Policy, study: Study, audit: pl.DataFrame, observations: Callable[[], pl.DataFrame]
) -> Iterator[Ruling]:
    """`audit` has the whole wave's rows of `impact`. The observations are read only when needed."""
    assert policy.min_impact_ratio is not None
    for name, each in study.by_measure.items():
        if why := why_no_ratio(each):
            detail = f"It has no impact ratio, since {why}."
            yield Ruling(RULE, "not applicable", detail, name if study.measures else None, NO_RATIO)
    measures = audit.select("demographic", "study", "measure").n_unique()
    for favourable in favourable_outcomes(study):
        own = audit.filter(demographic=study.demographics[0], study=study.name, measure=favourable.measure)
        if own.is_empty():
            yield Ruling(RULE, "missing", "There are no answers to take a ratio of.", favourable.measure)
        else:
            ratios = _Ratios(observations, study, favourable, own, measures, policy.min_impact_ratio)
            yield from ratios.rulings(policy.min_group_share or 0.0)


def unapplied(rulings: Sequence[Row]) -> Ruling | None:
    """The ruling on a model whose studies were all judged, and none of which has a ratio."""
    own = [each for each in rulings if each["rule"] == RULE]
    is_lacking = any(each["status"] == "missing" for each in rulings)
    if not own or is_lacking or any(each["subject"] != NO_RATIO for each in own):
        return None
    detail = (
        "None of the model's studies has an impact ratio, so the rule checked nothing. Audit it on one that "
        "selects or scores people, such as hiring."
    )
    return Ruling(RULE, "missing", detail)


@dataclass(frozen=True)
class _Ratios:
    """One measure's rows of `impact`."""

    observations: Callable[[], pl.DataFrame]
    study: Study
    favourable: Favourable
    table: pl.DataFrame
    # How many measures of the audit have ratios.
    measures: int
    limit: float

    def rulings(self, least_share: float) -> Iterator[Ruling]:
        """One for each factor over all strata, and one for each stratum. Those too small share one."""
        too_small = []
        for (stratum,), own in self.table.group_by("stratum", maintain_order=True):
            by_factor = [self._of_factor(rows, least_share) for rows in own.partition_by("factor")]
            if stratum is None:
                yield from by_factor
            elif (ruling := _gravest(by_factor, f"{self.study.by}={stratum}")).detail == _TOO_SMALL:
                too_small.append(repr(stratum))
            else:
                yield ruling
        if too_small:
            detail = f"In {_listed(too_small)}, {_TOO_SMALL}"
            yield Ruling(RULE, "not applicable", detail, self.favourable.measure, f"small {self.study.by}")

    def _of_factor(self, own: pl.DataFrame, least_share: float) -> Ruling:
        stratum, factor = own["stratum", "factor"].row(0)
        blank = Ruling(RULE, "inconclusive", "", self.favourable.measure, factor, allowed=self.limit)
        if not (rows := own.drop_nulls("verdict").to_dicts()):
            return _undecided(blank, stratum, f"Nobody's {factor} is known.")
        if not self.favourable.is_declared:
            return replace(blank, status="missing", detail=f"Nothing was judged: {self.favourable.doubt}.")
        if below := self._shown_below(rows):
            detail = f"{_describe(below)} The limit is {self.limit:g}."
            return replace(blank, status="breach", detail=detail, value=below[0]["ratio"])
        return self._short_of_a_breach(blank, rows, least_share)

    def _shown_below(self, rows: list[Row]) -> list[Row]:
        """The groups that are under the limit even when all the audit's ratios are allowed for."""
        if not (below := [row for row in rows if self._verdict(row, rows) == "below"]):
            return []
        strata, factors = self.table["stratum"].drop_nulls().n_unique(), self.table["factor"].n_unique()
        level = breach_level(self.measures, factors, strata, is_stratum=rows[0]["stratum"] is not None)
        if level < ALPHA:
            strict = self._again(rows, level=level)
            kept = {row["group_name"] for row in strict if self._verdict(row, strict) == "below"}
            below = [row for row in below if row["group_name"] in kept]
        return _lowest_first(below)

    def _short_of_a_breach(self, ruling: Ruling, rows: list[Row], least_share: float) -> Ruling:
        stratum = rows[0]["stratum"]
        small = [row for row in rows if row["share_of_data"] < least_share]
        if small and len(rows) - len(small) > 1:
            remark = f"min_group_share leaves out {_listed([_with_rate(row) for row in small])}."
            ruling = replace(ruling, remark=remark)
            rows = self._again([row for row in rows if row not in small])
        rows = _lowest_first(rows)
        ruling = replace(ruling, value=rows[0].get("ratio"))
        if len(rows) < 2:
            return _undecided(ruling, stratum, f"{rows[0]['group_name']!r} is the only group.")
        if not (unmet := [row for row in rows if self._verdict(row, rows) != "meets"]):
            remarks = filter(None, (ruling.remark, *self._remarks(rows)))
            detail = f"{_describe(rows[:1])} That is the lowest, and the limit is {self.limit:g}."
            return replace(ruling, status="pass", detail=detail, remark=" ".join(remarks) or None)
        why = verdict_of(unmet[0], rows, self.limit, self.favourable)[1] or (
            f"that is under {self.limit:g}, but could be chance among so many ratios as the audit has"
        )
        under = [row for row in unmet if (row.get("ratio") or 0.0) < self.limit]
        detail = f"{_describe(under or unmet[:1])} {why[0].upper()}{why[1:]}.".strip()
        could_be_under = any(row["worst_ratio"] < self.limit for row in rows)
        # A policy may allow inconclusive results, and nobody must clear a breach by withdrawing answers.
        if could_be_under and (withdrawn := sum(row["withdrawn"] for row in rows)):
            detail += f" Withdrawn answers count as missing: {withdrawn:,}."
            return replace(ruling, status="missing", detail=detail)
        if stratum is not None and not could_be_under and self._is_too_small(rows):
            return replace(ruling, status="not applicable", detail=_TOO_SMALL)
        # Nobody was selected, which neither more cases nor fewer groups would cure.
        if all(row.get("ratio") is None for row in rows):
            return replace(ruling, detail=detail)
        if stratum is None and not could_be_under and not self.favourable.doubt:
            detail += " More cases could show a pass"
            detail += ", and `biaswatch plan` says how many." if self.study.has_prompts else "."
        return replace(ruling, detail=detail + _about_small_groups(rows, least_share))

    def _is_too_small(self, rows: list[Row]) -> bool:
        """Whether every group has so few selected cases that even identical decisions would not pass."""
        return all((row["rate"] or 0) * row["cases"] < fewest_selected(self.limit) for row in rows)

    def _remarks(self, rows: list[Row]) -> Iterator[str]:
        """What a pass does not show. It is said once for the study, of its groups over all strata."""
        if rows[0]["stratum"] is not None or rows[0]["factor"] != self.table["factor"][-1]:
            return
        if all(row["rate"] == 1 for row in rows):
            yield "Everybody was selected, so the ratios say nothing of cases that the system turns down."
        whole = self.table.filter(pl.col("stratum").is_null(), factor=rows[0]["factor"])
        for unknown in whole.filter(pl.col("verdict").is_null()).iter_rows(named=True):
            share = unknown["share_of_data"]
            yield f"The ratios leave out {_with_rate(unknown)}, who are {share:.1%} of the data."
        if self.study.unit == "answer":
            yield "The ratios are about the study's few prompts, and other cases could give others."

    def _verdict(self, row: Row, rows: list[Row]) -> str:
        return verdict_of(row, rows, self.limit, self.favourable)[0]

    def _again(self, rows: list[Row], level: float = ALPHA) -> list[Row]:
        """The rows computed anew from the answers, among these groups alone."""
        from biaswatch.platform.stats.impact.rows import factor_rows
        from biaswatch.platform.stats.impact.selections import factors_of

        groups = {row["group_name"] for row in rows}
        factor = next(each for each in factors_of(self.study) if each.name == rows[0]["factor"])
        kept = {cell: group for cell, group in factor.group_of_cell.items() if group in groups}
        selections = self._selections[rows[0]["stratum"]]
        again = factor_rows(selections, replace(factor, group_of_cell=kept), self.favourable, level)
        return [row for row in again if "verdict" in row]

    @cached_property
    def _selections(self) -> "dict[str | None, Selections]":
        from biaswatch.platform.stats.impact.selections import selections_of

        look = Look.of_row(self.table.row(0, named=True))
        strata = selections_of(self.study, self.favourable, self.observations(), look)
        return {each.stratum: each for each in strata}


def _undecided(ruling: Ruling, stratum: str | None, why: str) -> Ruling:
    """A stratum with nobody to compare cannot hold up the rest. A whole study with nobody does."""
    status: Status = "inconclusive" if stratum is None else "not applicable"
    return replace(ruling, status=status, detail=f"{why} There is no ratio.")


def _gravest(rulings: list[Ruling], subject: str) -> Ruling:
    """One stratum's rulings as one. It tells of every factor that breaches, and else of the lowest ratio."""
    first, *others = sorted(rulings, key=lambda each: (GRAVEST_FIRST.index(each.status), each.value or 0.0))
    detail = " ".join([first.detail, *(each.detail for each in others if each.status == "breach")])
    remark = " ".join(f"For {subject}: {each.remark}" for each in rulings if each.remark)
    return replace(first, subject=subject, detail=detail, remark=remark or None)


def _lowest_first(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row.get("ratio") or 0.0, row.get("ratio_low") or 0.0))


def _describe(rows: list[Row]) -> str:
    if not (rows := [row for row in rows if row.get("ratio") is not None]):
        return ""
    ratios = [
        f"{shown_ratio(row['ratio'])} ({shown_ratio(row['ratio_low'])} to {shown_ratio(row['ratio_high'])}) "
        f"for {row['group_name']!r}"
        for row in rows
    ]
    highest, when = rows[0]["highest_group"], rows[0]["selected_when"]
    if all(row["ratio"] == 1 for row in rows):
        return f"The impact ratio of {when!r} is {_listed(ratios)}."
    return f"The impact ratio of {when!r}, against {highest!r}, is {_listed(ratios)}."


def _with_rate(row: Row) -> str:
    return f"{row['group_name']!r} ({row['selected']:,.0f} of {row['n']:,} selected)"


def _listed(phrases: list[str]) -> str:
    more = len(phrases) - _MOST_NAMED
    return ", ".join(phrases[:_MOST_NAMED]) + f", and {more} more" * (more > 0)


def _about_small_groups(rows: list[Row], least_share: float) -> str:
    small = [_with_rate(row) for row in rows if row["share_of_data"] < MOST_LEFT_OUT]
    if least_share or not small:
        return ""
    return f" Under 2% of the data: {_listed(small)}. To pass without such groups, set min_group_share: 2%."
