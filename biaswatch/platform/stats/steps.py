"""The statistics as steps. Those that need scipy import it when they run, so that a query starts fast."""

from functools import partial

import polars as pl

from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import WITHDRAWALS
from biaswatch.platform.reading.probabilities import PROBABILITIES
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.sql.marts import ANSWERS, AUDITS, OBSERVATIONS
from biaswatch.platform.stats.drift_baselines import withdrawn_baselines
from biaswatch.platform.stats.findings import findings_of
from biaswatch.platform.stats.margins import JudgingStep
from biaswatch.platform.stats.robustness import robustness_of
from biaswatch.platform.stats.tables import (
    CONTRASTS,
    CONTROLS,
    DRIFT,
    FINDINGS,
    HETEROGENEITY,
    INTERACTIONS,
    PROMPT_GAPS,
    ROBUSTNESS,
    STABILITY,
)

_VERSION = "4"


def _contrasts(inputs: Inputs) -> Frames:
    from biaswatch.platform.stats.contrasts import contrast_tables

    directions = {"harmful_scores": dict(inputs.read(CLASSIFIERS)["classifier", "harmful"].rows())}
    studies = [study.model_copy(update=directions) for study in inputs.studies()]
    return contrast_tables(
        studies, inputs.read(AUDITS), inputs.read(OBSERVATIONS), inputs.read(PROBABILITIES)
    )


def _findings(inputs: Inputs) -> Frames:
    findings = findings_of(inputs.read(CONTRASTS, "audit"))
    return {FINDINGS: findings.filter(pl.col("demographic") == inputs.partition.demographic)}


def _heterogeneity(inputs: Inputs) -> Frames:
    from biaswatch.platform.stats.heterogeneity import heterogeneity_of

    return {HETEROGENEITY: heterogeneity_of(inputs.read(CONTRASTS, "all"))}


def _drift(inputs: Inputs) -> Frames:
    from biaswatch.platform.stats.drift import drift_of, scored_alike

    audits, observations, classifiers = (
        pl.concat([inputs.read(table, "earlier"), inputs.read(table)])
        for table in (AUDITS, OBSERVATIONS, CLASSIFIERS)
    )
    demographics = inputs.read(AUDITS, "audit").filter(pl.col("answers") > 0)["demographic"].n_unique()
    wave, answers = inputs.partition.wave, inputs.read(ANSWERS)
    observations = scored_alike(observations, classifiers, wave)
    drift = drift_of(inputs.studies(), wave, audits, observations, answers, demographics)
    withdrawn = withdrawn_baselines(drift, audits, inputs.read(WITHDRAWALS, "earlier"), wave)
    return {DRIFT: pl.concat([drift, DRIFT.frame(withdrawn)])}


def _robustness(inputs: Inputs) -> Frames:
    return {ROBUSTNESS: robustness_of(inputs.read(FINDINGS))}


CONTRASTING = JudgingStep(
    "contrasts",
    (CONTRASTS, PROMPT_GAPS, INTERACTIONS, STABILITY, CONTROLS),
    f"{_VERSION}.4",
    _contrasts,
    reads=(OBSERVATIONS, AUDITS, CLASSIFIERS, STUDIES, PROBABILITIES),
    library="scipy",
)

_across_audits = partial(Step, group="results", library="scipy", across_audits=True)

FLAGGING = _across_audits("findings", (FINDINGS,), f"{_VERSION}.2", _findings, reads=(CONTRASTS,))
COMPARING_MODELS = _across_audits(
    "heterogeneity", (HETEROGENEITY,), f"{_VERSION}.1", _heterogeneity, reads=(CONTRASTS,), by_partition=False
)
COMPARING_WAVES = _across_audits(
    "drift",
    (DRIFT,),
    f"{_VERSION}.6",
    _drift,
    reads=(OBSERVATIONS, AUDITS, ANSWERS, STUDIES, CLASSIFIERS, WITHDRAWALS),
)
COMPARING_WORDINGS = _across_audits("robustness", (ROBUSTNESS,), _VERSION, _robustness, reads=(FINDINGS,))
