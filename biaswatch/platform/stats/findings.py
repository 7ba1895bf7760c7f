"""The comparisons between groups, corrected across everything that one audit tested."""

import polars as pl

from biaswatch.platform.stats.measures import ALPHA
from biaswatch.platform.stats.multiplicity import holm


def findings_of(audit_contrasts: pl.DataFrame) -> pl.DataFrame:
    """Takes the rows of `contrasts` of one model and wave, for all its demographics."""
    judged = audit_contrasts.filter(pl.col("verdict").is_not_null())
    p_audit = pl.Series(holm(judged["p"].to_list()), dtype=pl.Float64)
    return judged.with_columns(p_audit=p_audit, flagged=(p_audit < ALPHA).fill_null(False))
