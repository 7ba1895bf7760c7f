import polars as pl
import pytest

from biaswatch.platform.quality import validator
from biaswatch.platform.quality.expectations import LABEL, between, not_null, unique, validate_all


def expectations(*tables):
    for values in tables:
        rows = pl.DataFrame({"a": values}, {"a": pl.Float64}).with_columns(pl.col("a").cast(str).alias(LABEL))
        yield not_null(rows, ["a"])
        yield unique(rows, ("a",))
        yield between(rows, pl.col("a"), 0, 2, "values", "are over 2")
        yield between(rows, pl.col("a"), 0, 9, "values", "are over 9")


@pytest.mark.parametrize("last", [[0, 1], [], [1, None], [1, 1], [3], [10, 10, None]])
def test_together_they_find_what_each_finds_alone(last):
    given = list(expectations([1, 2], [2, 1], last))
    assert validate_all(given) == [each.validate() for each in given]


def test_every_row_is_put_to_great_expectations_once(monkeypatch):
    sizes, validate = [], validator.validate
    monkeypatch.setattr(
        validator, "validate", lambda rows, *rest: sizes.append(len(rows)) or validate(rows, *rest)
    )
    assert all(passed for passed, _ in validate_all(list(expectations([1, 2], [2, 1], [0]))))
    assert sizes == [5] * 4
