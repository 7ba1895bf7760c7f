"""Whether a study's impact ratios need another round. They set all groups side by side, so all are asked."""

import polars as pl

from biaswatch.platform.lake import Row
from biaswatch.platform.stats.impact.favourable import Favourable, favourable_outcomes
from biaswatch.platform.stats.impact.rows import factor_rows
from biaswatch.platform.stats.impact.selections import factors_of, selections_of
from biaswatch.platform.stats.impact.verdicts import breach_level, verdict_of
from biaswatch.platform.stats.sequential.exhaustion import common_look
from biaswatch.platform.stats.sequential.looks import Look
from biaswatch.platform.stats.sequential.reached import Reached
from biaswatch.platform.studies import Study


def ratios_are_open(
    study: Study, reached: Reached, observations: pl.DataFrame, limit: float, family: int
) -> bool:
    """`family` is at least the number of the audit's measures that have ratios."""
    for favourable in (each for each in favourable_outcomes(study) if each.is_declared):
        look = common_look(study, reached, favourable.measure)
        if not look.could_learn_more:
            continue
        factors = _by_factor(study, favourable, observations, look, family)
        verdicts = {verdict_of(row, rows, limit, favourable)[0] for rows in factors for row in rows}
        is_read = all(row["n"] for rows in factors for row in rows)
        if is_read and "inconclusive" in verdicts and "below" not in verdicts:
            return True
    return False


def _by_factor(
    study: Study, favourable: Favourable, observations: pl.DataFrame, look: Look, family: int
) -> list[list[Row]]:
    """The known groups of each factor in each stratum, with upper ends as strict as a breach needs."""
    factors, strata = factors_of(study), list(selections_of(study, favourable, observations, look))
    found = []
    for selections in strata:
        level = breach_level(family, len(factors), len(strata) - 1, is_stratum=selections.stratum is not None)
        for factor in factors:
            rows = [row for row in factor_rows(selections, factor, favourable, level) if "verdict" in row]
            found += [rows] * (len(rows) > 1)
    return found
