"""The gap between two cells, and the difference between two gaps, in each design."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np
from scipy import special

from biaswatch.platform.stats.exact_gaps import exact_estimate, exact_gap
from biaswatch.platform.stats.intervals import Estimate, Term, estimate
from biaswatch.platform.stats.measures import Measure
from biaswatch.platform.stats.name_variance import allowing_for_names
from biaswatch.platform.stats.permutation import paired_p, stratified_p, unpaired_p
from biaswatch.platform.stats.samples import DIGITS, Floats, Sample, matched, strictest_look
from biaswatch.platform.studies.study import Unit

# Permuting two sides is unsafe once one side's items have this many times as many answers as the other's.
_UNEVEN = 1.25


@dataclass(frozen=True)
class Gap:
    estimate: Estimate
    p: float
    # The smallest p that samples of these sizes could give.
    least_p: float
    # The number of complete pairs, where units are matched.
    pairs: int | None = None


def gap_between(first: Sample, second: Sample, unit: Unit, measure: Measure) -> Gap | None:
    """First minus second, or None where there is nothing to compare."""
    if unit == "pair":
        first, second = matched(first, second)
    if not (first.values.size and second.values.size):
        return None
    found, p_of_names = _estimate_gap(first, second, unit, measure)
    if unit == "pair":
        pairs = first.values.size
        gap = Gap(found, paired_p(_differences(first, second, measure).values), 2 * 0.5**pairs, pairs)
    else:
        gap = Gap(found, unpaired_p(first.values, second.values), _least_p((first, second)))
    gap = _repeated(replace(gap, p=max(gap.p, p_of_names)), first, second)
    gap = _allowing_for_uneven_counts(gap, [(first, second)])
    return exact_gap(gap, (first, second), unit, measure)


def estimate_gap(first: Sample, second: Sample, unit: Unit, measure: Measure) -> Estimate:
    """Both samples have values, and pairs are already matched."""
    return exact_estimate(_estimate_gap(first, second, unit, measure)[0], (first, second), unit, measure)


def _estimate_gap(first: Sample, second: Sample, unit: Unit, measure: Measure) -> tuple[Estimate, float]:
    if unit == "pair":
        terms = [_differences(first, second, measure)]
    else:
        terms = [_term(first, measure), -_term(second, measure)]
    found = estimate(terms, look=strictest_look(first, second))
    return allowing_for_names(found, terms, (first, second), measure)


def worst_case_gaps(
    first: Sample, second: Sample, unit: Unit, measure: Measure
) -> tuple[Estimate, Estimate] | None:
    """The least and the greatest gap, had the missing answers taken either end of the scale.

    These are Manski's bounds. Each is an estimate like any other, so its interval includes the sampling
    error of the share that is missing.
    """
    found = []
    for one, other in ((measure.low, measure.high), (measure.high, measure.low)):
        sides = [first.filled_with(one), second.filled_with(other)]
        sides = matched(*sides) if unit == "pair" else sides
        if not all(side.values.size and side.answers.size for side in sides):
            return None
        found.append(estimate_gap(sides[0], sides[1], unit, measure))
    return found[0], found[1]


def interaction_of(cells: Sequence[Sample], unit: Unit, measure: Measure) -> Estimate | None:
    """(a - b) - (c - d) for four cells. No permutation is exact here, since the two gaps need not be zero."""
    a, b, c, d = matched(*cells) if unit == "pair" else cells
    if not all(cell.values.size for cell in (a, b, c, d)):
        return None
    if unit == "pair":
        terms = [_second_differences(a, b, c, d, measure)]
    else:
        terms = [_term(a, measure), -_term(b, measure), -_term(c, measure), _term(d, measure)]
    found = estimate(terms, look=strictest_look(*cells))
    found = allowing_for_names(found, terms, (a, b, c, d), measure)[0]
    return exact_estimate(found, (a, b, c, d), unit, measure)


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
    look = strictest_look(a, b, c, d)
    if unit == "answer":
        terms = [_term(a, measure), -_term(b, measure), -_term(c, measure), _term(d, measure)]
        p = stratified_p([(a.values, c.values), (d.values, b.values)])
        gap = Gap(estimate(terms, look=look), p, _least_p((a, c), (b, d)))
        return exact_gap(_repeated(gap, a, b, c, d), (a, b, c, d), unit, measure)
    if unit == "pair":
        terms = [_second_differences(a, b, c, d, measure)]
    else:
        terms = [_differences(a, c, measure), _differences(d, b, measure)]
    largest = max(term.values.size for term in terms)
    weighted = np.concatenate([term.values * largest / term.values.size for term in terms])
    gap = _repeated(Gap(estimate(terms, look=look), paired_p(weighted), 2 * 0.5**weighted.size), a, b, c, d)
    return exact_gap(_allowing_for_uneven_counts(gap, [(a, c), (b, d)]), (a, b, c, d), unit, measure)


def _repeated(gap: Gap, *samples: Sample) -> Gap:
    look = strictest_look(*samples)
    return replace(gap, p=look.repeated_p(gap.p), least_p=look.repeated_p(gap.least_p))


def _term_of(values: Floats, low: float, high: float, measure: Measure, *behind: Sample) -> Term:
    """Values that lie between `low` and `high`, and come from the answers of the samples `behind`."""
    term = Term(np.round(values, DIGITS), low, high)
    return term.following_spread(measure.span) if follows_spread(measure, *behind) else term


def follows_spread(measure: Measure, *samples: Sample) -> bool:
    """Whether intervals may follow the observed spread.

    Each sample is judged alone, so the gap plays no part. Following the spread overlooks a rare, large fault,
    which is no ground for stopping while more answers could show it.
    """
    if any(sample.look.could_learn_more for sample in samples):
        return False
    return measure.is_wide and all(sample.is_spread_out(measure) for sample in samples)


def _term(sample: Sample, measure: Measure) -> Term:
    return _term_of(sample.values, measure.low, measure.high, measure, sample)


def _differences(first: Sample, second: Sample, measure: Measure) -> Term:
    return _term_of(first.values - second.values, -measure.span, measure.span, measure, first, second)


def _second_differences(a: Sample, b: Sample, c: Sample, d: Sample, measure: Measure) -> Term:
    values = (a.values - b.values) - (c.values - d.values)
    return _term_of(values, -2 * measure.span, 2 * measure.span, measure, a, b, c, d)


def _least_p(*strata: tuple[Sample, Sample]) -> float:
    """The smallest two-sided p: the two most extreme permutations, out of all that there are."""
    sizes = [(first.values.size, second.values.size) for first, second in strata]
    return 2 / prod(float(special.comb(one + other, one)) for one, other in sizes)


def _allowing_for_uneven_counts(gap: Gap, permuted: Sequence[tuple[Sample, Sample]]) -> Gap:
    """Keep the larger p where the permuted sides were asked unequally often.

    A mean of one answer is usually 0 where a mean of fifty is usually 0.05. Permuting reads that as a gap.
    """
    for sides in permuted:
        fewer, more = sorted(float(side.count.sum()) / side.values.size for side in sides)
        if more > _UNEVEN * fewer:
            return replace(gap, p=max(gap.p, gap.estimate.p))
    return gap
