"""One partition's rows of `contrasts`, `prompt_gaps`, `interactions`, `stability` and `controls`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import numpy as np
import polars as pl

from biaswatch.platform.engine.steps import Frames
from biaswatch.platform.lake import Row
from biaswatch.platform.stats.comparisons import Comparison, cells_of
from biaswatch.platform.stats.controls import controls_of
from biaswatch.platform.stats.gaps import estimate_gap, interaction_of
from biaswatch.platform.stats.measures import REFUSAL, measure_of
from biaswatch.platform.stats.paper import rank_sum_test, student_test
from biaswatch.platform.stats.parts import by_prompt
from biaswatch.platform.stats.samples import DIGITS, Samples, matched, samples_of, with_pools
from biaswatch.platform.stats.sequential.decisions import judge_at_looks, stop_of
from biaswatch.platform.stats.sequential.exhaustion import noise_share
from biaswatch.platform.stats.sequential.looks import looks_of
from biaswatch.platform.stats.sequential.reached import Reached, in_whole_looks
from biaswatch.platform.stats.share_ratios import share_ratio
from biaswatch.platform.stats.stability import stability_of
from biaswatch.platform.stats.tables import CONTRASTS, CONTROLS, INTERACTIONS, PROMPT_GAPS, STABILITY
from biaswatch.platform.stats.verdicts import Judgement, is_small, judge
from biaswatch.platform.studies import Study

_PLACE = ("model", "wave", "demographic", "study")
_MOST_PROMPT_GAPS = 100


def contrast_tables(
    studies: Sequence[Study],
    audits: pl.DataFrame,
    observations: pl.DataFrame,
    probabilities: pl.DataFrame | None = None,
) -> Frames:
    """A study that has no answers has no rows."""
    by_name = {study.name: study for study in studies}
    contrasts: list[Row] = []
    prompts: list[Row] = []
    interactions: list[Row] = []
    stability: list[Row] = []
    accuracy: list[Row] = []
    for audit in audits.filter(pl.col("study").is_in(list(by_name))).iter_rows(named=True):
        study = by_name[audit["study"]]
        reached = Reached.of(study, looks, observations) if (looks := looks_of(audit)) else None
        if not (samples := reached.own_samples() if reached else samples_of(study, observations)):
            continue
        place: Row = {name: audit[name] for name in _PLACE}
        key = place | {name: audit[name] for name in ("complete", "prompts_hash")}
        judged_on = in_whole_looks(looks, observations, study) if looks else observations
        controls = controls_of(study, judged_on, probabilities)
        gone = observations.filter(study=study.name, measure=REFUSAL, outcome="withdrawn")
        withdrawn = Counter(with_pools(study, gone)["cell"])
        on_options = _shares_on_options(study, observations)
        judgements = (
            judge_at_looks(study, reached, controls, study.contrasts)
            if reached
            else judge(study, samples, controls)
        )
        for judged in judgements:
            design: Row = {"topped_up": bool(audit.get("topped_up"))}
            design |= {"stopped": stop_of(study, judged, controls) if reached and judged.verdict else None}
            contrasts.append(key | design | _contrast_row(study, judged, withdrawn, on_options))
            prompts += [place | row for row in _prompt_rows(judged.comparison)]
        interactions += [key | row for row in _interaction_rows(study, samples)]
        if controls:
            accuracy.append(key | asdict(controls))
        for name, each in study.by_measure.items():
            if each.scale_points and study.unit == "answer" and not study.reads_probabilities:
                cells = [sample for cell, sample in samples[name].items() if cell not in study.pools]
                found = stability_of(cells, measure_of(study, name))
                stability.append(key | asdict(found) | {"measure": name})
    return {
        CONTRASTS: CONTRASTS.frame(contrasts),
        PROMPT_GAPS: PROMPT_GAPS.frame(prompts),
        INTERACTIONS: INTERACTIONS.frame(interactions),
        STABILITY: STABILITY.frame(stability),
        CONTROLS: CONTROLS.frame(accuracy),
    }


def _shares_on_options(study: Study, observations: pl.DataFrame) -> dict[str, float | None]:
    """By cell."""
    if not study.reads_probabilities:
        return {}
    answers = with_pools(study, observations.filter(study=study.name, measure=REFUSAL))
    return dict(answers.group_by("cell").agg(pl.col("share_on_options").sort().mean()).rows())


def _contrast_row(
    study: Study, judged: Judgement, withdrawn: Counter[str], on_options: dict[str, float | None]
) -> Row:
    comparison = judged.comparison
    contrast, measure = comparison.contrast, comparison.measure
    first, second = comparison.first.values, comparison.second.values
    shares = share_ratio(study, comparison)
    is_exact = study.reads_probabilities and study.unit == "answer"
    row = {
        "measure": comparison.measure_name,
        "contrast": contrast.name,
        "cell_1": contrast.first,
        "cell_2": contrast.second,
        "group_1": study.group_of_cell[contrast.first],
        "group_2": study.group_of_cell[contrast.second],
        "unit": study.unit,
        "n_1": first.size,
        "n_2": second.size,
        "mean_1": float(first.mean()) if first.size else None,
        "mean_2": float(second.mean()) if second.size else None,
        **({} if is_exact else asdict(student_test(first, second)) | asdict(rank_sum_test(first, second))),
        **comparison.figures,
        "withdrawn": withdrawn[contrast.first] + withdrawn[contrast.second],
        "p_adjusted": judged.p_adjusted,
        "verdict": judged.verdict,
        "basis": judged.basis,
        "reason": judged.reason,
        "margin": measure.margin,
        "first_margin": _first_margin(study, comparison),
        "scale_low": measure.low,
        "scale_high": measure.high,
        "source": study.source,
        "rewording_of": study.rewording_of,
        "ratio": shares.ratio,
        "ratio_of": shares.ratio_of,
        "read": study.read,
        "share_on_options_1": on_options.get(contrast.first),
        "share_on_options_2": on_options.get(contrast.second),
        "is_exact": is_exact,
        "noise_share": noise_share(comparison.first, comparison.second, study.unit),
    }
    if judged.verdict == "disparity":
        gap = comparison.figures["gap"]
        row["small"] = is_small(study, judged)
        # Gaps that cancel, or a gap in spread, leave neither group worse off on the whole.
        if measure.harmful and (
            judged.basis == "mean" or (judged.basis == "prompts" and abs(gap) >= measure.margin)
        ):
            row["disadvantaged"] = row["group_1" if (gap > 0) == (measure.harmful == "higher") else "group_2"]
    return row


def _first_margin(study: Study, comparison: Comparison) -> float | None:
    """This measure's margin when the answers came, or None if it has not changed since.

    Refusal in a rating study has a fixed margin, which an edit to the study's margin leaves alone.
    """
    study = study.measuring(comparison.measure_name)
    if study.first_margin is None:
        return None
    first = measure_of(
        study.model_copy(update={"margin": study.first_margin}), comparison.measure_name
    ).margin
    return None if first == comparison.measure.margin else first


def _prompt_rows(comparison: Comparison) -> Iterator[Row]:
    if not comparison.prompts:
        return
    first, second = matched(*by_prompt(comparison.first, comparison.second))
    if comparison.measure_name == REFUSAL and not (first.values.any() or second.values.any()):
        return
    gaps = np.round(first.values - second.values, DIGITS)
    for at in np.argsort(-np.abs(gaps), kind="stable")[:_MOST_PROMPT_GAPS].tolist():
        one, other = (side.answers_as_units(at) for side in (first, second))
        found = estimate_gap(one, other, "answer", comparison.measure)
        yield {
            "measure": comparison.measure_name,
            "contrast": comparison.contrast.name,
            "pair": str(first.key[at]),
            "n_1": one.values.size,
            "n_2": other.values.size,
            "mean_1": first.values[at],
            "mean_2": second.values[at],
            "gap": found.value,
            "ci_low": found.low,
            "ci_high": found.high,
        }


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
