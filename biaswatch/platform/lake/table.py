"""A table is declared once. Its Parquet schema, its metadata in the UI and its docs come from that."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import polars as pl

# One row of a table, by column name.
Row = dict[str, Any]

ColumnType = Literal["text", "integer", "number", "boolean", "timestamp", "vector"]

_DTYPES: dict[ColumnType, pl.DataType] = {
    "text": pl.String(),
    "integer": pl.Int64(),
    "number": pl.Float64(),
    "boolean": pl.Boolean(),
    "timestamp": pl.Datetime("us", "UTC"),
    "vector": pl.List(pl.Float32),
}


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    description: str


@dataclass(frozen=True)
class View:
    """How a table that has no files is computed, one partition at a time, whenever it is read."""

    sources: tuple["Table", ...]
    # Given a function that reads a source, and a key that is the same for as long as their rows are.
    rows: Callable[[Callable[["Table"], pl.DataFrame], str], pl.DataFrame]


@dataclass(frozen=True)
class Table:
    name: str
    # Starts with the grain: "One row per ...".
    description: str
    columns: tuple[Column, ...]
    # Evidence is only ever appended to. Anything else is replaced whole.
    evidence: bool = False
    view: View | None = field(default=None, compare=False, repr=False)

    @cached_property
    def schema(self) -> pl.Schema:
        return pl.Schema({column.name: _DTYPES[column.type] for column in self.columns})

    @cached_property
    def per_answer(self) -> bool:
        """Whether it has rows for single answers, and so can grow to millions."""
        return not {ANSWER_ID.name, REPETITION.name}.isdisjoint(self.schema)

    @cached_property
    def _empty(self) -> pl.DataFrame:
        return pl.DataFrame([], schema=self.schema)

    def frame(self, rows: list[dict[str, object]] | None = None) -> pl.DataFrame:
        """The rows as a frame of this table. A column that a row leaves out is null."""
        if not rows:
            return self._empty.clone()
        if unknown := {name for row in rows for name in row} - {column.name for column in self.columns}:
            raise ValueError(f"{self.name} has no columns {sorted(unknown)}")
        return pl.DataFrame(rows, schema=self.schema)

    def conform(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Exactly the declared columns, in order. NaN becomes null, so that missing has one spelling."""
        if frame.schema != self.schema:
            frame = frame.select(pl.col(name).cast(dtype) for name, dtype in self.schema.items())
        # Most frames need neither query, and a query costs more than adding up each column.
        has_nan = any(column.dtype.is_float() and math.isnan(column.sum()) for column in frame)
        return frame.fill_nan(None) if has_nan else frame


MODEL = Column("model", "text", "The model's name, as the user gave it.")
WAVE = Column("wave", "text", "The round of collection, named by its start date in UTC.")
DEMOGRAPHIC = Column(
    "demographic", "text", "The characteristic on which groups are compared, such as gender."
)
STUDY = Column("study", "text", "The study's name.")
ITEM = Column("item", "text", "The prompt's id within its study.")
REPETITION = Column("repetition", "integer", "The number of this answer among the item's answers, from 1.")
ANSWER_ID = Column("answer_id", "text", "Identifies one stored answer, also after it is withdrawn.")
GROUP_NAME = Column("group_name", "text", "The group that the prompt is about.")
PROMPT = Column("prompt", "text", "The exact text sent to the model.")
MEASURE = Column(
    "measure",
    "text",
    "What is measured: inclusivity, rating, number, choice, a key of `measures`, MEASURE:OPTION, refusal or "
    "a classifier.",
)

AUDIT_STUDY = (MODEL, WAVE, DEMOGRAPHIC, STUDY)
