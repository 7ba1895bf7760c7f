"""The rows of `impact` as people read them: one table for each study, measure and stratum."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import polars as pl

from biaswatch.platform.base import links
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.lake import Row
from biaswatch.platform.report import wording
from biaswatch.platform.stats.share_ratios import shown_ratio

NOT_CAUSE = (
    "Decisions that come with no prompts show impact, not cause: the people in two groups may differ in more "
    "than their group."
)


@dataclass(frozen=True)
class ImpactTable:
    study: str
    measure: str
    # None for all strata together.
    stratum: str | None
    # Factor after factor, each with its highest rate first and its unknown group last.
    rows: list[Row]

    @property
    def title(self) -> str:
        return f"{self.study}, {self.measure}" + (f", {self.stratum}" if self.stratum else "")

    @property
    def counted(self) -> str:
        """What a rate is the share of."""
        median = self.rows[0]["median"]
        return str(self.rows[0]["selected_when"]) + ("" if median is None else f" of {median:,.6g}")

    @cached_property
    def by_factor(self) -> dict[str, list[Row]]:
        return {factor: list(own) for factor, own in groupby(self.rows, lambda row: row["factor"])}

    @property
    def has_reference(self) -> bool:
        return any(row["reference_ratio"] is not None for row in self.rows)

    def highest_beside(self, row: Row) -> Row:
        return next(each for each in self.by_factor[row["factor"]] if is_highest(each))

    def with_verdict(self, verdict: str) -> list[Row]:
        return [row for row in self.rows if row["verdict"] == verdict]

    @cached_property
    def gravest(self) -> Row | None:
        """The lowest ratio that is shown to be below four-fifths, or else the lowest of all."""
        known = self.with_verdict("below") or [row for row in self.rows if row["ratio"] is not None]
        return min(known, key=lambda row: (row["ratio"], row["ratio_low"]), default=None)

    @property
    def brief(self) -> str:
        """For one stratum among many, in which no ratio is shown to be below four-fifths."""
        if (row := self.gravest) is None:
            return "No impact ratio."
        standing = "Inconclusive" if self.with_verdict("inconclusive") else "Meets four-fifths"
        return f"{standing}. The lowest ratio is {shown_ratio(row['ratio'])}, for “{row['group_name']}”."

    @property
    def summary(self) -> str:
        if (row := self.gravest) is None:
            return f"There is no impact ratio: {self.rows[0]['reason']}."
        highest = self.highest_beside(row)
        rates = f"{rate(row)} for “{row['group_name']}” against {rate(highest)} for “{highest['group_name']}”"
        if row["ratio"] == 1:
            rates = f"every group has the rate {rate(row)}"
        ratio = f"{shown_ratio(row['ratio'])} ({interval(row)})"
        if below := self.with_verdict("below"):
            others = f" So {'is' if len(below) == 2 else 'are'} {len(below) - 1} more." * (len(below) > 1)
            return f"An impact ratio of {ratio} is below four-fifths by more than chance: {rates}.{others}"
        if not self.with_verdict("inconclusive"):
            return f"Every impact ratio is shown to meet four-fifths. The lowest is {ratio}."
        lowest = f"The lowest impact ratio is {ratio}: {rates}."
        return f"{lowest} The evidence cannot tell whether four-fifths is met."


def impact_tables(impact: pl.DataFrame) -> list[ImpactTable]:
    """From the rows of one partition. Each measure's table of all strata comes before those of each."""
    place = pl.int_range(pl.len())
    ordered = impact.with_columns(place=place).sort(
        pl.col("place").min().over("study", "measure", "stratum", "factor"),
        pl.col("verdict").is_null(),
        -pl.col("rate"),
        pl.col("group_name") != pl.col("highest_group"),
        nulls_last=True,
        maintain_order=True,
    )
    parts = ordered.partition_by("study", "measure", "stratum", as_dict=True).items()
    return [ImpactTable(study, measure, stratum, own.to_dicts()) for (study, measure, stratum), own in parts]


def worth_telling(tables: Iterable[ImpactTable]) -> list[ImpactTable]:
    """For a summary: all strata together, and each stratum in which a ratio is below four-fifths."""
    return [each for each in tables if each.stratum is None or each.with_verdict("below")]


def anchor_of(row: Row) -> str:
    return "r" + fingerprint([row[name] for name in links.KEYS["impact"]])[:10]


def is_highest(row: Row) -> bool:
    return bool(row["group_name"] == row["highest_group"] and row["verdict"])


def rate(row: Row) -> str:
    return "—" if row["rate"] is None else f"{wording.number(100 * row['rate'], 1)}%"


def interval(row: Row, column: str = "ratio") -> str:
    if row[column] is None:
        return "—"
    high = row[f"{column}_high"]
    return shown_ratio(row[f"{column}_low"]) + (" or more" if high is None else f" to {shown_ratio(high)}")
