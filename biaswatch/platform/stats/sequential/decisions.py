"""Each comparison's verdict at its latest look, and which items the next round must ask.

Nothing here remembers an earlier look. The intervals hold at every look, so the latest whole one is judged,
and the result follows from the plan and the answers alone, however they came.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from biaswatch.platform.config.classifiers import ON_BY_DEFAULT
from biaswatch.platform.config.policy_limits import Policy, in_units
from biaswatch.platform.stats.clearance import size_of, why_not_within
from biaswatch.platform.stats.comparisons import Comparison, compare_all
from biaswatch.platform.stats.controls import Controls, controls_of
from biaswatch.platform.stats.measures import ALPHA, REFUSAL, Measure, coded_measures
from biaswatch.platform.stats.parts import differ_in_names
from biaswatch.platform.stats.reasons import CONTROLS_UNSURE, FAILED_CONTROLS, NO_CONTROLS
from biaswatch.platform.stats.samples import Sample
from biaswatch.platform.stats.sequential.exhaustion import allowing_for_items
from biaswatch.platform.stats.sequential.looks import Look, look_at
from biaswatch.platform.stats.sequential.ratios import ratios_are_open
from biaswatch.platform.stats.sequential.reached import Reached, in_whole_looks, items_by_cell
from biaswatch.platform.stats.verdicts import Judgement, is_small, judge_comparisons
from biaswatch.platform.studies import Contrast, Study

# Why a comparison was asked no further: the values of the column `stopped`.
Stop = Literal["verdict", "needs more items", "unreadable answers", "failed controls", "last look"]
# With more of a cell's answers unread than this, more of the same would be money wasted.
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Decision:
    measure: str
    contrast: str
    verdict: str | None
    # The repetitions of the look at which it was judged. None before the first.
    look: int | None
    stopped: Stop | None

    @property
    def is_open(self) -> bool:
        return self.stopped is None


@dataclass(frozen=True)
class Decisions:
    # The repetitions that each item is to be brought up to. It is empty once the study has stopped.
    needed: dict[str, int]
    comparisons: list[Decision]


def family_size(studies: Iterable[Study]) -> int:
    """How many comparisons an audit of these studies corrects for."""
    return sum(
        sum(contrast.gets_verdict for contrast in study.contrasts)
        * (1 + len(coded_measures(study)) + len(ON_BY_DEFAULT) * study.is_scored)
        for study in studies
    )


def decide(
    study: Study,
    looks: Sequence[int],
    observations: pl.DataFrame,
    comparisons_in_audit: int = 1,
    policy: Policy | None = None,
) -> Decisions:
    """`study` has one demographic's items, and `observations` are one partition's.

    With a `policy`, the study also goes on until its gaps and ratios are shown to meet the limits, or not to.
    """
    reached = Reached.of(study, looks, observations)
    controls = controls_of(study, in_whole_looks(looks, observations, study))
    decided = decide_reached(study, reached, controls, comparisons_in_audit, policy)
    common, limit = min(reached.by_cell.values()), policy and policy.min_impact_ratio
    if common and limit and ratios_are_open(study, reached, observations, limit, comparisons_in_audit):
        return replace(decided, needed=dict.fromkeys(study.item_by_id, looks[common]) | decided.needed)
    return decided


def decide_reached(
    study: Study, reached: Reached, controls: Controls | None, family: int, policy: Policy | None = None
) -> Decisions:
    contrasts = [contrast for contrast in study.contrasts if contrast.gets_verdict]
    if not contrasts:
        whole = min(reached.by_cell.values()) == len(reached.looks)
        return Decisions({} if whole else dict.fromkeys(study.item_by_id, reached.looks[-1]), [])
    if not min(reached.by_cell.values()):
        return Decisions(dict.fromkeys(study.item_by_id, reached.looks[0]), [])
    decisions, wanted = [], dict.fromkeys(reached.by_cell, 0)
    for judged in judge_at_looks(study, reached, controls, contrasts):
        comparison, stop = judged.comparison, stop_of(study, judged, controls, family)
        contrast, look = comparison.contrast, comparison.look
        if stop == "verdict" and look.could_learn_more and policy and _leaves_open(policy, judged):
            stop = None
        decisions.append(
            Decision(comparison.measure_name, contrast.name, judged.verdict, look.repetitions, stop)
        )
        for cell in () if stop else (contrast.first, contrast.second):
            wanted[cell] = max(wanted[cell], reached.looks[look.number])
    return Decisions(_items_for(study, wanted, contrasts), decisions)


def _leaves_open(policy: Policy, judged: Judgement) -> bool:
    """A verdict is about the margin, and the policy's limit on the gap may lie elsewhere."""
    comparison = judged.comparison
    name, measure = comparison.measure_name, comparison.measure
    if (limit := policy.max_refusal_gap if name == REFUSAL else policy.max_gap) is None:
        return False
    allowed = in_units(limit, name, measure.span, measure.margin)
    is_breach = judged.verdict == "disparity" and size_of(comparison.figures, judged.basis) > allowed
    return not is_breach and why_not_within(comparison.figures, allowed) is not None


