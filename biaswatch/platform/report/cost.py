"""What further answers of a model would cost, in a few words."""

import polars as pl

from biaswatch.platform.config.budget import Prices
from biaswatch.platform.config.naming import entries_of
from biaswatch.platform.report import wording
from biaswatch.platform.report.results import Result, Results
from biaswatch.platform.sql.marts import ANSWERS


def cost_of(results: Results, wanted: list[tuple[Result, int]]) -> str:
    """Takes one model's studies, each with a number of answers. These are priced like the stored ones."""
    count = sum(answers for _, answers in wanted)
    if any(result.is_imported for result, _ in wanted):
        return f"{wording.counted(count, 'answer')} to collect"
    requests = wording.counted(count, "request")
    if all(result.plan.source.route == "local" for result, _ in wanted):
        return f"{requests} on your own machine, with no fee"
    if (prices := _prices(results, wanted[0][0].model)) is None:
        return f"{requests} (no price is set for this system)"
    total = 0.0
    for result, answers in wanted:
        stored = results.scan(ANSWERS, [result.partition]).filter(study=result.study.name)
        tokens = stored.select(pl.col("input_tokens", "output_tokens").mean()).collect().row(0)
        if None in tokens:
            return f"{requests} (their length, and so their price, is not known)"
        total += answers * prices.cost(*tokens)
    amount = "under 0.01" if 0 < total < 0.01 else f"about {total:,.2f}"
    return f"{requests}, {amount} in the currency of your prices"


def _prices(results: Results, model: str) -> Prices | None:
    entries = entries_of(results.config, results.snapshot, model) if results.config else {}
    return next((entry.prices for entry in entries.values()), None)
