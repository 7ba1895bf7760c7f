"""The report."""

import dagster as dg

from biaswatch.assets.describe import RESULTS_GROUP, plain_failures
from biaswatch.platform.base import links
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.report import write_report

_ADDRESS = links.in_ui(links.REPORT)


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
        description=f"[Open the report]({_ADDRESS}). It is one HTML file with the findings of every audit, "
        "which also opens offline. Dated copies are kept.",
    )
    def report(lake: dg.ResourceParam[Lake]) -> dg.MaterializeResult[None]:
        with plain_failures():
            file = write_report(lake)
        # A whole path would be wrong once the home is moved, and a browser could not open it.
        path = str(file.relative_to(lake.home.root))
        return dg.MaterializeResult(
            metadata={"open": dg.MetadataValue.url(_ADDRESS), "file in the home": path}
        )

    return report
