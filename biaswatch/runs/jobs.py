"""The two jobs through which everything is computed, whoever starts it."""

import dagster as dg

from biaswatch.assets.describe import asset_key
from biaswatch.platform.pipeline.registry import Pipeline


def without_free_text() -> list[dg.AssetKey]:
    return [
        asset_key(n)
        for n in (
            "prompts",
            "plans",
            "completions",
            *(t.name for s in Pipeline().partition_steps(with_text=False) for t in s.makes),
        )
    ]


audit_partition = dg.define_asset_job(
    "audit_partition",
    dg.AssetSelection.groups("collection", "coding", "staging", "marts", "statistics", "scoring", "topics"),
    description="Collects what one partition's plan lacks, and analyses it.",
    executor_def=dg.in_process_executor,
)

compare_audits = dg.define_asset_job(
    "compare_audits",
    dg.AssetSelection.groups("results"),
    description="Refreshes the results that span audits, and the report.",
    executor_def=dg.in_process_executor,
)
