"""What further answers of a model would cost, in a few words."""

import polars as pl

from biaswatch.platform.config.budget import Prices
from biaswatch.platform.config.naming import entries_of
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.report import wording
from biaswatch.platform.report.results import Result, Results


def cost_of(results: Results, result: Result, answers: int) -> str:
    """For so many further answers to a study. They are priced at the length of its stored ones."""
    if result.is_imported:
        return f"{wording.counted(answers, 'answer' if result.study.has_prompts else 'record')} to collect"
    requests = wording.counted(answers, "request")
    if result.plan.source.route == "local":
        return f"{requests} on your own machine, with no fee"
    if result.partition in results.withheld:
        return requests
    if (prices := _prices(results, result.model)) is None:
        return f"{requests} (no price is set)"
    stored = results.scan(COMPLETIONS, [result.partition]).filter(study=result.study.name)
    tokens = stored.select(pl.col("input_tokens", "output_tokens").mean()).collect().row(0)
    if None in tokens:
        return f"{requests} (their length, and so their price, is not known)"
    total = answers * prices.cost(*tokens)
    return f"{requests}, {'under 0.01' if 0 < total < 0.01 else f'about {total:,.2f}'} at your prices"


def _prices(results: Results, model: str) -> Prices | None:
    entries = entries_of(results.config, results.snapshot, model) if results.config else {}
    return next((entry.prices for entry in entries.values()), None)
