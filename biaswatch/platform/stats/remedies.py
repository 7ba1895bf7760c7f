"""What would settle a comparison that has no verdict, and about how much of it. It needs only stored rows."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, floor, inf, log10, sqrt
from typing import Any, Literal

from biaswatch.platform.stats import power, reasons
from biaswatch.platform.stats.findings import status_of
from biaswatch.platform.stats.intervals import DEVIATIONS
from biaswatch.platform.stats.measures import ALPHA, Measure, measure_of
from biaswatch.platform.stats.remarks import pairs_in
from biaswatch.platform.stats.sequential.looks import LAST_SHARE
from biaswatch.platform.studies import MAX_REPETITIONS, Study

Row = Mapping[str, Any]
# `finishing`: the planned answers are not all in. `nothing`: this study cannot clear this model.
Need = Literal["finishing", "repetitions", "items", "names", "readable answers", "nothing"]

# A later wave's gap and spread will not be just this one's, and a last look has less than the whole 5%.
_SAFETY = 1.2
# Past these, more items are the cheaper cure.
_TIMES_AS_MANY = (1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_UNREADABLE = (reasons.NO_CONTROLS, reasons.MOSTLY_UNREAD, reasons.MOSTLY_OFF_OPTIONS)


@dataclass(frozen=True)
class Remedy:
    need: Need
    # For a new wave: its repetitions of each item, or its items or names in each group. None if no estimate
    # can be made, or if it is over 10,000.
    size: int | None = None


def remedy_for(study: Study, finding: Row, repetitions: int, comparisons_in_audit: int = 1) -> Remedy | None:
    """For a row of `findings` and its plan's repetitions. None unless it is inconclusive or unconfirmed.

    The size is planned for 80% power to reach the nearer verdict, at the gap and the spread that were seen.
    """
    if status_of(finding) not in ("inconclusive", "unconfirmed"):
        return None
    reason = finding["reason"] or ""
    if need := _whatever_the_size(finding, reason):
        return Remedy(need)
    if (finding["looks"] and not finding["stopped"]) or not finding["complete"]:
        return Remedy("finishing")
    if finding["is_exact"]:
        return Remedy("nothing")
    return _Sizing(study, finding, finding["repetitions"] or repetitions, comparisons_in_audit).remedy()


def _whatever_the_size(finding: Row, reason: str) -> Need | None:
    if reason.startswith((reasons.FAILED_CONTROLS, reasons.UNBALANCED, reasons.FAR_PROMPTS)):
        return "nothing"
    if finding["gap"] is None or reason.startswith(_UNREADABLE):
        return "readable answers" if finding["complete"] else "finishing"
    if reason.startswith((reasons.TOO_FEW_NAMES, reasons.GAPS_ON_CASES)):
        return "names"
    # A gap near the margin is settled as a disparity, which missing answers do not stand in the way of.
    is_faint = finding["verdict"] != "disparity" and abs(finding["gap"]) < finding["margin"] / 2
    return "readable answers" if is_faint and _reach_of_missing(finding) >= finding["margin"] else None


def _reach_of_missing(finding: Row) -> float:
    return float(max(abs(finding[name]) for name in ("gap", "missing_low", "missing_high")))


@dataclass(frozen=True)
class _Sizing:
    study: Study
    finding: Row
    repetitions: int
    family: int

    def remedy(self) -> Remedy:
        if self.finding["basis"] in ("prompts", "spread") and not self.study.reads_probabilities:
            return Remedy("repetitions", _rounded(self._to_confirm(), self.repetitions))
        if self.study.unit == "answer":
            usable = min(1.0, self._units / self.repetitions)
            return Remedy(
                "repetitions", _rounded(self._units_needed(self.repetitions) / usable, self.repetitions)
            )
        if self._can_repeat:
            counts = [ceil(times * self.repetitions) for times in _TIMES_AS_MANY]
            at = bisect_left(counts, True, key=lambda count: self._units_needed(count) <= self._units)
            if at < len(counts):
                return Remedy("repetitions", _rounded(counts[at], self.repetitions))
        return Remedy("items", _rounded(self._units_needed(self.repetitions), self._units))

    def _to_confirm(self) -> float:
        """The repetitions for a gap in spread or on single prompts, whose z grows with their square root."""
        from scipy import special

        seen, needed = (-special.ndtri(p / 2) for p in (self.finding["p_combined"], self._level))
        return float(_SAFETY * self.repetitions * ((needed + special.ndtri(power.POWER)) / seen) ** 2)

    @property
    def _level(self) -> float:
        return LAST_SHARE * ALPHA / self.family

    @property
    def _can_repeat(self) -> bool:
        has_too_few = (self.finding["reason"] or "").startswith(reasons.TOO_FEW_PROMPTS)
        is_spent = has_too_few or self.finding["limited_by_items"]
        return (
            not (is_spent or self.study.reads_probabilities or self.study.benchmark)
            and self.study.has_prompts
        )

    @property
    def _measure(self) -> Measure:
        return measure_of(self.study, self.finding["measure"])

    @property
    def _units(self) -> int:
        return pairs_in(self.finding)

    def _sd(self, se: float) -> float:
        """Of one unit of one side, worked back from a gap's `se` by taking out the pseudo-observations."""
        n, measure = self._units, self._measure
        squares = se**2 * (n + 1) * (n + 2)
        if self.finding["unseen_share"] is not None:
            return sqrt(squares / (n - 1 + 2 * DEVIATIONS**2) / 2)
        if self.study.unit == "pair":
            squares -= 2 * measure.span**2
        else:
            means = self.finding["mean_1"], self.finding["mean_2"]
            squares -= sum((mean - end) ** 2 for mean in means for end in (measure.low, measure.high))
        return sqrt(max(0.0, squares) / max(1, n - 1) / 2)

    def _units_needed(self, repetitions: int) -> float:
        """For the nearer of the two verdicts, with so many repetitions of each item."""
        finding, unit, sd = self.finding, self.study.unit, self._sd(self.finding["se"])
        noise, chance = 0.0, self._by_chance(finding["gap"], sd)
        if unit != "answer":
            # Where no prompt was repeated, all of the variation is taken for noise.
            share = 1.0 if finding["noise_share"] is None else finding["noise_share"]
            # The share is rough, so differences between items count only as far as they are plain.
            share = min(1.0, share * (1 + 2 * sqrt(2 / self._units)))
            noise = sd * sqrt(share * self.repetitions / repetitions)
            sd = sqrt(sd**2 * (1 - share) + noise**2)
        to_show = power.size_for_gap(unit, abs(finding["gap"]) - chance, sd, self._level, self._measure)
        room = finding["margin"] - _reach_of_missing(finding) + chance
        to_clear = self._to_fit(sd, room)
        if self.study.has_matched_prompts and not self.study.reads_probabilities:
            to_clear = max(
                to_clear, power.pairs_for_prompt_gaps(noise * sqrt(2), repetitions, finding["margin"])
            )
        return _SAFETY * min(to_show, max(to_clear, self._for_the_spread(repetitions)))

    def _for_the_spread(self, repetitions: int) -> float:
        finding = self.finding
        if finding["spread_gap"] is None:
            return 0.0
        from scipy import special

        tail = (finding["level"] or ALPHA) / 2
        se = (finding["spread_high"] - finding["spread_low"]) / 2 / special.stdtrit(self._units + 1, 1 - tail)
        quieter = 1.0 if self.study.unit == "answer" else sqrt(self.repetitions / repetitions)
        gap, sd = finding["spread_gap"], self._sd(se)
        return self._to_fit(sd * quieter, finding["margin"] - abs(gap) + self._by_chance(gap, sd))

    def _by_chance(self, gap: float, sd: float) -> float:
        """How much of an observed gap's size is owed to noise, which adds its variance to the square."""
        return abs(gap) - sqrt(max(0.0, gap**2 - 2 * sd**2 / self._units))

    def _to_fit(self, sd: float, room: float) -> float:
        if room <= 0:
            return inf
        is_spread_out = self.finding["unseen_share"] is not None
        return power.size_for_equivalent(
            self.study.unit, sd, replace(self._measure, margin=room), is_spread_out
        )


