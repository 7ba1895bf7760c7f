"""What keeps a comparison from being cleared. The verdict asks with the margin, the policy with its limit."""

from collections.abc import Mapping
from typing import Any

TOO_WIDE = "the interval reaches outside the {}"


def why_not_within(row: Mapping[str, Any], limit: float, name: str = "margin") -> str | None:
    """Takes a row of `contrasts` that has a gap. `name` is what the reason calls the limit."""

    def reach(*columns: str) -> float:
        return max((abs(row[column]) for column in columns if row.get(column) is not None), default=0.0)

    missing = f"the missing answers could put the gap outside the {name}"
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
        return f"gaps on single prompts could be outside the {name} and cancel in the mean. {cure} to tell"
    if reach("spread_low", "spread_high") > limit:
        return f"the gap in spread could be outside the {name}"
    return None


def size_of(row: Mapping[str, Any]) -> float:
    """How large the gap is: for a disparity, on whatever shows it."""
    column = {"prompts": "prompt_gap", "spread": "spread_gap"}.get(row["basis"], "gap")
    return float(abs(row[column] or 0))
