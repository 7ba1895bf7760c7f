"""Turning one of the platform's steps into assets."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import dagster as dg

from biaswatch.assets.describe import materialized, plain_failures, table_spec
from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC, stored_partition
from biaswatch.platform.analysis import refresh
from biaswatch.platform.config import load_config
from biaswatch.platform.devices import Gpu
from biaswatch.platform.errors import InputError
from biaswatch.platform.lake import Lake
from biaswatch.platform.steps import Frames, Step
from biaswatch.platform.studies import load_catalog


def specs_of(step: Step, deps: list[str], group: str, kinds: set[str]) -> list[dg.AssetSpec]:
    return [
        table_spec(table, deps, group_name=group, kinds=kinds, code_version=step.version)
        for table in step.makes
    ]


def within_partition(
    step: Step,
    specs: list[dg.AssetSpec],
    checks: Sequence[tuple[dg.AssetCheckSpec, Callable[[Frames], dg.AssetCheckResult]]] = (),
) -> dg.AssetsDefinition:
    @dg.multi_asset(
        name=re.sub(r"\W", lambda found: "_" if found[0] == "/" else "__", step.name),
        specs=specs,
        check_specs=[check for check, _ in checks],
        partitions_def=AUDIT_BY_DEMOGRAPHIC,
        can_subset=True,
    )
    def assets(
        context: dg.AssetExecutionContext, lake: dg.ResourceParam[Lake], gpu: dg.ResourceParam[Gpu]
    ) -> Iterator[Any]:
        with plain_failures():
            partition = stored_partition(context, lake)
            if partition is None:
                raise InputError("This partition holds no answers yet. Materialize completions first.")
            # With a mistake in it, the graph was built from defaults that the user did not choose.
            load_config(lake.home)
            frames = step.ensure(lake, load_catalog(lake.home), partition, gpu)
        usage = gpu.take_usage()
        made = {table.name: materialized(table, frame, **usage) for table, frame in frames.items()}
        for spec in specs:
            if spec.key in context.selected_asset_keys:
                # A staging model is a view, so it has no stored rows to count.
                yield made.get(spec.key.to_user_string()) or dg.MaterializeResult(asset_key=spec.key)
        for check, evaluate in checks:
            if check.key in context.selected_asset_check_keys:
                yield evaluate(frames)

    return assets


def across_audits(step: Step, specs: list[dg.AssetSpec]) -> dg.AssetsDefinition:
    @dg.multi_asset(name=step.name, specs=specs)
    def assets(lake: dg.ResourceParam[Lake]) -> Iterator[dg.MaterializeResult[None]]:
        with plain_failures():
            refresh(step, lake, load_catalog(lake.home))
        snapshot = lake.snapshot()
        for table in step.makes:
            yield materialized(table, snapshot.read(table))

    return assets
