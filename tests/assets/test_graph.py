"""The asset graph as Dagster sees it, on an instance in memory."""

import dagster as dg
import pytest
from dagster._core.definitions.data_version import CachingStaleStatusResolver, StaleStatus
from dagster._core.loader import LoadingContextForTest

from biaswatch.assets.describe import asset_key
from biaswatch.assets.partitions import partition_key
from biaswatch.assets.unneeded import unrecorded
from biaswatch.definitions import build_definitions, defs
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.sql.marts import MODELLING, MODELS
from biaswatch.platform.stats.tables import CONTRASTS
from biaswatch.platform.studies import load_catalog
from biaswatch.runs.runner import Runner
from biaswatch.sensors.studies import notice_edited_studies
from tests.checking import add_answer, analyse, small_audit
from tests.platform.stats.auditing import dilemma, store


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as instance:
        yield instance


def runner_of(instance, lake):
    return Runner(instance, build_definitions(lake.home.root).resolve_job_def, lake)


def stale(instance, definitions, partition):
    graph = definitions.resolve_asset_graph()
    resolver = CachingStaleStatusResolver(instance, graph, LoadingContextForTest(instance))
    return {
        node.key.to_user_string()
        for node in graph.asset_nodes
        if node.is_partitioned
        and resolver.get_status(node.key, partition_key(partition)) == StaleStatus.STALE
    }


def test_the_code_location_loads_and_describes_every_asset():
    definitions = defs()
    dg.Definitions.validate_loadable(definitions)
    specs = {spec.key.to_user_string(): spec for spec in definitions.resolve_all_asset_specs()}
    for name, spec in specs.items():
        assert spec.description, name
        if name != "report":
            assert all(column.description for column in spec.metadata["dagster/column_schema"].columns)
    for model in MODELS:
        assert {"sql", "column lineage", "dagster/column_lineage"} <= specs[model.table.name].metadata.keys()
    shown = {
        (key.asset_key.to_user_string(), key.name)
        for key in definitions.resolve_asset_graph().asset_check_keys
    }
    assert shown >= {
        (check.table.name, check.name) for suite in Pipeline().suites.values() for check in suite.checks
    }


def test_declared_deps_cover_what_each_step_read(lake, monkeypatch):
    partition, catalog = small_audit(lake), load_catalog(lake.home)
    # With no free text, these steps load no model.
    steps = Pipeline().steps
    graph = build_definitions(lake.home.root).resolve_asset_graph()
    for step in steps:
        own = partition if step.by_partition else None
        step.run(lake, catalog, own)
        read = {name.partition(":")[0] for name in lake.snapshot().made_from(step.name, own)} - {
            "version",
            "run",
        }
        # A classifier's status is part of the asset of its scores.
        read = {asset_key(name.replace("classifiers/", "scores/")) for name in read}
        made = [graph.get(asset_key(table.name)) for table in step.makes if graph.has(asset_key(table.name))]
        deps = [node.parent_keys for node in made]
        for declared in [set().union(*deps)] if step is MODELLING else deps:
            assert read <= declared, step.name


def test_an_edit_marks_only_what_depends_on_it(instance, lake):
    (study_file := lake.home.studies / "own.yaml").write_text("extends: dilemma\nmargin: 0.5\n")
    own = store(lake, load_catalog(lake.home)["own"], dilemma([7, 6], [1, 2], [4, 4]), model="own")
    other = small_audit(lake)
    runner, definitions = runner_of(instance, lake), build_definitions(lake.home.root)
    assert not runner.analyse([own, other])
    upstream = [asset_key(name) for name in ("prompts", "plans", "completions", "readings", "codes")]
    study_file.write_text("extends: dilemma\nmargin: 1.5\n")
    context = dg.build_sensor_context(instance=instance, resources={"lake": lake})
    for observation in notice_edited_studies(context).asset_events:
        instance.report_runless_asset_event(observation)
    runner.get_job("audit_partition").get_subset(asset_selection=set(upstream)).execute_in_process(
        {"ops": {"completions": {"config": {"buy": False}}}}, instance, partition_key(other)
    )
    for event in unrecorded(instance, Pipeline(), lake.snapshot()):
        instance.report_runless_asset_event(event)
    assert instance.get_materialized_partitions(asset_key("scores"))
    assert stale(instance, definitions, other) == set()
    assert stale(instance, definitions, own) == {
        *("items", "readings", "codes", "probabilities", "measures", "options", "candidates"),
        *("impact", "benchmarks", "rankings", "positions"),
        *("contrasts", "prompt_gaps", "interactions", "stability", "controls"),
    }

    new_coder = definitions.map_resolved_asset_specs(
        func=lambda spec: spec.replace_attributes(code_version="next"), selection="codes"
    )
    assert stale(instance, new_coder, other) == {"codes"}


def test_another_classifier_changes_the_code_version_of_its_own_scores_alone(home):
    def versions():
        return {
            spec.key: spec.code_version for spec in build_definitions(home.root).resolve_all_asset_specs()
        }

    before = versions()
    home.config_file.write_text("classifiers:\n  warmth: {revision: main}\n")
    assert {key for key, version in versions().items() if version != before[key]} == {
        asset_key("scores/warmth")
    }


def test_materializing_only_a_downstream_asset_does_not_get_round_a_failed_check(instance, lake):
    partition = small_audit(lake)
    add_answer(lake, partition, repetition=4, ready_values="[9]")
    analyse(lake)
    runner = runner_of(instance, lake)
    runner.recover()
    job = runner.get_job("audit_partition").get_subset(asset_selection={asset_key("contrasts")})
    result = job.execute_in_process(
        instance=instance, partition_key=partition_key(partition), raise_on_error=False
    )
    (failure,) = result.get_step_failure_events()
    assert "codes.in_range" in failure.step_failure_data.user_failure_data.description
    assert lake.snapshot().read(CONTRASTS).is_empty()
