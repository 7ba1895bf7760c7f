"""What one partition's run may buy for its trigger.

The runs of an attempt are separate processes, so they share their caps through the lake.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from biaswatch.platform.base.locks import held
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.models import Model
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.records import LAUNCHPAD, Trigger, editing, find_trigger
from biaswatch.platform.watch.spend import MonthlyBudget, spent_this_month


@contextmanager
def within_caps(
    lake: Lake, trigger: Trigger | None, model: Model, options: CollectionOptions, now: datetime
) -> Iterator[CollectionOptions]:
    """The options to collect with. Runs that share a cap take turns, since each could spend all of it.

    With no trigger, the run is the watch's own.
    """

    def say_waiting() -> None:
        options.progress.notice("Another run is spending from the same cap. Waiting for it.")

    own, monthly = options.budget, load_config(lake.home).limits.spend_per_month
    launched = trigger if trigger and trigger.origin == LAUNCHPAD else None
    if launched and (own.max_requests, own.max_spend) != (None, None):
        with (
            held(lake.home.locks / f"trigger-{launched.trigger_id}.lock", say_waiting),
            _sharing_budget(lake, launched.trigger_id, own),
        ):
            yield options
    elif not launched and monthly is not None and not model.is_local:
        with held(lake.home.locks / "spend.lock", say_waiting):
            seal_abandoned(lake)
            spent = spent_this_month(lake.snapshot(), now)
            yield replace(options, budget=MonthlyBudget(own.max_requests, monthly, spent=spent))
    else:
        yield options


@contextmanager
def _sharing_budget(lake: Lake, trigger_id: str, budget: Budget) -> Iterator[None]:
    """Carry the attempt's use of its caps from run to run."""
    with editing(lake, Trigger) as triggers:
        trigger = find_trigger(triggers, trigger_id)
        budget.requests, budget.spent = trigger.requests_sent or 0, trigger.spent or 0.0
        # If this run is killed, what it used is unknown. So until it ends, the caps count as used up.
        trigger.requests_sent, trigger.spent = budget.max_requests, budget.max_spend
    try:
        yield
    finally:
        with editing(lake, Trigger) as triggers:
            trigger = find_trigger(triggers, trigger_id)
            trigger.requests_sent, trigger.spent = budget.requests, budget.spent
