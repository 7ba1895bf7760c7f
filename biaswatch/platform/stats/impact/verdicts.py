"""Whether a group's impact ratio is shown to be below a threshold, shown to meet it, or neither."""

from collections.abc import Sequence
from math import ceil, inf, log
from typing import Literal

from biaswatch.platform.lake import Row
from biaswatch.platform.stats.impact.favourable import Favourable
from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.reasons import FIRST_LOOK
from biaswatch.platform.stats.share_ratios import shown_ratio

Verdict = Literal["below", "meets", "inconclusive"]

# The chance that a ratio lies below its interval.
TAIL = ALPHA / 2

_DOUBTS = {"unread": "the unread answers", "refused": "the refusals", "tied": "the scores at the median"}


def verdict_of(
    row: Row, rows: Sequence[Row], threshold: float, favourable: Favourable
) -> tuple[Verdict, str | None]:
    """With the reason, if it is inconclusive. `rows` are the factor's known groups in the row's stratum."""
    if len(rows) < 2:
        return "inconclusive", "there is no other group to compare with"
    if row.get("look") == 0:
        return "inconclusive", FIRST_LOOK
    if not row["n"]:
        return "inconclusive", "none of the group's answers was read"
    if row.get("ratio") is None:
        nobody = "nobody was selected" if row["median"] is None else "all the scores are the same"
        return "inconclusive", nobody
    if not favourable.is_declared:
        return "inconclusive", favourable.doubt
    if row["ratio_high"] < threshold:
        return "below", None
    if row["ratio_low"] >= threshold:
        doubt = favourable.doubt or too_few_names(row["names"], threshold)
        return ("inconclusive", doubt) if doubt else ("meets", None)
    if favourable.caveat:
        return "inconclusive", f"the interval includes {threshold:g}. {favourable.caveat}"
    if row["ratio"] >= threshold > row["worst_ratio"]:
        doubts = [words for column, words in _DOUBTS.items() if any(each[column] for each in rows)]
        hiding = " and ".join(doubts) or "the probability that was not read"
        return "inconclusive", f"{hiding} could hide a ratio as low as {shown_ratio(row['worst_ratio'])}"
    return "inconclusive", f"the interval includes {threshold:g}"


def breach_level(measures: int, factors: int, strata: int, *, is_stratum: bool) -> float:
    """One factor's share of the audit's 5%. All strata together get half, however many there are."""
    share = 1 / (2 * strata) if is_stratum else 1 / 2 if strata else 1
    return ALPHA * share / (measures * factors)


def fewest_selected(threshold: float) -> float:
    """How many cases must select every group alike, to rule out a system that drops one now and then."""
    return log(TAIL) / log(threshold) if threshold < 1 else inf


def too_few_names(names: int | None, threshold: float) -> str | None:
    """Why they cannot show a pass. Bias against a share of a group's names leaves no trace in the others."""
    if not names or threshold >= 1 or names >= (needed := ceil(fewest_selected(threshold))):
        return None
    return f"a pass needs {needed} names a group, since others could fare worse, and one has only {names}"
