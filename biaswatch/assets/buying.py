"""The part of a partition's run that asks the model: what it buys, for whom, and when it stops."""

import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import UTC, datetime

import dagster as dg
from pydantic import Field

from biaswatch.assets.partitions import add_partitions, keys_of, stored_partition
from biaswatch.assets.run_tags import ATTEMPT_TAG, attempt_name
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.audits import (
    Audit,
    AuditRequest,
    audit_to_finish,
    request_for_key,
    resolve_audit,
)
from biaswatch.platform.collection.rounds import Decider
from biaswatch.platform.collection.run import CancelledError, CollectionOptions, collect
from biaswatch.platform.config.models import Model
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.plans import Plan
from biaswatch.platform.watch.caps import within_caps
from biaswatch.platform.watch.joining import RunNotNeededError, carry_on, join_attempt
from biaswatch.platform.watch.records import Trigger
from biaswatch.platform.watch.spend import MonthlyBudget, MonthlyCapError

CANCELLED_STATUSES = [dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED]
_SECONDS_BETWEEN_LOOKS = 1.0


class CollectionConfig(dg.Config):
    buy: bool = Field(default=True, description="False analyses what is stored, and asks no model.")
    order: str | None = Field(
        default=None,
        description="What commands and sensors ask for, as JSON. Without it, the stored plan holds.",
    )
    trigger_id: str | None = Field(default=None, description="The row of triggers that the run is for.")
    attempt: int = Field(default=0, description="Which of that trigger's attempts requested the run.")


def audit_to_collect(
    lake: Lake, order: str | None, stored: Partition | None, keys: tuple[str, str], given: Model | None = None
) -> Audit | None:
    """What a run's config asks for; else the rest of the stored plan; else what a new key stands for."""
    if order:
        return resolve_audit(lake.home, AuditRequest.model_validate_json(order), given)
    if stored:
        return audit_to_finish(lake.home, stored)
    request = request_for_key(lake.home, *keys)
    return resolve_audit(lake.home, request) if request else None


def buy(
    context: dg.AssetExecutionContext,
    config: CollectionConfig,
    lake: Lake,
    options: CollectionOptions,
    gpu: Gpu,
) -> int:
    """Gives the number of answers bought. It raises if the partition's plan is left unfinished."""
    trigger = _trigger_of(context, config, lake)
    audit = audit_to_collect(
        lake, config.order, stored_partition(context, lake), keys_of(context), options.given
    )
    if audit is None:
        return 0
    options = replace(options, is_cancelled=watching_for_cancellation(context))
    now = datetime.now(UTC)
    with within_caps(lake, trigger, audit.model, options, now) if trigger else nullcontext(options) as capped:
        collected = collect(lake, audit, _own_partition(audit, context), capped, gpu, _deciders(lake, audit))
    if collected.stopped is None:
        return collected.bought
    if isinstance(collected.stopped, CancelledError):
        raise dg.DagsterExecutionInterruptedError(str(collected.stopped))
    if isinstance(capped.budget, MonthlyBudget) and capped.budget.reached:
        raise MonthlyCapError(str(collected.stopped))
    # An `InputError` would promise that nothing was stored.
    raise BiaswatchError(str(collected.stopped)) if stored_partition(context, lake) else collected.stopped


def _deciders(lake: Lake, audit: Audit) -> Callable[[Plan], Decider] | None:
    if not any(plan.looks for plan in audit.plans):
        return None
    # It imports scipy, which the code location does not need in order to load.
    from biaswatch.platform.pipeline.deciding import deciders

    return deciders(lake, audit)


def _trigger_of(context: dg.AssetExecutionContext, config: CollectionConfig, lake: Lake) -> Trigger | None:
    if config.trigger_id is None or config.order is None:
        return None
    run, now = context.run, datetime.now(UTC)
    if run.parent_run_id is None and "dagster/sensor_name" in run.tags:
        attempt = {ATTEMPT_TAG: attempt_name(config.trigger_id, config.attempt)}
        # The sensor cancels the audit's other runs too, but the queue may have started this one first.
        if context.instance.get_runs_count(dg.RunsFilter(statuses=CANCELLED_STATUSES, tags=attempt)):
            raise RunNotNeededError("Another run of this audit was cancelled.")
        return join_attempt(lake, config.trigger_id, config.attempt, now)
    trigger = carry_on(lake, config.trigger_id, AuditRequest.model_validate_json(config.order), now)
    add_partitions(context.instance, trigger.partitions)
    context.instance.add_run_tags(
        run.run_id, {ATTEMPT_TAG: attempt_name(trigger.trigger_id, trigger.attempts)}
    )
    return trigger


def watching_for_cancellation(context: dg.AssetExecutionContext) -> Callable[[], bool]:
    """Dagster signals only the processes that it launched, and none when a run is terminated by force."""
    instance, run_id = context.instance, context.run.run_id
    look_at, cancelled = 0.0, False

    def is_cancelled() -> bool:
        nonlocal look_at, cancelled
        if not cancelled and time.monotonic() >= look_at:
            look_at = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            # A fault of the run history is no reason to stop storing answers.
            with suppress(Exception):
                run = instance.get_run_by_id(run_id)
                cancelled = run is not None and run.status in CANCELLED_STATUSES
        return cancelled

    return is_cancelled


def _own_partition(audit: Audit, context: dg.AssetExecutionContext) -> Partition:
    for partition in audit.partitions:
        if (partition.audit, partition.demographic) == keys_of(context):
            return partition
    raise InputError(f"The run's `order` is not for the partition {context.partition_key}.")
