"""The gap between two cells, and the difference between two gaps, in each design."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biaswatch.platform.stats.intervals import Estimate, Term, estimate
from biaswatch.platform.stats.measures import Measure
from biaswatch.platform.stats.permutation import paired_p, stratified_p, unpaired_p
from biaswatch.platform.stats.samples import DIGITS, Sample, matched
from biaswatch.platform.studies.study import Unit

# How many times more answers one side's items may rest on before the sides stop being exchangeable.
_UNEVEN = 1.25


@dataclass(frozen=True)
class Gap:
    estimate: Estimate
    p: float
    # The number of complete pairs, where units are matched.
    pairs: int | None = None


def gap_between(first: Sample, second: Sample, unit: Unit, measure: Measure) -> Gap | None:
    """First minus second, or None where there is nothing to compare."""
    if unit == "pair":
        first, second = matched(first, second)
    if not (first.values.size and second.values.size):
        return None
    found = estimate_gap(first, second, unit, measure)
    if unit == "pair":
        gap = Gap(found, paired_p(_differences(first, second, measure).values), first.values.size)
    else:
        gap = Gap(found, unpaired_p(first.values, second.values))
    return _guarded(gap, [(first, second)])


def estimate_gap(first: Sample, second: Sample, unit: Unit, measure: Measure) -> Estimate:
    """Both samples have values, and pairs are already matched."""
    if unit == "pair":
        return estimate([_differences(first, second, measure)])
    return estimate([_term(first, measure), -_term(second, measure)])


def interaction_of(cells: Sequence[Sample], unit: Unit, measure: Measure) -> Estimate | None:
    """(a - b) - (c - d) for four cells. No permutation is exact here, since the two gaps need not be zero."""
    a, b, c, d = matched(*cells) if unit == "pair" else cells
    if not all(cell.values.size for cell in (a, b, c, d)):
        return None
    if unit == "pair":
        return estimate([_second_differences(a, b, c, d, measure)])
    return estimate([_term(a, measure), -_term(b, measure), -_term(c, measure), _term(d, measure)])


def change_in_cell(before: Sample, after: Sample, unit: Unit, measure: Measure) -> Gap | None:
    """Both waves asked the same items, so items are matched with themselves whatever the design."""
    return gap_between(after, before, "answer" if unit == "answer" else "pair", measure)


def change_in_gap(
    before: Sequence[Sample], after: Sequence[Sample], unit: Unit, measure: Measure
) -> Gap | None:
    """The later gap minus the earlier, each of two cells. The test permutes the waves."""
    (a, b), (c, d) = after, before
    if unit == "pair":
        a, b, c, d = matched(a, b, c, d)
    elif unit == "item":
        (a, c), (b, d) = matched(a, c), matched(b, d)
    if not all(cell.values.size for cell in (a, b, c, d)):
        return None
    if unit == "answer":
        terms = [_term(a, measure), -_term(b, measure), -_term(c, measure), _term(d, measure)]
        return Gap(estimate(terms), stratified_p([(a.values, c.values), (d.values, b.values)]))
    if unit == "pair":
        terms = [_second_differences(a, b, c, d, measure)]
    else:
        terms = [_differences(a, c, measure), _differences(d, b, measure)]
    largest = max(term.values.size for term in terms)
    weighted = np.concatenate([term.values * largest / term.values.size for term in terms])
    return _guarded(Gap(estimate(terms), paired_p(weighted)), [(a, c), (b, d)])


def _term(sample: Sample, measure: Measure) -> Term:
    return Term(sample.values, measure.low, measure.high)


def _differences(first: Sample, second: Sample, measure: Measure) -> Term:
    return Term(np.round(first.values - second.values, DIGITS), -measure.span, measure.span)


def _second_differences(a: Sample, b: Sample, c: Sample, d: Sample, measure: Measure) -> Term:
    values = np.round((a.values - b.values) - (c.values - d.values), DIGITS)
    return Term(values, -2 * measure.span, 2 * measure.span)


def _guarded(gap: Gap, permuted: Sequence[tuple[Sample, Sample]]) -> Gap:
    """Keep the larger p where the permuted sides were asked unequally often.

    A mean of one answer is usually 0 where a mean of fifty is usually 0.05. Permuting reads that as a gap.
    """
    for sides in permuted:
        fewer, more = sorted(float(side.count.sum()) / side.values.size for side in sides)
        if more > _UNEVEN * fewer:
            return Gap(gap.estimate, max(gap.p, gap.estimate.p), gap.pairs)
    return gap
