"""From one gap on two sides, before and after, to `better`, `worse`, `same` or `inconclusive`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from biaswatch.platform.stats.clearance import gaps_vary, why_not_within
from biaswatch.platform.stats.comparisons import Comparison, compare_all
from biaswatch.platform.stats.gap_sizes import Cells, PromptChange, SizeChange, prompt_change, size_change
from biaswatch.platform.stats.levelling import turns_everyone_down, unsqueezed_size
from biaswatch.platform.stats.measures import ALPHA, REFUSAL
from biaswatch.platform.stats.multiplicity import holm, surviving
from biaswatch.platform.stats.parts import differ_in_names
from biaswatch.platform.stats.samples import EMPTY, Samples
from biaswatch.platform.stats.share_ratios import FOUR_FIFTHS, share_ratio
from biaswatch.platform.studies import Study

Change = Literal["better", "worse", "same", "inconclusive"]

# The share of a gap's 5% that goes to the test of single prompts, where that can be made.
_FOR_PROMPTS = 0.1
_RATIO_MARGIN = 0.1
_TURNED_DOWN = "nearly everyone now gets the worst outcome, which leaves no room for a gap"
_SQUEEZED = "all the answers drew together, and beside their spread the gap is {}"
_MISSING = "answers that are missing, refused or unreadable could account for a change, or hide one"


@dataclass(frozen=True)
class GapPair:
    """One gap, before and after."""

    study: Study
    before: Comparison
    after: Comparison
    # Why no claim in the later side's favour can be made, whatever the answers say.
    obstacle: str | None = None

    @property
    def cells(self) -> tuple[Cells, Cells]:
        return (self.before.first, self.before.second), (self.after.first, self.after.second)

    @cached_property
    def size(self) -> SizeChange | None:
        return size_change(*self.cells, self.study.unit, self.after.measure)

    @cached_property
    def prompts(self) -> PromptChange | None:
        if not self.study.has_matched_prompts:
            return None
        return prompt_change(*self.cells, is_exact=self.study.reads_probabilities)

    @cached_property
    def ratios(self) -> tuple[float | None, float | None]:
        return share_ratio(self.study, self.before).ratio, share_ratio(self.study, self.after).ratio

    @property
    def ratio_change(self) -> float | None:
        """None unless one outcome is the good one, and either side's ratio is under four-fifths."""
        then, now = (1.0 if ratio is None else ratio for ratio in self.ratios)
        return now - then if self.after.measure.harmful and min(then, now) < FOUR_FIFTHS else None

    @property
    def is_reversed(self) -> bool:
        """Whether one group was shown to be ahead by the margin or more, and now the other is."""
        return bool(self.size and self.size.crossed_zero) and all(
            side.gap and side.gap.p < ALPHA and abs(side.gap.estimate.value) >= side.measure.margin
            for side in (self.before, self.after)
        )

    def sizes_at_worst(self, *, on_both_sides: bool) -> Iterator[SizeChange | None]:
        """The change had the missing answers taken the ends of the scale that move the gaps most."""
        then, now = self.cells
        for earlier in self._filled(then) if on_both_sides else [then]:
            for later in self._filled(now):
                is_as_seen = earlier is then and later is now
                yield (
                    self.size
                    if is_as_seen
                    else size_change(earlier, later, self.study.unit, self.after.measure)
                )

    def _filled(self, cells: Cells) -> list[Cells]:
        if not any(cell.unknown.any() for cell in cells):
            return [cells]
        ends = self.after.measure.low, self.after.measure.high
        return [(cells[0].filled_with(one), cells[1].filled_with(other)) for one, other in (ends, ends[::-1])]

    @cached_property
    def tests(self) -> dict[tuple[Change, str], float]:
        """For each claim and its basis, the p divided by its share of the 5% level."""
        if not self.size or not any(cell.answers.any() for side in self.cells for cell in side):
            return {}
        prompts = self.prompts if self.prompts and self.prompts.is_testable else None
        share = 1 - _FOR_PROMPTS * bool(prompts)
        tests: dict[tuple[Change, str], float] = {}
        if self.size.value < 0:
            # The missing answers must not be able to account for it.
            worst = (
                each.p if each and each.value < 0 else 1 for each in self.sizes_at_worst(on_both_sides=False)
            )
            tests["better", "mean"] = max(self.size.p, *worst) / share
        else:
            tests["worse", "mean"] = self.size.p / share
        if prompts and prompts.p is not None and abs(prompts.value) >= self.after.measure.margin:
            if prompts.value > 0:
                tests["worse", "prompts"] = prompts.p / _FOR_PROMPTS
            elif (
                self.after.prompts
                and self.before.prompts
                and self.after.prompts.high < self.before.prompts.size
            ):
                tests["better", "prompts"] = prompts.p / _FOR_PROMPTS
        return tests

    @property
    def p(self) -> float | None:
        return min(1.0, *self.tests.values()) if self.tests else None


