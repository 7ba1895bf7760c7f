"""Great Expectations' validator, without the data sources and stores around it.

Those fetch, measure and hash the rows twice for each expectation, and are of no use for rows in memory.
"""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any

import polars as pl

from biaswatch.platform.quality.quick_import import putting_off_libraries, sharing_annotations

with putting_off_libraries(), sharing_annotations():
    import great_expectations as gx
    from great_expectations.compatibility.pydantic import PrivateAttr
    from great_expectations.core.batch import Batch
    from great_expectations.data_context.types.base import (
        DataContextConfig,
        InMemoryStoreBackendDefaults,
        ProgressBarsConfig,
    )
    from great_expectations.execution_engine.pandas_execution_engine import PandasExecutionEngine
    from great_expectations.validator.validator import Validator


def validate(rows: pl.DataFrame, kind: str, arguments: Mapping[str, object], result_format: str) -> Any:
    """The result of the expectation whose class is named `kind`."""
    batch = Batch(data=rows.to_pandas())
    validator = Validator(PandasExecutionEngine(), data_context=_context(), batches=[batch])
    configuration = _unchanging(kind)(**arguments).configuration
    options = {"result_format": result_format, "catch_exceptions": False}
    return validator.graph_validate([configuration], options)[0]


@cache
def _unchanging(kind: str) -> Any:
    """The class, for expectations that are never edited.

    The stock one builds its configuration anew at each of the ninety times that a validation reads it.
    """
    stock = getattr(gx.expectations, kind)

    def configuration(self: Any) -> Any:
        if self._configuration is None:
            self._configuration = stock.configuration.fget(self)
        return self._configuration

    members = {"_configuration": PrivateAttr(None), "configuration": property(configuration)}
    return type(f"{kind}Unchanging", (stock,), members | {"__module__": __name__})


@cache
def _context() -> Any:
    """It lives in memory alone."""
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(),
        progress_bars=ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    return gx.get_context(config, mode="ephemeral")
