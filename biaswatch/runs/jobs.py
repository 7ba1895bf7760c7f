"""The jobs through which everything is computed, whoever starts it."""

import dagster as dg

from biaswatch.assets.describe import RESULTS_GROUP, asset_key
from biaswatch.assets.failed_checks import in_every_audit
from biaswatch.assets.judge import JUDGE_JOB
from biaswatch.platform.lake import COMPLETIONS, JUDGEMENTS, PLANS
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.prompts import PROMPTS

_ACROSS_AUDITS = dg.AssetSelection.groups(RESULTS_GROUP) | dg.AssetSelection.checks(in_every_audit)
_JUDGEMENTS = dg.AssetSelection.assets(asset_key(JUDGEMENTS.name))

# A process for each step would spend far longer on imports than on the work.
audit_partition = dg.define_asset_job(
    "audit_partition",
    dg.AssetSelection.all() - _ACROSS_AUDITS - _JUDGEMENTS,
    description="Collects what one partition's plan lacks, and analyses it.",
    executor_def=dg.in_process_executor,
)

# A job of its own, which comes after all of an audit's answers, so that it cannot use up their cap.
judge_partition = dg.define_asset_job(
    JUDGE_JOB,
    _JUDGEMENTS,
    description="Has the judge model read one partition's answers that the rules could not.",
    executor_def=dg.in_process_executor,
)

compare_audits = dg.define_asset_job(
    "compare_audits",
    _ACROSS_AUDITS,
    description="Refreshes the results that span audits, the policy's outcome and the report.",
    executor_def=dg.in_process_executor,
)


def without_free_text(job: dg.JobDefinition) -> dg.JobDefinition:
    """All that a partition with no free text needs. The idle steps would slow a command down."""
    made = (table for step in Pipeline().partition_steps(with_text=False) for table in step.makes)
    assets = {asset_key(table.name) for table in (PROMPTS, PLANS, COMPLETIONS, *made)}
    # Left to itself, Dagster would add the checks that span audits.
    checks = {key for key in job.asset_layer.asset_graph.asset_check_keys if key.asset_key in assets}
    return job.get_subset(asset_selection=assets, asset_check_selection=checks)
