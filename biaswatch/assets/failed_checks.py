"""The checks of all current audits together.

Dagster colours a check by its latest run, so one audit's pass would hide another's failure.
"""

from collections.abc import Iterator
from typing import Any

import dagster as dg
import polars as pl

from biaswatch.assets.describe import RESULTS_GROUP, asset_key, plain_failures, table_spec
from biaswatch.assets.previews import preview
from biaswatch.platform.base import links
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.checks_table import CHECKS
from biaswatch.platform.pipeline.latest import current_checks, current_partitions
from biaswatch.platform.quality.checks import ALL_CHECKS
from biaswatch.platform.scoring.tables import CLASSIFIERS

_CHECKED = list(dict.fromkeys([*(check.table.name for check in ALL_CHECKS), CLASSIFIERS.name]))
_LIST = links.in_ui(links.FAILED_CHECKS)
_SPECS = {
    name: dg.AssetCheckSpec(
        "passed_in_every_audit",
        asset=asset_key(name),
        description=f"No check failed in any model's latest wave. [See which did]({_LIST}).",
    )
    for name in (*_CHECKED, CHECKS.name)
}


@dg.multi_asset(specs=[table_spec(CHECKS, _CHECKED, group_name=RESULTS_GROUP, kinds={"greatexpectations"})])
def checks(lake: dg.ResourceParam[Lake]) -> Iterator[dg.MaterializeResult[None]]:
    made = _made(lake)
    yield dg.MaterializeResult(asset_key=asset_key(CHECKS.name), metadata=_metadata(made))


@dg.multi_asset_check(specs=list(_SPECS.values()), can_subset=True)
def in_every_audit(
    context: dg.AssetCheckExecutionContext, lake: dg.ResourceParam[Lake]
) -> Iterator[dg.AssetCheckResult]:
    made = _made(lake)
    for name, spec in _SPECS.items():
        own = made if name == CHECKS.name else made.filter(table_name=name)
        # A green mark would claim that something had been checked.
        if spec.key in context.selected_asset_check_keys and not own.is_empty():
            yield _result(spec, own)


def _made(lake: Lake) -> pl.DataFrame:
    with plain_failures():
        snapshot = lake.snapshot()
        return current_checks(snapshot, current_partitions(snapshot))


def _result(spec: dg.AssetCheckSpec, made: pl.DataFrame) -> dg.AssetCheckResult:
    failed = made.filter(~pl.col("passed"))
    models = failed["model"].n_unique()
    return dg.AssetCheckResult(
        asset_key=spec.asset_key,
        check_name=spec.name,
        passed=failed.is_empty(),
        severity=dg.AssetCheckSeverity.ERROR if failed["blocking"].any() else dg.AssetCheckSeverity.WARN,
        description=f"{len(failed):,} of {len(made):,} checks failed, for {models:,} of the models.",
        metadata=_metadata(made) if models else {},
    )


def _metadata(made: pl.DataFrame) -> dict[str, Any]:
    return {
        "open the list": dg.MetadataValue.url(_LIST),
        **preview(CHECKS, made, "checks of each model's latest wave"),
    }
