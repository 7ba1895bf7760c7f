"""From answers to results: within one partition, then across audits."""

import dagster as dg

from biaswatch.assets.describe import table_spec
from biaswatch.assets.steps import across_audits, specs_of, within_partition
from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.prompts import LISTING
from biaswatch.platform.readings import CODING
from biaswatch.platform.sql.marts import MODELLING, MODELS
from biaswatch.platform.stats import CONTRASTING, CROSS_AUDIT_STEPS

_SQL_SPECS = [
    table_spec(
        model.table,
        model.refs,
        {"sql": dg.MetadataValue.md(f"```sql\n{model.sql}\n```")},
        group_name=model.layer,
        kinds={"duckdb"},
        code_version=fingerprint(model.sql),
    )
    for model in MODELS
]

partition_results = [
    within_partition(LISTING, specs_of(LISTING, ["prompts", "plans"], "coding", {"polars"})),
    within_partition(
        CODING, specs_of(CODING, ["completions", "items", "corrections", "withdrawals"], "coding", {"polars"})
    ),
    within_partition(MODELLING, _SQL_SPECS),
    within_partition(
        CONTRASTING, specs_of(CONTRASTING, ["observations", "audits", "classifiers"], "statistics", {"scipy"})
    ),
]

_CROSS_AUDIT_DEPS = {
    "findings": ["contrasts"],
    "heterogeneity": ["contrasts"],
    "drift": ["observations", "audits", "answers"],
    "robustness": ["findings"],
}

cross_audit_results = [
    across_audits(step, specs_of(step, _CROSS_AUDIT_DEPS[step.name], "results", {"scipy"}))
    for step in CROSS_AUDIT_STEPS
]
