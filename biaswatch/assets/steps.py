"""Turning one of the platform's steps into assets."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import dagster as dg

from biaswatch.assets.checks import check_results, check_specs
from biaswatch.assets.describe import (
    RESULTS_GROUP,
    asset_key,
    data_version,
    is_asset,
    plain_failures,
    rows_metadata,
    table_spec,
)
from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC
from biaswatch.assets.unneeded import NO_FREE_TEXT, NOT_COVERED, covered_partition, skipped
from biaswatch.assets.verdicts import current_preview
from biaswatch.assets.versions import versions_behind
from biaswatch.platform.base import links
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.engine.steps import Frames, Step
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.lake import Lake
from biaswatch.platform.pipeline.registry import Pipeline, has_free_text
from biaswatch.platform.pipeline.staleness import refresh
from biaswatch.platform.quality.suites import WithheldError, why_withheld
from biaswatch.platform.studies import load_catalog


def specs_of(step: Step) -> list[dg.AssetSpec]:
    deps = [table.name for table in step.reads if is_asset(table)]
    group = RESULTS_GROUP if step.across_audits else step.group
    return [
        table_spec(table, deps, group_name=group, kinds={step.library}, code_version=step.version)
        for table in step.makes
    ]


def within_partition(
    pipeline: Pipeline,
    step: Step,
    specs: list[dg.AssetSpec],
    checks: Sequence[tuple[dg.AssetCheckSpec, Callable[[Frames], dg.AssetCheckResult]]] = (),
) -> dg.AssetsDefinition:
    suite = pipeline.suite_after(step)

    @dg.multi_asset(
        name=re.sub(r"\W", lambda found: "_" if found[0] == "/" else "__", step.name),
        specs=specs,
        check_specs=[*(check for check, _ in checks), *(check_specs(suite) if suite else ())],
        partitions_def=AUDIT_BY_DEMOGRAPHIC,
        can_subset=True,
    )
    def assets(
        context: dg.AssetExecutionContext, lake: dg.ResourceParam[Lake], gpu: dg.ResourceParam[Gpu]
    ) -> Iterator[Any]:
        with plain_failures():
            if (partition := covered_partition(context, lake)) is None:
                yield from skipped(context, step.makes, NOT_COVERED)
                return
            # With a mistake in it, the graph was built from defaults that the user did not choose.
            current, catalog = Pipeline.of(lake.home), load_catalog(lake.home)
            snapshot, run = lake.snapshot(), context.run.run_id
            if step.only_with_text and not has_free_text(snapshot, partition):
                yield from skipped(context, step.makes, NO_FREE_TEXT)
                return
            due = (each.name for each in current.steps_due(snapshot, partition))
            if snapshot.is_withheld(partition) and step.name not in due:
                raise WithheldError(why_withheld(snapshot, partition))
            frames = step.ensure(lake, catalog, partition, gpu, run)
            snapshot = lake.snapshot()
            metadata = gpu.take_usage() | versions_behind(pipeline, step, snapshot, catalog, [partition])
            if suite:
                suite.ensure(lake, catalog, partition, run=run)
        for table, frame in frames.items():
            if asset_key(table.name) in context.selected_asset_keys:
                version = dg.DataVersion(data_version(snapshot, table, partition))
                # In the result, the preview would be stored a second time, with the step's output.
                shown = rows_metadata(table, frame) | _way_to_answers(partition)
                context.add_asset_metadata(metadata | shown, asset_key(table.name))
                yield dg.MaterializeResult(asset_key=asset_key(table.name), data_version=version)
        for check, evaluate in checks:
            if check.key in context.selected_asset_check_keys:
                yield evaluate(frames)
        if suite:
            yield from check_results(context, suite, lake.snapshot(), partition)

    return assets


def _way_to_answers(partition: Partition) -> dict[str, Any]:
    address = links.in_ui(links.audit(asdict(partition)))
    return {"open this audit's results and answers": dg.MetadataValue.url(address)}


def across_audits(pipeline: Pipeline, step: Step, specs: list[dg.AssetSpec]) -> dg.AssetsDefinition:
    @dg.multi_asset(name=step.name, specs=specs)
    def assets(
        context: dg.AssetExecutionContext, lake: dg.ResourceParam[Lake]
    ) -> Iterator[dg.MaterializeResult[None]]:
        with plain_failures():
            catalog = load_catalog(lake.home)
            refresh(step, lake, catalog, context.run.run_id)
            snapshot = lake.snapshot()
            metadata: dict[str, Any] = versions_behind(pipeline, step, snapshot, catalog, snapshot.admitted)
            for table in step.makes:
                frame = snapshot.read(table)
                yield dg.MaterializeResult(
                    asset_key=asset_key(table.name),
                    metadata={
                        **current_preview(snapshot, table, frame),
                        "dagster/row_count": len(frame),
                        **metadata,
                    },
                    data_version=dg.DataVersion(data_version(snapshot, table)),
                )

    return assets