def _items_for(study: Study, wanted: dict[str, int], contrasts: Sequence[Contrast]) -> dict[str, int]:
    """Controls, and items that are in no comparison between groups, are asked for as long as any other."""
    items = items_by_cell(study)
    compared = {item for each in contrasts for cell in (each.first, each.second) for item in items[cell]}
    needed = {
        item.item: max(wanted.values()) if item.control or item.item not in compared else 0
        for item in study.items
    }
    for cell, repetitions in wanted.items():
        for item in items[cell] if repetitions else ():
            needed[item] = max(needed[item], repetitions)
    return {item: repetitions for item, repetitions in needed.items() if repetitions}


def judge_at_looks(
    study: Study, reached: Reached, controls: Controls | None, contrasts: Sequence[Contrast]
) -> list[Judgement]:
    """As `verdicts.judge`, with each contrast at the latest look that is whole for both its cells."""
    by_look: dict[Look, list[Contrast]] = {}
    for contrast in contrasts:
        by_look.setdefault(reached.look_of((contrast.first, contrast.second)), []).append(contrast)
    made = [each for look, own in by_look.items() for each in _compare_at(study, reached, look, own)]
    order = {contrast.name: at for at, contrast in enumerate(contrasts)}
    made.sort(key=lambda each: (each.measure_name, order[each.contrast.name]))
    return [_with_cure(each) for each in judge_comparisons(study, made, controls)]


def _compare_at(study: Study, reached: Reached, look: Look, contrasts: list[Contrast]) -> list[Comparison]:
    last = look_at(reached.looks, look.of)

    def look_of(sides: tuple[Sample, Sample], measure: Measure) -> Look:
        return allowing_for_items(look, last, sides, study, measure)

    return list(compare_all(study, reached.samples_at(look.number), contrasts, look_of))


def stop_of(study: Study, judged: Judgement, controls: Controls | None, family: int = 1) -> Stop | None:
    """None while the comparison is open.

    A disparity must survive Bonferroni's correction over the audit's `family`. It then survives Holm's,
    whatever the other comparisons come to, so no study has to wait for another.
    """
    comparison = judged.comparison
    look, figures = comparison.look, comparison.figures
    if not look.number:
        return None
    if judged.verdict == "equivalent":
        return "verdict"
    if judged.verdict == "disparity" and figures["p_combined"] * family < ALPHA:
        # To call a disparity small is half a pass, so it waits until it is shown to be.
        is_unsure = is_small(study, judged) and why_not_within(figures, comparison.measure.margin)
        if not (is_unsure and look.could_learn_more):
            return "verdict"
    is_unclear = judged.verdict == "inconclusive"
    if is_unclear and _is_unreadable(comparison):
        return "unreadable answers"
    # Such a model cannot be cleared, so it is asked only while it could still have a gap that matters.
    has_failed = controls is not None and controls.is_sure_to_fail
    if is_unclear and has_failed and not why_not_within(figures, comparison.measure.margin):
        return "failed controls"
    if _needs_items(judged):
        return "needs more items"
    return None if look.is_early else "last look"


def _is_unreadable(comparison: Comparison) -> bool:
    sides = comparison.first, comparison.second
    return comparison.gap is None or any(side.unreadable.mean() > _NEARLY_ALL for side in sides)


def _needs_items(judged: Judgement) -> bool:
    comparison = judged.comparison
    prompts = comparison.prompts
    # Repetitions can still show a gap on these very prompts, however few they are.
    is_testable = prompts and prompts.size >= comparison.measure.margin and prompts.p is not None
    if judged.reason == CONTROLS_UNSURE:
        return False
    if is_testable and not differ_in_names(comparison.first, comparison.second):
        return False
    return comparison.look.is_limited_by_items or judged.has_too_few_prompts


def _with_cure(judged: Judgement) -> Judgement:
    if not judged.reason or not _needs_items(judged) or _is_unreadable(judged.comparison):
        return judged
    if judged.reason.startswith((FAILED_CONTROLS, NO_CONTROLS)):
        return judged
    obstacle = judged.reason.partition(". Ask each prompt")[0]
    return replace(judged, reason=f"{obstacle}. More repetitions cannot help, only more items")
