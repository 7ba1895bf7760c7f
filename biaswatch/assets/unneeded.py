"""Assets that have nothing to make in a partition.

Dagster's partitions are every audit crossed with every demographic, and every asset has them all. Those
with nothing to make are recorded as empty, so that "Missing" in the UI means work that is still to do.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import dagster as dg

from biaswatch.assets.describe import asset_key, is_asset
from biaswatch.assets.partitions import AUDIT, DEMOGRAPHIC, keys_of, stored_partition
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.audits import request_for_key
from biaswatch.platform.lake import COMPLETIONS, JUDGEMENTS, PLANS, Lake, Snapshot, Table
from biaswatch.platform.pipeline.registry import Pipeline, has_free_text

NOT_COVERED = "The audit does not cover this demographic. The job start_audit can add it."
NO_FREE_TEXT = "The audit has no free text on this demographic."
NOT_JUDGED = "No answer here has been put to a judge model."
# What Dagster takes an asset's version to be before it is first made, so nothing below turns stale.
_AS_NEVER_MADE = "INITIAL"


def covered_partition(context: dg.AssetExecutionContext, lake: Lake) -> Partition | None:
    """None if the run's audit does not cover its demographic."""
    partition = stored_partition(context, lake)
    if partition is None and request_for_key(lake.home, *keys_of(context)):
        raise InputError("This partition holds no answers yet. Materialize completions first.")
    return partition


def skipped(
    context: dg.AssetExecutionContext, tables: Iterable[Table], why: str
) -> Iterator[dg.MaterializeResult[None]]:
    """It reports no check, since nothing was checked."""
    for key in (asset_key(table.name) for table in tables):
        if key in context.selected_asset_keys:
            yield dg.MaterializeResult(
                asset_key=key, metadata=_metadata(why), data_version=dg.DataVersion(_AS_NEVER_MADE)
            )


def unrecorded(
    instance: dg.DagsterInstance, pipeline: Pipeline, snapshot: Snapshot
) -> Iterator[dg.AssetMaterialization]:
    """What `skipped` would record, where no run has. The newest audits come first."""
    stored = {(each.audit, each.demographic): each for each in snapshot.partitions}
    audits = {audit for audit, _ in stored} & set(instance.get_dynamic_partitions(AUDIT))
    demographics = instance.get_dynamic_partitions(DEMOGRAPHIC)
    needs_text = {PLANS.name: False, COMPLETIONS.name: False} | {
        table.name: step.only_with_text
        for step in pipeline.partition_steps(with_text=True)
        for table in step.makes
        if is_asset(table)
    }
    recorded = {name: instance.get_materialized_partitions(asset_key(name)) for name in needs_text}
    judged = instance.get_materialized_partitions(asset_key(JUDGEMENTS.name))
    for audit in sorted(audits, key=lambda audit: audit.rpartition("@")[::-1], reverse=True):
        for demographic in demographics:
            partition = stored.get((audit, demographic))
            key = dg.MultiPartitionKey({AUDIT: audit, DEMOGRAPHIC: demographic})
            if key not in judged and not (partition and snapshot.files(JUDGEMENTS.name, [partition])):
                yield _as_empty(JUDGEMENTS.name, key, NOT_JUDGED if partition else NOT_COVERED)
            if partition and has_free_text(snapshot, partition):
                continue
            for name, only_with_text in needs_text.items():
                if (only_with_text or partition is None) and key not in recorded[name]:
                    yield _as_empty(name, key, NO_FREE_TEXT if partition else NOT_COVERED)


def _as_empty(table: str, key: dg.MultiPartitionKey, why: str) -> dg.AssetMaterialization:
    tags = {"dagster/data_version": _AS_NEVER_MADE}
    return dg.AssetMaterialization(asset_key(table), partition=key, metadata=_metadata(why), tags=tags)


def _metadata(why: str) -> dict[str, Any]:
    return {"skipped": why, "dagster/row_count": 0}
