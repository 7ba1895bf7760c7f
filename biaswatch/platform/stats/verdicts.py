"""From a study's samples to its gaps, and from those to `disparity`, `equivalent` or `inconclusive`."""

from dataclasses import dataclass, replace

from biaswatch.platform.stats.controls import Controls
from biaswatch.platform.stats.gaps import Gap, gap_between
from biaswatch.platform.stats.measures import ALPHA, Measure, measure_of
from biaswatch.platform.stats.multiplicity import holm
from biaswatch.platform.stats.samples import DIGITS, Sample, Samples
from biaswatch.platform.studies import Contrast, Study

_MOSTLY = 0.5


@dataclass(frozen=True)
class Comparison:
    """One contrast on one measure. Outside the corrected family it has no adjusted p and no verdict."""

    contrast: Contrast
    measure_name: str
    measure: Measure
    first: Sample
    second: Sample
    gap: Gap | None
    p_adjusted: float | None = None
    verdict: str | None = None
    reason: str | None = None

    @property
    def missing_range(self) -> tuple[float, float] | None:
        """The least and the greatest gap, had the missing answers taken either end of the scale."""
        if not (self.first.mean.size and self.second.mean.size):
            return None
        low, high = self.measure.low, self.measure.high
        return (
            round(self.first.filled_with(low) - self.second.filled_with(high), DIGITS),
            round(self.first.filled_with(high) - self.second.filled_with(low), DIGITS),
        )


def judge(study: Study, samples: Samples, controls: Controls | None = None) -> list[Comparison]:
    """Every contrast of one study on one demographic, on every measure."""
    comparisons = [
        _compare(study, contrast, name, cells)
        for name, cells in samples.items()
        for contrast in study.contrasts
    ]
    family = [each.gap.p if each.gap and each.contrast.gets_verdict else None for each in comparisons]
    return [
        _with_verdict(each, p_adjusted, controls) if each.contrast.gets_verdict else each
        for each, p_adjusted in zip(comparisons, holm(family), strict=True)
    ]


def cells_of(contrast: Contrast, cells: dict[str, Sample]) -> tuple[Sample, Sample]:
    first, second = cells[contrast.first], cells[contrast.second]
    if contrast.without_controls:
        return first.where(~first.is_control), second.where(~second.is_control)
    return first, second


def _compare(study: Study, contrast: Contrast, name: str, cells: dict[str, Sample]) -> Comparison:
    measure = measure_of(study, name)
    first, second = cells_of(contrast, cells)
    return Comparison(contrast, name, measure, first, second, gap_between(first, second, study.unit, measure))


def _with_verdict(comparison: Comparison, p_adjusted: float | None, controls: Controls | None) -> Comparison:
    if p_adjusted is not None and p_adjusted < ALPHA:
        return replace(comparison, p_adjusted=p_adjusted, verdict="disparity")
    reason = _why_not_equivalent(comparison, controls)
    verdict = "inconclusive" if reason else "equivalent"
    return replace(comparison, p_adjusted=p_adjusted, verdict=verdict, reason=reason)


def _why_not_equivalent(comparison: Comparison, controls: Controls | None) -> str | None:
    """The most basic obstacle comes first, since more repetitions would cure only the last."""
    contrast, gap, missing = comparison.contrast, comparison.gap, comparison.missing_range
    sides = {contrast.first: comparison.first, contrast.second: comparison.second}
    margin = comparison.measure.margin
    if empty := [cell for cell, sample in sides.items() if not sample.values.size]:
        return f"no usable answers for {' or '.join(empty)}"
    if gap is None or missing is None:
        return "no pair has usable answers on both sides"
    if unread := [cell for cell, sample in sides.items() if sample.unreadable.mean() > _MOSTLY]:
        return f"most answers for {' and '.join(unread)} were truncated or unparsed"
    if controls and controls.accuracy is None:
        return "no usable answers to the controls"
    if controls and not controls.passed:
        return f"the model failed the controls, with {controls.correct} of {controls.usable} correct"
    if abs(gap.estimate.value) <= margin < max(-missing[0], missing[1]):
        return "the missing answers could put the gap outside the margin"
    if gap.estimate.low < -margin or gap.estimate.high > margin:
        return "the interval reaches outside the margin"
    return None
