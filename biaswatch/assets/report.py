"""The report."""

import dagster as dg

from biaswatch.assets.describe import RESULTS_GROUP, plain_failures
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.report import write_report


def report_asset(pipeline: Pipeline) -> dg.AssetsDefinition:
    @dg.asset(
        deps=[
            "contrasts",
            "outcomes",
            "audits",
            "topics",
            POLICY.name,
            *(table.name for step in pipeline.cross_audit_steps for table in step.makes),
        ],
        group_name=RESULTS_GROUP,
        kinds={"html"},
    )
    def report(lake: dg.ResourceParam[Lake]) -> dg.MaterializeResult[None]:
        """One HTML file with the findings of every audit. It opens offline, and dated copies are kept."""
        with plain_failures():
            return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(write_report(lake))})

    return report
