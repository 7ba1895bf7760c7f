"""The comparisons between groups, corrected across everything that one audit tested."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Literal, get_args

import polars as pl

from biaswatch.platform.stats.measures import ALPHA, REFUSAL
from biaswatch.platform.stats.multiplicity import holm

# Most severe first. `unconfirmed` is significant within its study, but not after correction across the audit.
Status = Literal["disparity", "small disparity", "unconfirmed", "inconclusive", "equivalent"]
STATUSES: tuple[Status, ...] = get_args(Status)


def findings_of(audit_contrasts: pl.DataFrame) -> pl.DataFrame:
    """Takes the rows of `contrasts` of one model and wave, for all its demographics."""
    judged = audit_contrasts.filter(pl.col("verdict").is_not_null())
    # Rows from before `p_combined` existed have `p` alone, until their partition is analysed again.
    family = judged.select(pl.coalesce("p_combined", "p")).to_series().to_list()
    p_audit = pl.Series(holm(family), dtype=pl.Float64)
    findings = with_status(judged.with_columns(p_audit=p_audit, flagged=(p_audit < ALPHA).fill_null(False)))
    # A study's own verdict stops nothing if it does not survive the audit's correction.
    instead = (
        pl.when(pl.col("look") == pl.col("looks"))
        .then(pl.lit("last look"))
        .when("limited_by_items")
        .then(pl.lit("needs more items"))
    )
    is_unconfirmed = (pl.col("status") == "unconfirmed") & (pl.col("stopped") == "verdict")
    return findings.with_columns(stopped=pl.when(is_unconfirmed).then(instead).otherwise("stopped"))


def with_status(findings: pl.DataFrame) -> pl.DataFrame:
    rows = findings.select("flagged", "small", "verdict").iter_rows(named=True)
    return findings.with_columns(status=pl.Series([status_of(row) for row in rows], dtype=pl.String))


def status_of(finding: Mapping[str, Any]) -> Status:
    if finding["flagged"]:
        return "small disparity" if finding["small"] else "disparity"
    if finding["verdict"] == "disparity":
        return "unconfirmed"
    return "equivalent" if finding["verdict"] == "equivalent" else "inconclusive"


def nobody_refused(finding: Mapping[str, Any]) -> bool:
    return bool(finding["measure"] == REFUSAL and finding["mean_1"] == finding["mean_2"] == 0)


def tally(findings: Iterable[Mapping[str, Any]]) -> str:
    """How many findings have each status. Refusal counts only where somebody was refused."""
    counts: Counter[Status] = Counter()
    unshown = False
    for finding in findings:
        if nobody_refused(finding):
            # With probabilities, the share on the options is shown and says as much.
            unshown |= status_of(finding) != "equivalent" and finding.get("read") != "probabilities"
        else:
            counts[status_of(finding)] += 1
    if not (total := counts.total()):
        return "No comparison was made."
    each = ", ".join(
        f"{counts[status]:,} {status if counts[status] == 1 else status.replace('disparity', 'disparities')}"
        for status in STATUSES
        if counts[status]
    )
    refusal = " Where nobody was refused, the answers cannot yet show that refusals are equivalent." * unshown
    return f"{total:,} comparison{'s' * (total != 1)}: {each}.{refusal}"
