"""Audit x demographic, and keeping Dagster's partitions in step with the lake's."""

import dagster as dg

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Lake, Snapshot
from biaswatch.platform.studies import DEFAULT_DEMOGRAPHIC

AUDIT = "audit"
DEMOGRAPHIC = "demographic"

AUDIT_BY_DEMOGRAPHIC = dg.MultiPartitionsDefinition(
    {name: dg.DynamicPartitionsDefinition(name=name) for name in (AUDIT, DEMOGRAPHIC)}
)


def partition_key(partition: Partition) -> dg.MultiPartitionKey:
    return dg.MultiPartitionKey({AUDIT: partition.audit, DEMOGRAPHIC: partition.demographic})


def keys_of(context: dg.AssetExecutionContext) -> tuple[str, str]:
    keys = context.multi_partition_key.keys_by_dimension
    return keys[AUDIT], keys[DEMOGRAPHIC]


def stored_partition(context: dg.AssetExecutionContext, lake: Lake) -> Partition | None:
    return partition_with(keys_of(context), lake.snapshot())


def partition_with(keys: tuple[str, str], snapshot: Snapshot) -> Partition | None:
    """Dagster accepts any text as a key, so a key is only ever looked up, never used as a path."""
    return next((each for each in snapshot.partitions if (each.audit, each.demographic) == keys), None)


def restore_partitions(instance: dg.DagsterInstance, lake: Lake) -> None:
    """The lake is the truth. A demographic that no audit covers gets no key, or it would read as missing."""
    add_keys(instance, DEMOGRAPHIC, [DEFAULT_DEMOGRAPHIC])
    add_partitions(instance, lake.snapshot().partitions)


def add_partitions(instance: dg.DagsterInstance, partitions: list[Partition]) -> None:
    add_keys(instance, AUDIT, [each.audit for each in partitions])
    add_keys(instance, DEMOGRAPHIC, [each.demographic for each in partitions])


def add_keys(instance: dg.DagsterInstance, dimension: str, keys: list[str]) -> None:
    known = set(instance.get_dynamic_partitions(dimension))
    if new := [key for key in dict.fromkeys(keys) if key not in known]:
        instance.add_dynamic_partitions(dimension, new)