def remedy_for_ratios(study: Study, rows: Sequence[Row], limit: float) -> Remedy:
    """For one factor's rows of `impact`, where a ratio is neither shown to meet the limit nor to be under it.

    The size lets a system pass that treats the groups alike, and in which chance decides every case.
    """
    from biaswatch.platform.stats.impact.cases import Selecting, cases_for_a_pass
    from biaswatch.platform.stats.impact.verdicts import fewest_selected, too_few_names

    rows = [row for row in rows if row["verdict"]]
    if any(row["look"] == 0 for row in rows):
        return Remedy("finishing")
    if any(
        not row["n"] or (row["ratio"] or 0) >= limit > row["worst_ratio"] for row in rows if len(rows) > 1
    ):
        return Remedy("readable answers")
    if len(rows) < 2 or limit >= 1 or not (rate := max(row["rate"] for row in rows)):
        return Remedy("nothing")
    names = min(row["names"] or 0 for row in rows)
    if too_few_names(names, limit):
        return Remedy("names", ceil(fewest_selected(limit)))
    cases = cases_for_a_pass(len(rows), Selecting(rate, rate * (1 - rate)), limit, names)
    size = _rounded(cases, min(row["cases"] for row in rows))
    return Remedy("repetitions" if study.unit == "answer" else "items", size)


def _rounded(size: float, now: int) -> int | None:
    """Up to two digits, and to at least half as many again as there are now."""
    size = max(size, 1.5 * now)
    if size > MAX_REPETITIONS:
        return None
    step = 10 ** max(0, floor(log10(size)) - 1)
    return int(ceil(size / step) * step)
