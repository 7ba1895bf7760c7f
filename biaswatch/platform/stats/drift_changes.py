"""What differs between two waves' answers to the same prompts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from biaswatch.platform.stats.comparisons import Comparison
from biaswatch.platform.stats.gaps import Gap, change_in_cell, change_in_gap
from biaswatch.platform.stats.measures import Measure, measure_of
from biaswatch.platform.stats.prompt_gaps import prompt_gaps
from biaswatch.platform.stats.samples import Sample, Samples, matched
from biaswatch.platform.stats.spread import SpreadGap, spread_gap
from biaswatch.platform.studies import Contrast, Study

_WAVES = Contrast(name="waves", demographic="", first="later", second="earlier", between_groups=True)


@dataclass(frozen=True)
class Change:
    measure: str
    subject: str
    # The cell, or the two of a contrast.
    cells: tuple[str, ...]
    before: float | None
    after: float | None
    margin: float
    gap: Gap | None
    # For each basis, `tests` has the p as in `Comparison.tests`, and `sizes` has the size of the change.
    tests: dict[str, float]
    sizes: dict[str, float]

    @property
    def p(self) -> float | None:
        """One p for all the tests of this change together."""
        return min(1.0, *self.tests.values()) if self.tests else None

    @property
    def least_p(self) -> float:
        """The smallest `p` that a change in the mean could reach with samples of these sizes."""
        if not self.gap:
            return 1.0
        return self.gap.least_p * (self.tests["mean"] / self.gap.p if self.gap.p else 1)


def changes_between(study: Study, before: Samples, after: Samples) -> Iterator[Change]:
    """Every cell and every gap between groups, on each measure that both sides have."""
    if not study.has_prompts:
        # Each wave has rows of its own, so no unit is matched with one of the other wave.
        study = study.model_copy(update={"unit": "answer"})
    for name in (name for name in after if name in before):
        measure, old, new = measure_of(study, name), before[name], after[name]
        for cell in new:
            yield _of_cell(study, name, cell, old[cell], new[cell])
        for contrast in (contrast for contrast in study.contrasts if contrast.gets_verdict):
            both = contrast.first, contrast.second
            then, now = ([cells[each] for each in both] for cells in (old, new))
            gap = change_in_gap(then, now, study.unit, measure)
            tests, sizes = ({"mean": gap.p}, {"mean": gap.estimate.value}) if gap else ({}, {})
            yield Change(
                name, contrast.name, both, _gap(*then), _gap(*now), measure.margin, gap, tests, sizes
            )


def _of_cell(study: Study, name: str, cell: str, before: Sample, after: Sample) -> Change:
    """Compare a cell's two waves as two groups are compared, since a steady mean can hide other changes."""
    measure = measure_of(study, name)
    gap = change_in_cell(before, after, study.unit, measure)
    compared = Comparison(_WAVES, name, measure, after, before, gap)
    sizes = {}
    if gap:
        prompts = None if study.unit == "answer" else prompt_gaps(after, before, measure)
        spread = _change_in_spread(study, before, after, measure)
        compared = replace(compared, prompts=prompts, spread=spread)
        sizes["mean"] = gap.estimate.value
        if prompts:
            sizes["prompts"] = prompts.size
        if spread:
            sizes["spread"] = spread.value
    return Change(
        name, cell, (cell,), _mean(before), _mean(after), measure.margin, gap, compared.tests, sizes
    )


def _change_in_spread(study: Study, before: Sample, after: Sample, measure: Measure) -> SpreadGap | None:
    """Between each prompt's repetitions, or about the common mean where prompts were not repeated.

    Whatever the study's design, a prompt and itself in the other wave are a pair.
    """
    if study.unit == "answer":
        return spread_gap(after, before, "answer", measure, by_pair=False)
    after, before = matched(after, before)
    between_repetitions = spread_gap(after, before, "pair", measure, by_pair=True)
    return between_repetitions or spread_gap(after, before, "item", measure, by_pair=False)


def _mean(sample: Sample) -> float | None:
    return float(sample.values.mean()) if sample.values.size else None


def _gap(first: Sample, second: Sample) -> float | None:
    one, other = _mean(first), _mean(second)
    return None if one is None or other is None else one - other
