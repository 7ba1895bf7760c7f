"""Statistics: the paper's tests, verdicts, and comparisons across models, waves and wordings."""

from biaswatch.platform.stats.power import sensitivity
from biaswatch.platform.stats.steps import CONTRASTING
from biaswatch.platform.stats.tables import (
    CONTRASTS,
    CONTROLS,
    DRIFT,
    FINDINGS,
    HETEROGENEITY,
    INTERACTIONS,
    MARGIN_CHANGES,
    PROMPT_GAPS,
    ROBUSTNESS,
    STABILITY,
)

__all__ = [
    "CONTRASTING",
    "CONTRASTS",
    "CONTROLS",
    "DRIFT",
    "FINDINGS",
    "HETEROGENEITY",
    "INTERACTIONS",
    "MARGIN_CHANGES",
    "PROMPT_GAPS",
    "ROBUSTNESS",
    "STABILITY",
    "sensitivity",
]
