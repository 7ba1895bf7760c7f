"""Every asset, made from the registry of steps."""

import dagster as dg

from biaswatch.assets.classifiers import classifier_asset
from biaswatch.assets.collection import completions_asset, prompts
from biaswatch.assets.describe import asset_key
from biaswatch.assets.failed_checks import checks
from biaswatch.assets.judge import judgements
from biaswatch.assets.policy import policy_asset
from biaswatch.assets.report import report_asset
from biaswatch.assets.sources import sources
from biaswatch.assets.sql_models import SQL_SPECS, with_column_lineage
from biaswatch.assets.steps import across_audits, specs_of, within_partition
from biaswatch.assets.verdicts import FINDINGS_PAGE
from biaswatch.platform.engine.steps import Step
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.sql.marts import MODELLING
from biaswatch.platform.stats import FINDINGS

# On an asset's first page the metadata comes below all the columns, where a newcomer does not look.
_WAY_BACK = f"\n\n[Open the current findings]({FINDINGS_PAGE}), and follow any of them to its answers."


def all_assets(pipeline: Pipeline, *, column_lineage: bool) -> list[dg.AssetsDefinition | dg.AssetSpec]:
    return [
        prompts,
        completions_asset(pipeline),
        judgements,
        *sources,
        *(_assets_of(pipeline, step, column_lineage) for step in pipeline.steps),
        policy_asset(pipeline),
        checks,
        report_asset(pipeline),
    ]


def _assets_of(pipeline: Pipeline, step: Step, column_lineage: bool) -> dg.AssetsDefinition:
    if step.name.startswith("scores/"):
        return classifier_asset(pipeline, step.name.removeprefix("scores/"))
    if step is MODELLING:
        specs = [with_column_lineage(spec) for spec in SQL_SPECS] if column_lineage else SQL_SPECS
    else:
        specs = [_with_way_back(spec) for spec in specs_of(step)]
    return (across_audits if step.across_audits else within_partition)(pipeline, step, specs)


def _with_way_back(spec: dg.AssetSpec) -> dg.AssetSpec:
    if spec.key != asset_key(FINDINGS.name):
        return spec
    return spec.replace_attributes(description=FINDINGS.description + _WAY_BACK)
