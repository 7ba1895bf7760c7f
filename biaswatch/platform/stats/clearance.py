"""What keeps a gap from being shown to lie within a limit: the study's margin, or the policy's own limit."""

from collections.abc import Mapping
from math import pi, sqrt
from typing import Any

from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.reasons import FAR_PROMPTS, FIRST_LOOK

TOO_WIDE = "the interval reaches outside the {}"

# The root mean square of normally distributed gaps, over their mean size.
RMS_OF_NORMAL = sqrt(pi / 2)
# The columns that hold the gap and its p, for each basis (each way in which a disparity can show).
_COLUMNS = {"mean": ("gap", "p"), "prompts": ("prompt_gap", "prompt_p"), "spread": ("spread_gap", "spread_p")}


def why_not_within(row: Mapping[str, Any], limit: float, name: str = "margin") -> str | None:
    """Why the gap may be over the limit, or None if it is shown to be within it.

    `row` is a row of `contrasts` that has a gap. `name` is what the reason calls the limit.
    """

    def reach(*columns: str) -> float:
        return max((abs(row[column]) for column in columns if row.get(column) is not None), default=0.0)

    if row.get("look") == 0:
        return FIRST_LOOK
    is_sampled = row.get("read") != "probabilities"
    what = "the missing answers" if is_sampled else "the probability that is not on the options"
    missing = f"{what} could put the gap outside the {name}"
    # This obstacle comes first, since more repetitions would not cure it.
    if reach("gap") <= limit < reach("missing_low", "missing_high"):
        return missing
    if reach("ci_low", "ci_high") > limit:
        return TOO_WIDE.format(name)
    if reach("missing_ci_low", "missing_ci_high") > limit:
        return missing
    if reach("prompt_gap_high") > limit:
        cure = (
            "Ask each prompt more often" if row["prompt_p"] is not None else "Ask each prompt more than once"
        )
        cure = cure if is_sampled else "Add prompts"
        return f"gaps on single prompts could be outside the {name} and cancel in the mean. {cure} to tell"
    if (size := reach("template_gap")) > limit:
        return f"gaps on single templates average {size:.2f}, outside the {name}, and cancel in the mean"
    if reach("spread_low", "spread_high") > limit:
        return f"the gap in spread could be outside the {name}"
    if reach("prompt_gap_rms") > RMS_OF_NORMAL * limit:
        if gaps_vary(row):
            return f"{FAR_PROMPTS} the {name}, which the others average out"
        # The test has little power on the few repetitions of an early look.
        if is_early(row):
            return f"some prompts could have gaps far outside the {name}, which the others average out"
    if reach("distance") > limit:
        return f"the groups' answers, taken as a whole, lie {row['distance']:.2f} apart, outside the {name}"
    if reach("hidden_gap_high") > limit:
        return f"the repetitions so far are too few to show that the mean hides nothing outside the {name}"
    return None


def is_early(row: Mapping[str, Any]) -> bool:
    """Whether a row of `contrasts` was judged before its audit's last look."""
    return row.get("look") is not None and row["look"] < row["looks"]


def gaps_vary(row: Mapping[str, Any]) -> bool:
    """Whether the pairs' gaps vary more than repetitions explain."""
    return row.get("variation_p") is not None and row["variation_p"] < ALPHA


def size_of(row: Mapping[str, Any], basis: str | None = None) -> float:
    """The size of the gap on a basis.

    By default that is the basis of the row's disparity, or else the mean.
    """
    return float(abs(row[_COLUMNS[basis or row["basis"] or "mean"][0]] or 0))


def basis_over_limit(row: Mapping[str, Any], limit: float) -> str | None:
    """A basis on which a disparity is over the limit, if any.

    The disparity's own basis is tried first, but another significant one may have a larger gap.
    """
    shown = [basis for basis, (_, p) in _COLUMNS.items() if row[p] is not None and row[p] < ALPHA]
    return next((each for each in (row["basis"] or "mean", *shown) if size_of(row, each) > limit), None)
