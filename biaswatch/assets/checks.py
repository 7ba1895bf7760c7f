"""Showing a suite's stored results as asset checks."""

from collections.abc import Iterator

import dagster as dg

from biaswatch.assets.describe import asset_key, plain_failures
from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.quality.suites import Suite, WithheldError, why_withheld


def check_specs(suite: Suite) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(
            check.name,
            asset=asset_key(check.table.name),
            description=check.description,
            blocking=check.blocking,
            partitions_def=AUDIT_BY_DEMOGRAPHIC,
        )
        for check in suite.checks
    ]


def check_results(
    context: dg.AssetExecutionContext, suite: Suite, snapshot: Snapshot, partition: Partition
) -> Iterator[dg.AssetCheckResult]:
    """The step fails with a blocking check even if the run did not select that check."""
    for row in snapshot.read(suite.table, [partition]).iter_rows(named=True):
        key = dg.AssetCheckKey(asset_key(row["table_name"]), row["name"])
        if key in context.selected_asset_check_keys:
            yield dg.AssetCheckResult(
                asset_key=key.asset_key,
                check_name=key.name,
                passed=row["passed"],
                severity=dg.AssetCheckSeverity.ERROR if row["blocking"] else dg.AssetCheckSeverity.WARN,
                description=row["detail"],
            )
    if suite.blocks(snapshot, partition):
        with plain_failures():
            raise WithheldError(why_withheld(snapshot, partition))
