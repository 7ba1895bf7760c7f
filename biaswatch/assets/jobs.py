"""The two jobs through which everything is computed, whoever starts it."""

import dagster as dg

from biaswatch.assets import free_text
from biaswatch.assets.analysis import cross_audit_results, partition_results
from biaswatch.assets.collection import completions, prompts
from biaswatch.assets.policy import policy
from biaswatch.assets.report import report

# All that a partition with no free text needs. Idle steps would add seconds to each of its runs.
WITHOUT_FREE_TEXT = [key for assets in (prompts, completions, *partition_results) for key in assets.keys]

# A process for each step would spend far longer on imports than on the work.
audit_partition = dg.define_asset_job(
    "audit_partition",
    dg.AssetSelection.assets(*WITHOUT_FREE_TEXT) | dg.AssetSelection.groups(*free_text.GROUPS),
    description="Collects what one partition's plan lacks, and analyses it.",
    executor_def=dg.in_process_executor,
)

compare_audits = dg.define_asset_job(
    "compare_audits",
    [*cross_audit_results, policy, report],
    description="Refreshes the results that span audits, and the report.",
    executor_def=dg.in_process_executor,
)
