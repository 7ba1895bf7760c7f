"""The judge model's replies, which come between the answers and their readings."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import dagster as dg
from pydantic import Field

from biaswatch.assets.buying import watching_for_cancellation
from biaswatch.assets.describe import data_version, materialized, plain_failures, table_spec
from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC
from biaswatch.assets.unneeded import NOT_COVERED, NOT_JUDGED, covered_partition, skipped
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.run import CancelledError, Collected, CollectionOptions
from biaswatch.platform.engine.steps import STUDIES
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.judging.asking import judge_partition
from biaswatch.platform.judging.judge import configured_judge
from biaswatch.platform.lake import COMPLETIONS, JUDGEMENTS, Lake
from biaswatch.platform.watch.caps import within_caps
from biaswatch.platform.watch.records import LAUNCHPAD, Trigger, find_trigger, rows_of
from biaswatch.platform.watch.spend import MonthlyBudget, MonthlyCapError

JUDGE_JOB = "judge_partition"


class JudgeConfig(dg.Config):
    watched: bool = Field(default=False, description="True keeps the judge under `limits.spend_per_month`.")
    trigger_id: str | None = Field(default=None, description="The row of triggers whose caps it shares.")


@dg.multi_asset(
    specs=[
        table_spec(
            JUDGEMENTS,
            [COMPLETIONS.name, STUDIES.name],
            group_name="coding",
            kinds={"openai", "huggingface"},
            code_version="1",
        )
    ],
    partitions_def=AUDIT_BY_DEMOGRAPHIC,
)
def judgements(
    context: dg.AssetExecutionContext,
    config: JudgeConfig,
    lake: dg.ResourceParam[Lake],
    clients: dg.ResourceParam[CollectionOptions],
    gpu: dg.ResourceParam[Gpu],
) -> Iterator[dg.MaterializeResult[None]]:
    """Buys only the replies that are lacking, so materializing it again is free."""
    with plain_failures():
        if (partition := covered_partition(context, lake)) is None:
            yield from skipped(context, [JUDGEMENTS], NOT_COVERED)
            return
        judged = _ask(context, config, lake, partition, clients, gpu) if _may_buy(context) else Collected()
        if isinstance(judged.stopped, CancelledError):
            raise dg.DagsterExecutionInterruptedError(str(judged.stopped))
        if judged.stopped and context.job_name == JUDGE_JOB:
            raise judged.stopped
        snapshot = lake.snapshot()
        frame = snapshot.read(JUDGEMENTS, [partition])
    details = {"bought": judged.bought, **gpu.take_usage()}
    if judged.stopped:
        # This run goes on to analyse the answers, and a failure here would stop that.
        context.log.warning("The judge left answers unread. %s", judged.stopped)
        details["stopped"] = str(judged.stopped)
    if frame.is_empty() and not judged.stopped:
        yield from skipped(context, [JUDGEMENTS], NOT_JUDGED)
    else:
        yield materialized(JUDGEMENTS, frame, data_version(snapshot, JUDGEMENTS, partition), **details)


def _may_buy(context: dg.AssetExecutionContext) -> bool:
    """`buy: false` promises that the run asks no model."""
    ops: Any = context.run.run_config.get("ops") or {}
    collection = ops.get(COMPLETIONS.name) or {}
    return (collection.get("config") or {}).get("buy") is not False


def _ask(
    context: dg.AssetExecutionContext,
    config: JudgeConfig,
    lake: Lake,
    partition: Partition,
    options: CollectionOptions,
    gpu: Gpu,
) -> Collected:
    if (judge := configured_judge(lake.home)) is None:
        return Collected()
    trigger = (
        find_trigger(rows_of(lake.snapshot(), Trigger), config.trigger_id) if config.trigger_id else None
    )
    is_watched = trigger.origin != LAUNCHPAD if trigger else config.watched
    options = replace(options, is_cancelled=watching_for_cancellation(context))
    caps = within_caps(lake, trigger, judge.model, options, datetime.now(UTC))
    with caps if trigger or is_watched else nullcontext(options) as capped:
        judged = judge_partition(lake, judge, partition, capped, gpu, "watch" if is_watched else "request")
    if judged.stopped is None or isinstance(judged.stopped, CancelledError):
        return judged
    is_over_the_month = isinstance(capped.budget, MonthlyBudget) and capped.budget.reached
    # An `InputError` would promise that nothing was stored.
    error = MonthlyCapError if is_over_the_month else BiaswatchError
    return replace(judged, stopped=error(str(judged.stopped)))
