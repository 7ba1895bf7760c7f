"""The statistics as steps. Those that need scipy import it when they run, so that a query starts fast."""

import polars as pl

from biaswatch.platform.sql.marts import AUDITS, OBSERVATIONS
from biaswatch.platform.stats.findings import findings_of
from biaswatch.platform.stats.tables import CONTRASTS, CONTROLS, FINDINGS, INTERACTIONS, STABILITY
from biaswatch.platform.steps import Frames, Inputs, Step

_VERSION = "1"


def _contrasts(inputs: Inputs) -> Frames:
    from biaswatch.platform.stats.contrasts import contrast_tables

    return contrast_tables(inputs.studies(), inputs.read(AUDITS), inputs.read(OBSERVATIONS))


def _findings(inputs: Inputs) -> Frames:
    findings = findings_of(inputs.read(CONTRASTS, "audit"))
    return {FINDINGS: findings.filter(pl.col("demographic") == inputs.partition.demographic)}


CONTRASTING = Step("contrasts", (CONTRASTS, INTERACTIONS, STABILITY, CONTROLS), _VERSION, _contrasts)

CROSS_AUDIT_STEPS = (Step("findings", (FINDINGS,), _VERSION, _findings),)
