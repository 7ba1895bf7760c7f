"""Putting one expectation to Great Expectations, and telling its result in counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

# The column that says which row failed. It holds names, ids and counts, never what a model said.
LABEL = "label"

_MOST_NAMED = 3
_MOST_STACKED_ROWS = 50_000
_UNIQUE = "ExpectColumnValuesToBeUnique"


@dataclass(frozen=True)
class Expectation:
    """`kind` names a class of Great Expectations. The result reads "2 of 50 <subject> <fault>"."""

    rows: pl.DataFrame
    kind: str
    arguments: Mapping[str, object]
    subject: str
    fault: str

    def validate(self) -> tuple[bool, str]:
        """Whether every row meets it, and what was found."""
        # Counting what failed doubles the cost, so it is left until something has.
        if self.is_met():
            return True, self.none_found()
        found = self._result("SUMMARY").result
        count = found["unexpected_count"]
        summary = f"{count:,} of {len(self.rows):,} {self.subject} {self.fault}"
        labels = self.rows[LABEL].gather(found["partial_unexpected_index_list"]).cast(pl.String)
        named = labels.fill_null("(none)").unique(maintain_order=True).head(_MOST_NAMED)
        return False, f"{summary}{', such as' if count > len(named) else ':'} {', '.join(named)}."

    def is_met(self) -> bool:
        return self.rows.is_empty() or bool(self._result("BOOLEAN_ONLY").success)

    def none_found(self) -> str:
        return f"0 of {len(self.rows):,} {self.subject} {self.fault}."

    def _result(self, result_format: str) -> Any:
        # The import takes seconds.
        from biaswatch.platform.quality.validator import validate

        return validate(self.rows.drop(LABEL), self.kind, self.arguments, result_format)


def validate_all(expectations: Sequence[Expectation]) -> list[tuple[bool, str]]:
    """Each one's `validate`. Small ones that differ only in their rows are first tried as one.

    An expectation costs as much as tens of thousands of its rows. If the stacked rows pass, every part does.
    """
    alike: dict[str, list[int]] = defaultdict(list)
    for place, each in enumerate(expectations):
        if 0 < len(each.rows) <= _MOST_STACKED_ROWS:
            alike[repr((each.kind, each.arguments, each.rows.schema))].append(place)
    passed: set[int] = set()
    for places in alike.values():
        if len(places) > 1 and _stacked([expectations[place] for place in places]).is_met():
            passed.update(places)
    return [
        (True, each.none_found()) if place in passed else each.validate()
        for place, each in enumerate(expectations)
    ]


def _stacked(parts: list[Expectation]) -> Expectation:
    frames = [part.rows for part in parts]
    if parts[0].kind == _UNIQUE:  # Two tables may well have the same keys.
        frames = [rows.with_columns(key=f"{place} " + pl.col("key")) for place, rows in enumerate(frames)]
    return replace(parts[0], rows=pl.concat(frames))


def between(
    rows: pl.DataFrame, value: pl.Expr, low: float, high: float, subject: str, fault: str
) -> Expectation:
    """A null passes."""
    arguments = {"column": "value", "min_value": low, "max_value": high}
    values = rows.select(LABEL, value=value.cast(pl.Float64))
    return Expectation(values, "ExpectColumnValuesToBeBetween", arguments, subject, fault)


def equal(rows: pl.DataFrame, first: str, second: str, subject: str, fault: str) -> Expectation:
    arguments = {"column_A": first, "column_B": second, "ignore_row_if": "neither"}
    pairs = rows.select(LABEL, first, second)
    return Expectation(pairs, "ExpectColumnPairValuesToBeEqual", arguments, subject, fault)


def among(rows: pl.DataFrame, column: str, accepted: list[str]) -> Expectation:
    arguments = {"column": column, "value_set": accepted}
    fault = f"have a value of {column} that is not accepted"
    return Expectation(rows.select(LABEL, column), "ExpectColumnValuesToBeInSet", arguments, "rows", fault)


def unique(rows: pl.DataFrame, columns: tuple[str, ...]) -> Expectation:
    keys = rows.select(LABEL, key=pl.struct(columns).struct.json_encode())
    fault = f"share their {', '.join(columns)} with another"
    return Expectation(keys, _UNIQUE, {"column": "key"}, "rows", fault)


def not_null(rows: pl.DataFrame, columns: list[str]) -> Expectation:
    """The columns are stacked into one, since an expectation costs far more than its rows do."""
    stacked = rows.select(pl.when(pl.col(name).is_not_null()).then(1.0).alias(name) for name in columns)
    values = stacked.unpivot(variable_name=LABEL, value_name="given")
    return Expectation(
        values, "ExpectColumnValuesToNotBeNull", {"column": "given"}, "required values", "are null"
    )