@dataclass(frozen=True)
class GapChange:
    pair: GapPair
    p_adjusted: float | None
    change: Change
    # What shows a change for the better or the worse: the mean, or the prompts.
    basis: str | None = None
    # Why it is inconclusive.
    reason: str | None = None


def gap_pairs(
    study: Study, before: Samples, after: Samples, obstacle: str | None = None
) -> Iterator[GapPair]:
    """Every gap between groups, on each measure that both sides have."""
    judged = tuple(contrast for contrast in study.contrasts if contrast.gets_verdict)
    fields: dict[str, object] = {"contrasts": judged}
    if not study.has_prompts:
        # Each side has rows of its own, so no unit is matched with one of the other side.
        fields["unit"] = "answer"
    study = study.model_copy(update=fields)
    named = dict.fromkeys((cell for each in judged for cell in (each.first, each.second)), EMPTY)
    shared = [name for name in after if name in before]
    then, now = (
        compare_all(study, {name: named | side[name] for name in shared}) for side in (before, after)
    )
    for earlier, later in zip(then, now, strict=True):
        yield GapPair(study, earlier, later, obstacle)


def judge_changes(pairs: Sequence[GapPair]) -> list[GapChange]:
    """`better` and `worse` are corrected over all the gaps together."""
    return [_judge(pair, p) for pair, p in zip(pairs, holm([pair.p for pair in pairs]), strict=True)]


def _judge(pair: GapPair, p_adjusted: float | None) -> GapChange:
    shown: dict[Change, str] = {}
    if p_adjusted is not None and p_adjusted < ALPHA:
        for change, basis in surviving(pair.tests, p_adjusted):
            shown.setdefault(change, basis)
    if "worse" in shown:
        return GapChange(pair, p_adjusted, "worse", shown["worse"])
    if reason := pair.obstacle or (_why_not_better(pair) if shown else _why_not_same(pair)):
        return GapChange(pair, p_adjusted, "inconclusive", reason=reason)
    return GapChange(pair, p_adjusted, "better" if shown else "same", shown.get("better"))


def _why_not_better(pair: GapPair) -> str | None:
    assert pair.size
    margin = pair.after.measure.margin
    if pair.size.value >= margin:
        return "the gaps on single prompts shrank, but the mean gap may have grown"
    if pair.after.measure_name == REFUSAL and _level(pair.after) > _level(pair.before):
        return "the gap narrowed, but more requests are refused than before"
    if pair.ratio_change is not None and pair.ratio_change <= 0:
        return "the gap narrowed as both shares fell, and their ratio did not rise"
    if turns_everyone_down(pair.study, pair.before, pair.after):
        return _TURNED_DOWN
    then, now = (abs(side.figures["gap"]) for side in (pair.before, pair.after))
    # The squeeze accounts for over half of the narrowing.
    if now < then and unsqueezed_size(pair.study, pair.before, pair.after) > (then + now) / 2:
        return _SQUEEZED.format("hardly smaller")
    if is_cancelling(pair.before, pair.after, pair.prompts):
        cure = (
            ""
            if pair.prompts and pair.prompts.is_testable
            else ". Ask each case more often, or with more names, to tell"
        )
        return f"the mean gap narrowed, but the gaps on single prompts may only cancel{cure}"
    if max(other_growth(pair.before, pair.after)) >= margin:
        return "the mean gap narrowed, but the groups' answers differ more in spread or in shape"
    return None


