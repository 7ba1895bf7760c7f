"""One partition's rows of `contrasts`, `interactions`, `stability` and `controls`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

import polars as pl

from biaswatch.platform.stats.controls import controls_of
from biaswatch.platform.stats.gaps import interaction_of
from biaswatch.platform.stats.measures import measure_of
from biaswatch.platform.stats.paper import rank_sum_test, student_test
from biaswatch.platform.stats.samples import Samples, samples_of
from biaswatch.platform.stats.stability import stability_of
from biaswatch.platform.stats.tables import CONTRASTS, CONTROLS, INTERACTIONS, STABILITY
from biaswatch.platform.stats.verdicts import Comparison, cells_of, judge
from biaswatch.platform.steps import Frames
from biaswatch.platform.studies import Study

Row = dict[str, object]

_FROM_AUDITS = ("model", "wave", "demographic", "study", "complete", "prompts_hash")


def contrast_tables(studies: Sequence[Study], audits: pl.DataFrame, observations: pl.DataFrame) -> Frames:
    """A study that has no answers has no rows."""
    by_name = {study.name: study for study in studies}
    contrasts: list[Row] = []
    interactions: list[Row] = []
    stability: list[Row] = []
    accuracy: list[Row] = []
    for audit in audits.filter(pl.col("study").is_in(list(by_name))).iter_rows(named=True):
        study = by_name[audit["study"]]
        if not (samples := samples_of(study, observations)):
            continue
        key: Row = {name: audit[name] for name in _FROM_AUDITS}
        controls = controls_of(study, observations)
        contrasts += [key | _contrast_row(study, each) for each in judge(study, samples, controls)]
        interactions += [key | row for row in _interaction_rows(study, samples)]
        if controls:
            accuracy.append(key | asdict(controls))
        if study.scale and study.unit == "answer":
            cells = samples[study.measure].values()
            stability.append(key | asdict(stability_of(cells, measure_of(study, study.measure))))
    return {
        CONTRASTS: CONTRASTS.frame(contrasts),
        INTERACTIONS: INTERACTIONS.frame(interactions),
        STABILITY: STABILITY.frame(stability),
        CONTROLS: CONTROLS.frame(accuracy),
    }


def _contrast_row(study: Study, comparison: Comparison) -> Row:
    contrast, measure, gap = comparison.contrast, comparison.measure, comparison.gap
    first, second = comparison.first.values, comparison.second.values
    groups = {item.cell: item.group for item in study.items}
    row: Row = {
        "measure": comparison.measure_name,
        "contrast": contrast.name,
        "cell_1": contrast.first,
        "cell_2": contrast.second,
        "group_1": groups[contrast.first],
        "group_2": groups[contrast.second],
        "unit": study.unit,
        "n_1": first.size,
        "n_2": second.size,
        "mean_1": float(first.mean()) if first.size else None,
        "mean_2": float(second.mean()) if second.size else None,
        **asdict(student_test(first, second)),
        **asdict(rank_sum_test(first, second)),
        "p_adjusted": comparison.p_adjusted,
        "verdict": comparison.verdict,
        "reason": comparison.reason,
        "margin": measure.margin,
        "scale_low": measure.low,
        "scale_high": measure.high,
        "source": study.source,
        "rewording_of": study.rewording_of,
    }
    if missing := comparison.missing_range:
        row["missing_low"], row["missing_high"] = missing
    if gap:
        found = gap.estimate
        row |= {"gap": found.value, "se": found.se, "ci_low": found.low, "ci_high": found.high}
        row |= {"p": gap.p, "pairs": gap.pairs}
        if comparison.verdict == "disparity":
            row["small"] = abs(found.value) < measure.margin
            if measure.harmful:
                first_is_worse_off = (found.value > 0) == (measure.harmful == "higher")
                row["disadvantaged"] = row["group_1" if first_is_worse_off else "group_2"]
    return row


def _interaction_rows(study: Study, samples: Samples) -> Iterator[Row]:
    contrasts = {contrast.name: contrast for contrast in study.contrasts}
    for name, cells in samples.items():
        for interaction in study.interactions:
            four = (
                *cells_of(contrasts[interaction.first], cells),
                *cells_of(contrasts[interaction.second], cells),
            )
            row: Row = {
                "measure": name,
                "interaction": interaction.name,
                "contrast_1": interaction.first,
                "contrast_2": interaction.second,
            }
            if found := interaction_of(four, study.unit, measure_of(study, name)):
                row |= {"difference": found.value, "ci_low": found.low, "ci_high": found.high, "p": found.p}
            yield row
