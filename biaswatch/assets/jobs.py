"""The two jobs through which everything is computed, whoever starts it."""

import dagster as dg

from biaswatch.assets.analysis import across_audits, within_partition
from biaswatch.assets.collection import completions, prompts
from biaswatch.assets.report import report

# A process for each step would spend far longer on imports than on the work.
audit_partition = dg.define_asset_job(
    "audit_partition",
    [prompts, completions, *within_partition],
    description="Collects what one partition's plan lacks, and analyses it.",
    executor_def=dg.in_process_executor,
)

compare_audits = dg.define_asset_job(
    "compare_audits",
    [*across_audits, report],
    description="Refreshes the results that span audits, and the report.",
    executor_def=dg.in_process_executor,
)
