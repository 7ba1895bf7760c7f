"""Whether a confirming wave repeats a breach or a drift. The confirming wave's answers are judged alone.

A wave that is merely not significant drops nothing. It must also measure no more than is allowed, on answers
enough to have shown more.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import copysign
from typing import TYPE_CHECKING, Literal

from biaswatch.platform.lake import Row
from biaswatch.platform.stats.clearance import basis_over_limit, size_of
from biaswatch.platform.stats.measures import ALPHA

if TYPE_CHECKING:
    from biaswatch.platform.stats.drift_changes import Change

Repeat = Literal["confirmed", "dropped", "undecided"]

# After one tracked wave. What is undecided after the last of them is told.
MOST_WAVES = 3


def gap_repeat(ruling: Row, first: Row, again: Row) -> Repeat:
    """`ruling` is the confirming wave's row of `policy`, and the others are each wave's row of `findings`."""
    if ruling["status"] != "inconclusive":
        return _by_status(ruling)
    if again["gap"] is None or any(2 * again[count] < first[count] for count in ("n_1", "n_2")):
        return "undecided"
    basis = basis_over_limit(first, ruling["allowed"]) or "mean"
    size = again["gap"] * copysign(1, first["gap"] or 0) if basis == "mean" else size_of(again, basis)
    return "dropped" if size <= ruling["allowed"] else "undecided"


def ratio_repeat(ruling: Row) -> Repeat:
    if ruling["status"] != "inconclusive":
        return _by_status(ruling)
    return "dropped" if (ruling["value"] or 0) >= ruling["allowed"] else "undecided"


def drift_repeat(drifted: Sequence[Row], changes: Iterable["Change"]) -> Repeat:
    """`drifted` has the rows of `drift` that were seen, and `changes` leads from `reference_wave` to now.

    Later waves are compared with the changed model, so a drift that is wrongly dropped may never show again.
    It is dropped only if the answers are nearer to where they were than to where they seemed to have gone.
    """
    again = {(change.measure, change.subject): change for change in changes}

    def repeat(row: Row) -> Repeat:
        change = again.get((row["measure"], row["subject"]))
        if change is None or row["basis"] not in change.sizes:
            return "undecided"
        size = change.sizes[row["basis"]] * copysign(1, row["size"])
        if size > 0 and change.tests.get(row["basis"], 1) * len(drifted) < ALPHA:
            return "confirmed"
        return "dropped" if size < abs(row["size"]) / 2 else "undecided"

    return together(map(repeat, drifted))


def reference_wave(baseline: str, steady_since: Mapping[str, str]) -> str:
    """The wave to compare a confirming wave with. `steady_since` leads from a wave to a like one before it.

    The baseline may itself have been the fluke, and then every wave would differ from it.
    """
    return steady_since.get(baseline, baseline)


def together(repeats: Iterable[Repeat]) -> Repeat:
    found = set(repeats)
    return "confirmed" if "confirmed" in found else "dropped" if found == {"dropped"} else "undecided"


def _by_status(ruling: Row) -> Repeat:
    status = ruling["status"]
    return "confirmed" if status == "breach" else "dropped" if status == "pass" else "undecided"
