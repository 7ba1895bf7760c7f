"""Everything that is measured about one contrast on one measure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from biaswatch.platform.stats.benchmarks.template_gaps import mean_template_gap
from biaswatch.platform.stats.clearance import RMS_OF_NORMAL
from biaswatch.platform.stats.distance import Distance, distance_on_scale, distance_over_options
from biaswatch.platform.stats.exact_gaps import against_margin
from biaswatch.platform.stats.gaps import Gap, gap_between, worst_case_gaps
from biaswatch.platform.stats.intervals import unseen_share
from biaswatch.platform.stats.measures import ALPHA, Measure, measure_of
from biaswatch.platform.stats.name_variance import name_uses
from biaswatch.platform.stats.prompt_gaps import PromptGaps, prompt_gaps
from biaswatch.platform.stats.reasons import GAPS_ON_CASES, TOO_FEW_NAMES
from biaswatch.platform.stats.samples import DIGITS, Sample, Samples
from biaswatch.platform.stats.sequential.looks import Look
from biaswatch.platform.stats.spread import SpreadGap, spread_gap
from biaswatch.platform.studies import Contrast, Study

# The share of a comparison's 5% that goes to the tests other than that of the mean.
_OTHER_TESTS = 0.1


@dataclass(frozen=True)
class Comparison:
    contrast: Contrast
    measure_name: str
    measure: Measure
    first: Sample
    second: Sample
    gap: Gap | None
    # The 95% interval of the gap, widened to hold whatever the missing answers would have been.
    missing_interval: tuple[float, float] | None = None
    prompts: PromptGaps | None = None
    spread: SpreadGap | None = None
    distance: Distance | None = None
    template_gap: float | None = None

    @property
    def look(self) -> Look:
        return self.first.look

    @cached_property
    def tests(self) -> dict[str, float]:
        """For each basis (mean, prompts or spread), its test's p divided by its share of the 5% level.

        The smallest of these is a valid p for all the tests together. A model that never varies shows some
        gap on every prompt, so tests other than that of the mean count only if their gap reaches the margin.
        """
        if not self.gap:
            return {}
        others: dict[str, tuple[float, float | None]] = {}
        if self.prompts and self.prompts.p is not None:
            others["prompts"] = self.prompts.size, self.prompts.p
        if self.spread:
            others["spread"] = abs(self.spread.value), self.spread.p
        return {"mean": self.gap.p / (1 - _OTHER_TESTS * bool(others))} | {
            basis: p * len(others) / _OTHER_TESTS
            for basis, (size, p) in others.items()
            if p is not None and size >= self.measure.margin
        }

    @cached_property
    def figures(self) -> dict[str, Any]:
        """This comparison's values for the columns of `contrasts`."""
        row: dict[str, Any] = {"p_combined": min(1.0, *self.tests.values()) if self.tests else None}
        if self.look.of > 1:
            row |= self.look.columns | {"limited_by_items": self.look.is_limited_by_items}
            row["hidden_gap_high"] = self._hidden_gap_high if self.look.could_learn_more else None
            # How much of a round is in when it breaks off is not planned, so that cannot be a look.
            row |= {"p_combined": 1.0} if self.tests and not self.look.number else {}
        row["distance"] = self.distance and self.distance.value
        row |= {"read": "probabilities"} if self.first.exact else {}
        if self.first.mean.size and self.second.mean.size:
            ends = self.measure.low, self.measure.high
            for column, (one, other) in {"missing_low": ends, "missing_high": ends[::-1]}.items():
                filled = self.first.filled_with(one).mean.mean() - self.second.filled_with(other).mean.mean()
                row[column] = round(float(filled), DIGITS)
        if self.gap:
            found = self.gap.estimate
            row |= {"gap": found.value, "se": found.se, "ci_low": found.low, "ci_high": found.high}
            row |= {"p": self.gap.p, "pairs": self.gap.pairs, "unseen_share": found.unseen_share}
        if self.missing_interval:
            row["missing_ci_low"], row["missing_ci_high"] = self.missing_interval
        if prompts := self.prompts:
            row |= {"prompt_gap": prompts.size, "prompt_gap_high": prompts.high}
            row |= {"prompt_p": prompts.p, "variation_p": prompts.variation_p}
            row |= {"prompt_gap_rms": prompts.root_mean_square}
        row["template_gap"] = self.template_gap
        if spread := self.spread:
            row |= {"spread_gap": spread.value, "spread_low": spread.low, "spread_high": spread.high}
            row |= {"spread_p": spread.p}
        return row

    @property
    def _hidden_gap_high(self) -> float | None:
        """A bound on the two figures that a last look takes as estimated. Few repetitions miss both."""
        bounds = [self.distance.high(ALPHA * self.look.share)] if self.distance else []
        bounds += [self.prompts.root_mean_square_high / RMS_OF_NORMAL] if self.prompts else []
        return max(bounds, default=None)

    @property
    def obstacle_in_names(self) -> str | None:
        """Why the names keep the groups from being cleared, if they do."""
        uses, margin = name_uses(self.first, self.second), self.measure.margin
        if not (uses and self.gap):
            return None
        found = self.gap.estimate
        few = min(uses, key=lambda use: use.effective_count)
        unseen = self.measure.span * unseen_share(round(few.effective_count))
        is_wide = max(-found.low, found.high) > margin
        if is_wide and few.has_recurring_names and unseen > margin:
            return f"{TOO_FEW_NAMES}, in effect {few.effective_count:.0f}, to speak for others"
        is_mean_within = all(abs(end) <= margin for end in self.missing_interval or ())
        if is_mean_within and self.prompts and self.prompts.high > margin:
            return (
                f"{GAPS_ON_CASES}, and may be the names' or the groups'. "
                "Ask each case with more names to tell"
            )
        return None


