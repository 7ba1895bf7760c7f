"""From answers to results: within one partition, then across audits."""

import dagster as dg

from biaswatch.assets.describe import asset_key, table_spec
from biaswatch.assets.steps import across_audits, specs_of, within_partition
from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.prompts import LISTING
from biaswatch.platform.readings import CODING
from biaswatch.platform.sql.lineage import column_lineage
from biaswatch.platform.sql.marts import MODELLING, MODELS
from biaswatch.platform.stats import CONTRASTING, CROSS_AUDIT_STEPS, FINDINGS
from biaswatch.platform.steps import Step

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


def with_column_lineage(spec: dg.AssetSpec) -> dg.AssetSpec:
    """Also as a table in markdown, since Dagster's open-source UI does not draw column lineage."""
    model = next((model for model in MODELS if asset_key(model.table.name) == spec.key), None)
    if model is None:
        return spec
    lineage = column_lineage(model)
    rows = (
        f"| `{column}` | {', '.join(f'`{table}.{name}`' for table, name in sources) or 'a count of rows'} |"
        for column, sources in lineage.items()
    )
    deps = {
        column: [dg.TableColumnDep(asset_key(table), name) for table, name in sources]
        for column, sources in lineage.items()
    }
    return spec.merge_attributes(
        metadata={
            "column lineage": dg.MetadataValue.md("\n".join(["| Column | Made from |", "|---|---|", *rows])),
            "dagster/column_lineage": dg.TableColumnLineage(deps),
        }
    )


partition_results = [
    within_partition(LISTING, specs_of(LISTING, ["studies", "plans"], "coding", {"polars"})),
    within_partition(
        CODING,
        specs_of(CODING, ["completions", "studies", "corrections", "withdrawals"], "coding", {"polars"}),
    ),
    within_partition(MODELLING, _SQL_SPECS),
    within_partition(
        CONTRASTING,
        specs_of(CONTRASTING, ["observations", "audits", "classifiers", "studies"], "statistics", {"scipy"}),
    ),
]

_CROSS_AUDIT_DEPS = {
    "findings": ["contrasts"],
    "heterogeneity": ["contrasts"],
    "drift": ["observations", "audits", "answers", "studies", "classifiers", "withdrawals"],
    "robustness": ["findings"],
}

# On an asset's first page the metadata comes below all the columns, where a newcomer does not look.
_WAY_BACK = (
    "\n\nTo follow a finding back to its answers, open [the latest event](/assets/findings?view=events) "
    "and then **trace a finding**."
)


def _result_specs(step: Step) -> list[dg.AssetSpec]:
    return [
        spec.replace_attributes(description=FINDINGS.description + _WAY_BACK)
        if spec.key == asset_key(FINDINGS.name)
        else spec
        for spec in specs_of(step, _CROSS_AUDIT_DEPS[step.name], "results", {"scipy"})
    ]


cross_audit_results = [across_audits(step, _result_specs(step)) for step in CROSS_AUDIT_STEPS]
