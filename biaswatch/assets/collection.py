"""The prompts, and the answers that models give to them."""

from collections.abc import Iterator, Mapping

import dagster as dg
from pydantic import Field

from biaswatch.assets.checks import check_specs, checked
from biaswatch.assets.describe import data_version, materialized, plain_failures, table_spec
from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC, keys_of, stored_partition
from biaswatch.assets.sources import changes_in_sources
from biaswatch.assets.versions import versions_behind
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.audits import (
    Audit,
    AuditRequest,
    request_for_key,
    resolve_audit,
    unfinished,
)
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.collection.run import Collected, CollectionOptions, collect
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.lake import COMPLETIONS, PLANS, Lake, Table
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.prompts import PROMPTS, store_prompts
from biaswatch.platform.studies import load_catalog

# A plan keeps the prompts that it began with, so no edit of a study can make stored answers stale.
_NEVER_STALE = "as planned"


@dg.multi_asset(specs=[table_spec(PROMPTS, group_name="collection", kinds={"yaml"})])
def prompts(lake: dg.ResourceParam[Lake]) -> Iterator[dg.MaterializeResult[None]]:
    with plain_failures():
        frame = store_prompts(lake)
    yield materialized(PROMPTS, frame, _NEVER_STALE)


class CollectionConfig(dg.Config):
    buy: bool = Field(default=True, description="False analyses what is stored, and asks no model.")
    order: str | None = Field(
        default=None,
        description="Set by `biaswatch audit` and start_audit. Without it, the stored plan holds.",
    )


def completions_asset(pipeline: Pipeline) -> dg.AssetsDefinition:
    @dg.multi_asset(
        specs=[
            table_spec(PLANS, [PROMPTS.name], group_name="collection", kinds={"parquet"}, code_version="1"),
            table_spec(
                COMPLETIONS,
                [PROMPTS.name],
                group_name="collection",
                kinds={"openai", "huggingface"},
                code_version="1",
            ),
        ],
        check_specs=check_specs(pipeline.evidence_suite),
        partitions_def=AUDIT_BY_DEMOGRAPHIC,
        can_subset=True,
    )
    def completions(
        context: dg.AssetExecutionContext,
        config: CollectionConfig,
        lake: dg.ResourceParam[Lake],
        clients: dg.ResourceParam[CollectionOptions],
        gpu: dg.ResourceParam[Gpu],
    ) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
        """Buys only what the audit's plan lacks, so materializing it again is free."""
        with plain_failures():
            seal_abandoned(lake)
            collected = Collected()
            buying = config.buy and dg.AssetKey(COMPLETIONS.name) in context.selected_asset_keys
            if buying and (audit := _audit_to_collect(context, config, lake)):
                collected = collect(lake, audit, _partition_of(audit, context), clients, gpu)
            partition = stored_partition(context, lake)
            if partition is None:
                raise collected.stopped or InputError("This audit holds no answers on this demographic.")
            catalog = load_catalog(lake.home)
            pipeline.evidence_suite.ensure(lake, catalog, partition, run=context.run.run_id)
        bought = {"bought": collected.bought, "stopped": str(collected.stopped or ""), **gpu.take_usage()}
        if collected.stopped:
            context.log.warning("The audit is incomplete. %s", collected.stopped)
        snapshot = lake.snapshot()
        if not pipeline.evidence_suite.blocks(snapshot, partition):
            for observation in changes_in_sources(context.instance, snapshot, catalog, partition):
                context.log_event(observation)
            details: dict[Table, Mapping[str, object]] = {
                PLANS: versions_behind(pipeline, None, snapshot, catalog, [partition]),
                COMPLETIONS: bought,
            }
            for table, metadata in details.items():
                if dg.AssetKey(table.name) in context.selected_asset_keys:
                    frame = snapshot.read(table, [partition])
                    yield materialized(table, frame, data_version(snapshot, table, partition), **metadata)
        yield from checked(context, pipeline.evidence_suite, snapshot, partition)

    return completions


def _audit_to_collect(
    context: dg.AssetExecutionContext, config: CollectionConfig, lake: Lake
) -> Audit | None:
    if config.order:
        return resolve_audit(lake.home, AuditRequest.model_validate_json(config.order))
    if partition := stored_partition(context, lake):
        return unfinished(lake.home, partition)
    return resolve_audit(lake.home, request_for_key(lake.home, *keys_of(context)))


def _partition_of(audit: Audit, context: dg.AssetExecutionContext) -> Partition:
    for partition in audit.partitions:
        if (partition.audit, partition.demographic) == keys_of(context):
            return partition
    raise InputError(f"The order is not for the partition {context.partition_key}.")