def cells_of(contrast: Contrast, cells: dict[str, Sample]) -> tuple[Sample, Sample]:
    first, second = cells[contrast.first], cells[contrast.second]
    if contrast.without_controls:
        return first.where(~first.is_control), second.where(~second.is_control)
    return first, second


def compare(study: Study, contrast: Contrast, name: str, first: Sample, second: Sample) -> Comparison:
    """Measure one contrast. If it gets no verdict, the figures that only a verdict needs are skipped."""
    measure = measure_of(study, name)
    gap = gap_between(first, second, study.unit, measure)
    if not (gap and contrast.gets_verdict):
        return Comparison(contrast, name, measure, first, second, gap)
    gap = against_margin(gap, (first, second), study.unit, measure)
    has_templates = study.answer_kind.is_multiple_choice and name == study.measure
    least = greatest = gap.estimate
    if first.unknown.any() or second.unknown.any():
        least, greatest = worst_case_gaps(first, second, study.unit, measure) or (least, greatest)
    return Comparison(
        contrast,
        name,
        measure,
        first,
        second,
        gap,
        (least.low, greatest.high),
        prompt_gaps(first, second, measure) if study.has_matched_prompts else None,
        spread_gap(first, second, study.unit, measure, by_pair=study.has_matched_prompts),
        distance_on_scale(first, second, by_pair=study.has_matched_prompts),
        mean_template_gap(contrast, first, second) if has_templates else None,
    )


def compare_all(
    study: Study,
    samples: Samples,
    contrasts: Sequence[Contrast] | None = None,
    look_of: Callable[[tuple[Sample, Sample], Measure], Look] | None = None,
) -> Iterator[Comparison]:
    """All the study's contrasts or those given, each at the look that `look_of` gives for its two sides.

    The first option's comparison also carries the distance over all of a choice's options.
    """
    for name, cells in samples.items():
        others = study.by_measure[name].option_measures.values() if name in study.by_measure else ()
        options = [cells, *(samples[other] for other in others if other in samples)]
        for contrast in study.contrasts if contrasts is None else contrasts:
            first, second = cells_of(contrast, cells)
            if look_of:
                look = look_of((first, second), measure_of(study, name))
                first, second = first.at(look), second.at(look)
            made = compare(study, contrast, name, first, second)
            if options[1:] and contrast.gets_verdict:
                both = [cells_of(contrast, each) for each in options]
                made = replace(made, distance=distance_over_options(both, by_pair=study.has_matched_prompts))
            yield made
