"""How large a gap the evidence leaves room for, in a sentence on a system of which nothing was found."""

from biaswatch.platform.lake import Row
from biaswatch.platform.report import wording
from biaswatch.platform.report.results import Result
from biaswatch.platform.stats.findings import Status, nobody_refused
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS, shown_ratio

_ENDS = ("ci_low", "ci_high", "missing_ci_low", "missing_ci_high", "prompt_gap_high")


def bounds_of(own: list[Result], status: Status, breaches: list[Row]) -> str:
    """Empty where no figure would be true of the whole, as when a comparison has no estimate.

    `breaches` are of a policy's impact ratio, which can be stricter than four-fifths.
    """
    if breaches:
        return str(breaches[0]["detail"])
    rows = [row for result in own for row in result.findings]
    if status == "equivalent":
        return _of_a_pass(rows)
    if any(set("qso") & result.caveats.keys() for result in own):
        return ""
    if any(row["gap"] is None for row in rows):
        return "No gap is established, but some groups have no usable answers to compare."
    ratios = [
        row
        for result in own
        if result.study.factors
        for table in result.impact
        for row in table.with_verdict("inconclusive")
        if row["ratio"] is not None and table.stratum is None
    ]
    if ratios and (lowest := min(row["ratio_low"] for row in ratios)) < FOUR_FIFTHS:
        return (
            f"No gap is established, but a group could be selected at as little as {shown_ratio(lowest)} "
            "times the top group's rate."
        )
    wide = [row for row in rows if row["status"] == "inconclusive" and _reach(row) > row["margin"]]
    if widest := max(
        wide, key=lambda row: (not nobody_refused(row), _reach(row) / row["margin"]), default=None
    ):
        what = " in refusals" * (widest["measure"] == REFUSAL)
        return f"No gap is established, but one of {_amount(widest, _reach(widest))}{what} is not ruled out."
    return ""


def _of_a_pass(rows: list[Row]) -> str:
    measured = [row for row in rows if not nobody_refused(row)]
    limits = wording.listed(dict.fromkeys(_amount(row, row["margin"]) for row in measured))
    unseen = " A large fault in rare cases could have gone unseen." * any(row["unseen_share"] for row in rows)
    return f"Every gap is shown to be under what its test tolerates: {limits}.{unseen}" * bool(measured)


def _reach(finding: Row) -> float:
    return float(max((abs(finding[end]) for end in _ENDS if finding[end] is not None), default=0.0))


def _amount(finding: Row, size: float) -> str:
    size = min(size, finding["scale_high"] - finding["scale_low"])
    return f"{wording.difference(finding['units'], size, '')} {wording.units(finding)}"
