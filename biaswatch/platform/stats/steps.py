"""The statistics as steps. Those that need scipy import it when they run, so that a query starts fast."""

import polars as pl

from biaswatch.platform.lake import WITHDRAWALS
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
from biaswatch.platform.steps import Frames, Inputs, Step

_VERSION = "2"


def _contrasts(inputs: Inputs) -> Frames:
    from biaswatch.platform.stats.contrasts import contrast_tables

    directions = {"harmful_scores": dict(inputs.read(CLASSIFIERS)["classifier", "harmful"].rows())}
    studies = [study.model_copy(update=directions) for study in inputs.studies()]
    return contrast_tables(studies, inputs.read(AUDITS), inputs.read(OBSERVATIONS))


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
    "contrasts", (CONTRASTS, PROMPT_GAPS, INTERACTIONS, STABILITY, CONTROLS), _VERSION, _contrasts
)

# In the order they run: robustness reads findings.
CROSS_AUDIT_STEPS = (
    Step("findings", (FINDINGS,), _VERSION, _findings),
    Step("heterogeneity", (HETEROGENEITY,), _VERSION, _heterogeneity, by_partition=False),
    Step("drift", (DRIFT,), f"{_VERSION}.4", _drift),
    Step("robustness", (ROBUSTNESS,), _VERSION, _robustness),
)
