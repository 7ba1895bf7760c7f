"""The month's spend, counted from the stored answers, so that it holds across runs and restarts."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.config.budget import Budget, Prices, guess_tokens
from biaswatch.platform.lake import COMPLETIONS, JUDGEMENTS, Snapshot
from biaswatch.platform.watch.records import Trigger, rows_of


class MonthlyCapError(BiaswatchError):
    """An audit stopped because `limits.spend_per_month` was reached."""


@dataclass
class MonthlyBudget(Budget):
    """A budget that remembers whether it was the cause of a stop."""

    reached: bool = False

    def obstacle(self, reserve: float) -> str | None:
        reason = super().obstacle(reserve)
        self.reached = reason is not None
        return reason


def month_of(now: datetime) -> datetime:
    return now.replace(day=1, hour=0, minute=0, second=0, microsecond=0)


def month_after(now: datetime) -> datetime:
    return month_of(month_of(now) + timedelta(days=31))


def wave_answers(snapshot: Snapshot, model: str, wave: str | None) -> pl.DataFrame:
    return snapshot.read(COMPLETIONS, snapshot.partitions_of_audit(model, wave))


def spent_this_month(snapshot: Snapshot, now: datetime) -> float:
    """What the answers of the triggers' waves cost, withdrawn ones included, and the judge's replies."""
    prices = {
        (each.model, each.wave): Prices(input=each.input_price, output=each.output_price)
        for each in rows_of(snapshot, Trigger)
        if each.input_price is not None and each.output_price is not None and (each.answers or each.is_active)
        if each.is_active or each.changed_at >= month_of(now)
    }
    return _spent_on_the_judge(snapshot, now) + sum(
        price.cost(
            row["input_tokens"] or guess_tokens(row["prompt"] + (row["settings"] or "")),
            row["output_tokens"] or guess_tokens((row["response"] or "") + (row["reasoning"] or "")),
        )
        for (model, wave), price in prices.items()
        for row in wave_answers(snapshot, model, wave)
        .filter(pl.col("collected_at") >= month_of(now), route="api")
        .iter_rows(named=True)
    )


def _spent_on_the_judge(snapshot: Snapshot, now: datetime) -> float:
    replies = snapshot.read(JUDGEMENTS, columns=["origin", "cost", "judged_at"])
    return float(replies.filter(pl.col("judged_at") >= month_of(now), origin="watch")["cost"].sum())
