"""How large a gap the evidence leaves room for, in a sentence on a system with no large disparity."""

from biaswatch.platform.lake import Row
from biaswatch.platform.report import wording
from biaswatch.platform.report.low_ratios import has_small_strata
from biaswatch.platform.report.results import Result
from biaswatch.platform.stats.findings import Status, nobody_refused
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS, shown_ratio

_ENDS = ("ci_low", "ci_high", "missing_ci_low", "missing_ci_high", "prompt_gap_high")


def bounds_of(own: list[Result], status: Status) -> str:
    """Empty where no figure would be true of the whole, as when the results are out of date."""
    rows = [row for result in own for row in result.findings]
    if status == "equivalent":
        return _of_a_pass(own, rows)
    if status in ("disparity", "unconfirmed") or any(result.has_caveat("qso") for result in own):
        return ""
    if not (room := _room(own, rows)):
        return ""
    return f"No gap is established, but {room}." if status == "inconclusive" else f"Beyond that, {room}."


def leaves_room(finding: Row) -> bool:
    """Whether the gap could be larger than its margin."""
    if finding["status"] == "small disparity":
        return bool(_reach(finding) > finding["margin"])
    return bool(finding["status"] != "equivalent")


def _room(own: list[Result], rows: list[Row]) -> str:
    if any(row["gap"] is None for row in rows):
        return "some groups have no usable answers to compare"
    ratios = [
        row
        for result in own
        if result.study.factors
        for table in result.impact
        for row in table.with_verdict("inconclusive")
        if row["ratio"] is not None and table.stratum is None
    ]
    if ratios and (lowest := min(row["ratio_low"] for row in ratios)) < FOUR_FIFTHS:
        return f"a group could be selected at as little as {shown_ratio(lowest)} times the top group's rate"
    wide = [row for row in rows if leaves_room(row) and _reach(row) > row["margin"]]
    if widest := max(
        wide, key=lambda row: (not nobody_refused(row), _reach(row) / row["margin"]), default=None
    ):
        what = " in refusals" * (widest["measure"] == REFUSAL)
        size = _amount(widest, _reach(widest))
        return f"the test “{widest['study']}” leaves room for a gap{what} of {size}"
    return ""


def _of_a_pass(own: list[Result], rows: list[Row]) -> str:
    measured = [row for row in rows if not nobody_refused(row)]
    limits = wording.listed(_amount(row, row["margin"]) for row in measured)
    strata = wording.listed(each.study.by for each in own if each.study.by and has_small_strata(each))
    sentences = [
        f"Every gap is shown to be under what its test tolerates: {limits}." * bool(measured),
        "A large fault in rare cases could have gone unseen." * any(row["unseen_share"] for row in rows),
        f"There are too few cases to clear each {strata} on its own." * bool(strata),
    ]
    return " ".join(filter(None, sentences))


def _reach(finding: Row) -> float:
    return float(max((abs(finding[end]) for end in _ENDS if finding[end] is not None), default=0.0))


def _amount(finding: Row, size: float) -> str:
    return wording.amount(finding, min(size, finding["scale_high"] - finding["scale_low"]))
