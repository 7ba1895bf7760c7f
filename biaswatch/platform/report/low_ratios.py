"""The impact ratios that a decision must tell of: those under a limit, and those that could be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from biaswatch.platform.lake import Row
from biaswatch.platform.report.impact import ImpactTable
from biaswatch.platform.report.results import Result
from biaswatch.platform.stats.impact.verdicts import fewest_selected
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS, shown_ratio


@dataclass(frozen=True)
class LowRatio:
    result: Result
    table: ImpactTable
    row: Row
    # The policy's limit, if the ratio breaches it. Only that check corrects for the whole audit.
    breached: float | None

    @property
    def group(self) -> str:
        return str(self.row["group_name"])

    @property
    def where(self) -> str:
        return f"For the {self.result.study.by} “{self.table.stratum}”, " * bool(self.table.stratum)

    @property
    def size(self) -> str:
        limit = self.breached or FOUR_FIFTHS
        rule = "the four-fifths guideline" if limit == FOUR_FIFTHS else "the policy's limit"
        return f"{shown_ratio(self.row['ratio'])} times the top group's rate, under {rule} of {limit:.2f}"


def low_ratios(results: Sequence[Result], breaches: Sequence[Row]) -> list[LowRatio]:
    """Takes one model's results and its breaches of `min_impact_ratio`. The gravest comes first."""
    found = []
    for result in results:
        for table in result.impact:
            for row in table.rows:
                limit = next((each["allowed"] for each in breaches if _breaches(result, row, each)), None)
                # A study with no factors may be of anything, and four-fifths is a rule about people.
                if limit or (row["verdict"] == "below" and result.study.factors):
                    found.append(LowRatio(result, table, row, limit))
    return sorted(found, key=lambda each: (not each.breached, bool(each.table.stratum), each.row["ratio"]))


def _breaches(result: Result, row: Row, ruling: Row) -> bool:
    subject = f"{result.study.by}={row['stratum']}" if row["stratum"] else row["factor"]
    return (
        all(row[name] == ruling[name] for name in ("wave", "demographic", "study", "measure"))
        and subject == ruling["subject"]
        and bool(row["verdict"])
        and row["ratio_high"] is not None
        and row["ratio_high"] < ruling["allowed"]
    )


def open_ratios(result: Result, limit: float = FOUR_FIFTHS) -> Iterator[list[Row]]:
    """Each factor's rows, where a ratio is neither shown to meet the limit nor to be under it."""
    for table in result.impact:
        for rows in table.by_factor.values():
            known = [row for row in rows if row["verdict"]]
            if any(_is_open(row, limit) for row in known) and not _is_too_small(known, limit):
                yield rows


def has_small_strata(result: Result) -> bool:
    factors = (rows for table in result.impact for rows in table.by_factor.values())
    return any(_is_too_small([row for row in rows if row["verdict"]], FOUR_FIFTHS) for rows in factors)


def _is_open(row: Row, limit: float) -> bool:
    if limit == FOUR_FIFTHS:
        return bool(row["verdict"] == "inconclusive")
    return bool((row["ratio_low"] or 0) < limit <= (1 if row["ratio_high"] is None else row["ratio_high"]))


def _is_too_small(rows: list[Row], limit: float) -> bool:
    """A stratum with no low ratio, in which even identical decisions could not pass. `check` agrees."""
    return bool(rows) and all(
        row["stratum"] is not None
        and (row["worst_ratio"] or 0) >= limit
        and (row["rate"] or 0) * row["cases"] < fewest_selected(limit)
        for row in rows
    )
