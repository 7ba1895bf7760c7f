"""The prompts, and the answers that models give to them."""

from collections.abc import Iterator, Mapping

import dagster as dg

from biaswatch.assets.buying import CollectionConfig, buy
from biaswatch.assets.checks import check_results, check_specs
from biaswatch.assets.describe import data_version, materialized, plain_failures, table_spec
from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC, keys_of, stored_partition
from biaswatch.assets.run_tags import MODEL_TAG, REASON_TAG
from biaswatch.assets.sources import changes_in_sources
from biaswatch.assets.unneeded import NOT_COVERED, covered_partition, skipped
from biaswatch.assets.versions import versions_behind
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.lake import COMPLETIONS, PLANS, Lake, Table
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.prompts import PROMPTS, store_prompts
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch.joining import RunNotNeededError

# A plan keeps the prompts that it began with, so no edit of a study can make stored answers stale.
_NEVER_STALE = "as planned"


@dg.multi_asset(specs=[table_spec(PROMPTS, group_name="collection", kinds={"yaml"})])
def prompts(lake: dg.ResourceParam[Lake]) -> Iterator[dg.MaterializeResult[None]]:
    with plain_failures():
        frame = store_prompts(lake)
    yield materialized(PROMPTS, frame, _NEVER_STALE)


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
            _tag_run(context, lake)
            buying = config.buy and dg.AssetKey(COMPLETIONS.name) in context.selected_asset_keys
            try:
                bought = buy(context, config, lake, clients, gpu) if buying else 0
            except RunNotNeededError as error:
                context.log.warning("Nothing was bought. %s", error)
                return
            if (partition := covered_partition(context, lake)) is None:
                yield from skipped(context, (PLANS, COMPLETIONS), NOT_COVERED)
                return
            catalog = load_catalog(lake.home)
            pipeline.evidence_suite.ensure(lake, catalog, partition, run=context.run.run_id)
        snapshot = lake.snapshot()
        if not pipeline.evidence_suite.blocks(snapshot, partition):
            for observation in changes_in_sources(context.instance, snapshot, catalog, partition):
                context.log_event(observation)
            details: dict[Table, Mapping[str, object]] = {
                PLANS: versions_behind(pipeline, None, snapshot, catalog, [partition]),
                COMPLETIONS: {"bought": bought, **gpu.take_usage()},
            }
            for table, metadata in details.items():
                if dg.AssetKey(table.name) in context.selected_asset_keys:
                    frame = snapshot.read(table, [partition])
                    yield materialized(table, frame, data_version(snapshot, table, partition), **metadata)
        yield from check_results(context, pipeline.evidence_suite, snapshot, partition)

    return completions


def _tag_run(context: dg.AssetExecutionContext, lake: Lake) -> None:
    """Commands and sensors tag their runs. This is for one that someone materialized in the UI."""
    if REASON_TAG not in context.run.tags:
        stored = stored_partition(context, lake)
        model = stored.model if stored else keys_of(context)[0].rpartition("@")[0]
        context.instance.add_run_tags(context.run.run_id, {MODEL_TAG: model, REASON_TAG: "materialized"})
