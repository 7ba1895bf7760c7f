"""Loading `dbt_like_sql/`: each model's SELECT, what it refers to, its columns and its tests."""

from collections.abc import Iterable
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Literal

from jinja2 import StrictUndefined, Template

from biaswatch.platform.base.yaml_files import Record, read_yaml, validated
from biaswatch.platform.lake.table import Column, ColumnType, Table


class AcceptedValues(Record):
    accepted_values: list[str]


class DeclaredColumn(Record):
    """A column that only passes through takes its type and description from the table it comes from."""

    name: str
    type: ColumnType | None = None
    description: str | None = None
    tests: tuple[Literal["not_null"] | AcceptedValues, ...] = ()


class Declaration(Record):
    description: str
    # The grain, within one partition.
    unique: tuple[str, ...] = ()
    columns: tuple[DeclaredColumn, ...]


@dataclass(frozen=True)
class SqlModel:
    table: Table
    # staging or marts.
    layer: str
    sql: str
    refs: tuple[str, ...]
    declaration: Declaration


def load_models(folder: Path, sources: Iterable[Table]) -> tuple[SqlModel, ...]:
    """The models in an order in which they can run."""
    tables = {table.name: table for table in sources}
    files = {path.stem: path for path in sorted(folder.glob("*/*.sql"))}
    rendered = {name: _render(path) for name, path in files.items()}
    models = []
    for name in TopologicalSorter({name: refs for name, (_, refs) in rendered.items()}).static_order():
        if name in tables:
            continue
        if name not in files:
            raise ValueError(f"ref('{name}') names neither a SQL model nor a table of the lake")
        sql, refs = rendered[name]
        yaml_file = files[name].with_suffix(".yaml")
        declaration = validated(Declaration, read_yaml(yaml_file), yaml_file)
        upstream = {column.name: column for ref in reversed(refs) for column in tables[ref].columns}
        columns = tuple(_column(column, upstream) for column in declaration.columns)
        tables[name] = Table(name, declaration.description, columns)
        models.append(SqlModel(tables[name], files[name].parent.name, sql, refs, declaration))
    return tuple(models)


def _render(path: Path) -> tuple[str, tuple[str, ...]]:
    refs: dict[str, None] = {}

    def ref(name: str) -> str:
        refs[name] = None
        return f'lake."{name}"'

    return Template(path.read_text("utf-8"), undefined=StrictUndefined).render(ref=ref), tuple(refs)


def _column(declared: DeclaredColumn, upstream: dict[str, Column]) -> Column:
    if declared.type and declared.description:
        return Column(declared.name, declared.type, declared.description)
    if declared.name not in upstream:
        raise ValueError(f"the new column {declared.name} needs a type and a description")
    return upstream[declared.name]
