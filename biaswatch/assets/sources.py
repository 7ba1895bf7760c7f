"""What people write and no run makes: studies, corrections and withdrawals.

Each is observed by partition, so that an edit marks only the partitions that it concerns.
"""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from biaswatch.assets.describe import asset_key, data_version, rows_metadata, table_spec
from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC, partition_key
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.engine.steps import STUDIES, Inputs
from biaswatch.platform.lake import CORRECTIONS, WITHDRAWALS, Snapshot, Table
from biaswatch.platform.studies import Catalog

_VERSION_TAG = "dagster/data_version"

sources = [
    table_spec(table, group_name="collection", kinds={kind}, partitions_def=AUDIT_BY_DEMOGRAPHIC)
    for table, kind in ((STUDIES, "yaml"), (CORRECTIONS, "parquet"), (WITHDRAWALS, "parquet"))
]


def changes_in_sources(
    instance: dg.DagsterInstance, snapshot: Snapshot, catalog: Catalog, partition: Partition
) -> Iterator[dg.AssetObservation]:
    """An observation of each source that is not as the instance last saw it."""
    studies = Inputs(snapshot, catalog, partition).studies()
    version = fingerprint([study.version for study in studies])
    if version != _last_seen(instance, STUDIES, partition):
        rows: list[dict[str, object]] = [
            {"study": each.name, "items": len(each.items)}
            | each.model_dump(include={"kind", "margin", "description"})
            for each in studies
        ]
        yield _observation(STUDIES, partition, version, rows_metadata(STUDIES, STUDIES.frame(rows)))
    for table in (CORRECTIONS, WITHDRAWALS):
        version = data_version(snapshot, table, partition)
        if snapshot.files(table.name, [partition]) and version != _last_seen(instance, table, partition):
            yield _observation(
                table, partition, version, rows_metadata(table, snapshot.read(table, [partition]))
            )


def _last_seen(instance: dg.DagsterInstance, table: Table, partition: Partition) -> str | None:
    own = dg.AssetRecordsFilter(asset_key(table.name), asset_partitions=[partition_key(partition)])
    seen = (record.asset_observation for record in instance.fetch_observations(own, limit=1).records)
    return next((observation.tags.get(_VERSION_TAG) for observation in seen if observation), None)


def _observation(
    table: Table, partition: Partition, version: str, metadata: dict[str, Any]
) -> dg.AssetObservation:
    return dg.AssetObservation(
        asset_key(table.name),
        metadata=metadata,
        partition=partition_key(partition),
        tags={_VERSION_TAG: version},
    )
