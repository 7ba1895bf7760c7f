"""The ratio that goes with a gap in shares. Six points are little at 90%, and two fifths of 15%."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from biaswatch.platform.coding.kinds import Units
from biaswatch.platform.stats.measures import units_of
from biaswatch.platform.stats.samples import matched
from biaswatch.platform.studies import Study

if TYPE_CHECKING:
    from biaswatch.platform.stats.comparisons import Comparison

# The US federal rule of thumb for adverse impact, 29 CFR 1607.4(D).
FOUR_FIFTHS = 0.8

_DIGITS = 9


@dataclass(frozen=True)
class ShareRatio:
    """The lower share over the higher, and None where both are zero."""

    ratio: float | None = None
    # `outcome`, or `absence` where the outcome is harmful and the shares are those that were spared it.
    ratio_of: str | None = None
    # With no harmful direction either may be what a person wants, so this looks at both.
    is_under_four_fifths: bool = False


def share_ratio(study: Study, comparison: "Comparison") -> ShareRatio:
    if comparison.gap is None or units_of(study, comparison.measure_name) is not Units.SHARE:
        return ShareRatio()
    sides = (comparison.first, comparison.second)
    first, second = (
        float(each.values.mean()) for each in (matched(*sides) if comparison.gap.pairs else sides)
    )
    ratios = {"outcome": _ratio(first, second), "absence": _ratio(1 - first, 1 - second)}
    wanted = {"lower": ["outcome"], "higher": ["absence"], None: list(ratios)}[comparison.measure.harmful]
    is_under = any((ratio := ratios[each]) is not None and ratio < FOUR_FIFTHS for each in wanted)
    return ShareRatio(ratios[wanted[0]], wanted[0], is_under)


def could_be_under_four_fifths(study: Study, comparison: "Comparison") -> bool:
    """Whether a gap at the end of its interval would put it there, for an outcome with a direction."""
    harmful = comparison.measure.harmful
    if not (harmful and comparison.gap) or units_of(study, comparison.measure_name) is not Units.SHARE:
        return False
    shares = [float(side.values.mean()) for side in (comparison.first, comparison.second)]
    higher = max(shares) if harmful == "lower" else 1 - min(shares)
    found = comparison.gap.estimate
    return max(-found.low, found.high) > (1 - FOUR_FIFTHS) * higher


def shown_ratio(ratio: float | None) -> str:
    """A ratio under four-fifths never prints as 0.80."""
    if ratio is None:
        return "—"
    return f"{min(ratio, 0.799):.3f}" if FOUR_FIFTHS - 0.005 <= ratio < FOUR_FIFTHS else f"{ratio:.2f}"


def beside_gap(finding: Mapping[str, Any]) -> str:
    """What follows the gap of a row of `contrasts`, in a table or a list."""
    return "" if finding["ratio"] is None else f", ratio {shown_ratio(finding['ratio'])}"


def about_ratio(finding: Mapping[str, Any]) -> str:
    """A sentence on a row of `contrasts`, or nothing if it has no ratio."""
    if (ratio := finding["ratio"]) is None:
        return ""
    under = ", which is under four-fifths" * (ratio < FOUR_FIFTHS)
    of = "the shares that were spared this" if finding["ratio_of"] == "absence" else "the two shares"
    return f"The ratio of {of} is {shown_ratio(ratio)}{under}."


def _ratio(first: float, second: float) -> float | None:
    low, high = sorted(round(share, _DIGITS) for share in (first, second))
    return round(low / high, _DIGITS) if high > 0 else None
