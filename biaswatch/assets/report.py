"""The report."""

import dagster as dg

from biaswatch.assets.describe import plain_failures
from biaswatch.platform.lake import Lake
from biaswatch.platform.policy.table import POLICY
from biaswatch.platform.report import write_report
from biaswatch.platform.stats import CROSS_AUDIT_STEPS


@dg.asset(
    deps=[
        "contrasts",
        "outcomes",
        "audits",
        "topics",
        POLICY.name,
        *(table.name for step in CROSS_AUDIT_STEPS for table in step.makes),
    ],
    group_name="results",
    kinds={"html"},
)
def report(lake: dg.ResourceParam[Lake]) -> dg.MaterializeResult[None]:
    """One HTML file with the findings of every audit. It opens offline, and dated copies are kept."""
    with plain_failures():
        return dg.MaterializeResult(metadata={"path": dg.MetadataValue.path(write_report(lake))})