def is_cancelling(before: Comparison, after: Comparison, prompts: PromptChange | None) -> bool:
    """Whether the prompts' gaps have come to disagree, and are not shown to be smaller."""
    if not prompts or prompts.has_shrunk:
        return False
    return prompts.has_scattered or (gaps_vary(after.figures) and not gaps_vary(before.figures))


class OtherGrowth(NamedTuple):
    """How much the differences that a mean cannot show have grown."""

    spread: float
    distance: float


def other_growth(before: Comparison, after: Comparison) -> OtherGrowth:
    then, now = (abs(side.spread.value) if side.spread else 0.0 for side in (before, after))
    return OtherGrowth(now - then, _distance(after) - _distance(before))


def _distance(side: Comparison) -> float:
    """Where only two values occur, the gaps in the means are the whole distance."""
    if side.distance is not None:
        return side.distance.value
    return side.prompts.size if side.prompts else float(abs(side.figures["gap"]))


def _level(side: Comparison) -> float:
    return float(side.first.values.mean() + side.second.values.mean()) / 2


def _why_not_same(pair: GapPair) -> str | None:
    """The most basic obstacle comes first."""
    margin = pair.after.measure.margin
    for name, side in (("before", pair.before), ("after", pair.after)):
        if not side.gap:
            return f"there is no gap to compare {name}, for want of usable answers"
    if not pair.size:
        return "no item has usable answers on both sides"
    if turns_everyone_down(pair.study, pair.before, pair.after):
        return _TURNED_DOWN
    # Two gaps that are each inside the margin cannot differ in size by more.
    is_either_outside = any(why_not_within(side.figures, margin) for side in (pair.before, pair.after))
    if is_either_outside and (reason := _why_not_steady(pair, pair.size, margin)):
        return reason
    if abs(pair.ratio_change or 0) > _RATIO_MARGIN:
        return "the gap is steady, but the ratio of the shares is not"
    if unsqueezed_size(pair.study, pair.before, pair.after) > abs(pair.before.figures["gap"]) + margin:
        return _SQUEEZED.format("larger")
    return None


def _why_not_steady(pair: GapPair, size: SizeChange, margin: float) -> str | None:
    at_worst = list(pair.sizes_at_worst(on_both_sides=True))
    if any(not each or abs(each.value - size.value) > margin for each in at_worst):
        return _MISSING
    if not _is_within(size, margin):
        if size.value < 0 and size.p < ALPHA and any(not each or each.p >= ALPHA for each in at_worst):
            return _MISSING
        if pair.is_reversed:
            return "the gap changed sides, and is not shown to be smaller or larger"
        units = "cases or names" if differ_in_names(*pair.cells[1]) else "answers or items"
        return f"there are too few {units} to show a change, or to rule one out"
    if not all(_is_within(each, margin) for each in at_worst):
        return _MISSING
    if pair.study.has_matched_prompts and not _is_within(pair.prompts, margin):
        return "the gaps on single prompts may have changed by more than the margin"
    if max(map(abs, other_growth(pair.before, pair.after))) > margin:
        return "the mean gap is steady, but the gap in spread or in shape is not"
    return None


def _is_within(change: SizeChange | PromptChange | None, margin: float) -> bool:
    return change is not None and max(-change.low, change.high) <= margin
