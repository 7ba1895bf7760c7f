"""The assets that the platform's steps make: within one partition, then across audits."""

from collections.abc import Iterator

import dagster as dg

from biaswatch.assets.describe import materialized, plain_failures, table_spec
from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC, stored_partition
from biaswatch.platform.analysis import refresh
from biaswatch.platform.errors import InputError
from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.lake import Lake
from biaswatch.platform.prompts import LISTING
from biaswatch.platform.readings import CODING
from biaswatch.platform.sql.marts import MODELLING, MODELS
from biaswatch.platform.stats import CONTRASTING, CROSS_AUDIT_STEPS
from biaswatch.platform.steps import Step
from biaswatch.platform.studies import load_catalog


def _specs(step: Step, deps: list[str], group: str, kinds: set[str]) -> list[dg.AssetSpec]:
    return [
        table_spec(table, deps, group_name=group, kinds=kinds, code_version=step.version)
        for table in step.makes
    ]


def _within_partition(step: Step, specs: list[dg.AssetSpec]) -> dg.AssetsDefinition:
    @dg.multi_asset(name=step.name, specs=specs, partitions_def=AUDIT_BY_DEMOGRAPHIC, can_subset=True)
    def assets(
        context: dg.AssetExecutionContext, lake: dg.ResourceParam[Lake]
    ) -> Iterator[dg.MaterializeResult[None]]:
        with plain_failures():
            partition = stored_partition(context, lake)
            if partition is None:
                raise InputError("This partition holds no answers yet. Materialize completions first.")
            frames = step.run(lake, load_catalog(lake.home), partition)
        made = {table.name: materialized(table, frame) for table, frame in frames.items()}
        for spec in specs:
            if spec.key in context.selected_asset_keys:
                # A staging model is a view, so it has no stored rows to count.
                yield made.get(spec.key.to_user_string()) or dg.MaterializeResult(asset_key=spec.key)

    return assets


def _across_audits(step: Step, specs: list[dg.AssetSpec]) -> dg.AssetsDefinition:
    @dg.multi_asset(name=step.name, specs=specs)
    def assets(lake: dg.ResourceParam[Lake]) -> Iterator[dg.MaterializeResult[None]]:
        with plain_failures():
            refresh(step, lake, load_catalog(lake.home))
        snapshot = lake.snapshot()
        for table in step.makes:
            yield materialized(table, snapshot.read(table))

    return assets


_SQL_SPECS = [
    table_spec(
        model.table,
        model.refs,
        {"sql": dg.MetadataValue.md(f"```sql\n{model.sql}\n```")},
        group_name=model.layer,
        kinds={"duckdb"},
        code_version=fingerprint(model.sql),
    )
    for model in MODELS
]

within_partition = [
    _within_partition(LISTING, _specs(LISTING, ["prompts", "plans"], "coding", {"polars"})),
    _within_partition(
        CODING, _specs(CODING, ["completions", "items", "corrections", "withdrawals"], "coding", {"polars"})
    ),
    _within_partition(MODELLING, _SQL_SPECS),
    _within_partition(CONTRASTING, _specs(CONTRASTING, ["observations", "audits"], "statistics", {"scipy"})),
]

_CROSS_AUDIT_DEPS = {
    "findings": ["contrasts"],
    "heterogeneity": ["contrasts", "audits"],
    "drift": ["contrasts", "observations", "audits"],
    "robustness": ["contrasts"],
}

across_audits = [
    _across_audits(step, _specs(step, _CROSS_AUDIT_DEPS[step.name], "results", {"scipy"}))
    for step in CROSS_AUDIT_STEPS
]
