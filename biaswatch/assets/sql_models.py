"""The SQL models as assets. One step runs them all, and each has its own `ref()` calls as dependencies."""

import dagster as dg

from biaswatch.assets.describe import asset_key, table_spec
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.sql.lineage import column_lineage
from biaswatch.platform.sql.marts import MODELS

SQL_SPECS = [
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
    model = next(model for model in MODELS if asset_key(model.table.name) == spec.key)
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
