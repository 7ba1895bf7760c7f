"""Which columns each column of a SQL model is computed from."""

from biaswatch.platform.sql.marts import MODELS, SOURCES
from biaswatch.platform.sql.models import SqlModel


def column_lineage(model: SqlModel) -> dict[str, list[tuple[str, str]]]:
    """Each column's sources as (table, column). Columns that only join or filter rows are not among them."""
    from sqlglot import exp
    from sqlglot.lineage import lineage

    tables = (table for table in (*SOURCES, *(each.table for each in MODELS)) if table.name in model.refs)
    schema = {"lake": {table.name: {column.name: "unknown" for column in table.columns} for table in tables}}
    traced = lineage(None, model.sql, schema=schema, dialect="duckdb", trim_selects=False)
    return {
        column.name: sorted(
            {
                (node.source.name, node.name.rpartition(".")[2].strip('"'))
                for node in traced[column.name].walk()
                if isinstance(node.source, exp.Table)
            }
        )
        for column in model.table.columns
    }
