"""Sparing Great Expectations' import the work that no check here needs. Neither part has a public API."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import scipy
from pydantic.v1.fields import ModelField


@contextmanager
def putting_off_scipy_stats() -> Iterator[None]:
    """Within the block, `from scipy import stats` gives a stand-in that imports it on first use.

    Only expectations on distributions use it.
    """
    stand_in = _ScipyStats()
    vars(scipy).setdefault("stats", stand_in)
    try:
        yield
    finally:
        if vars(scipy)["stats"] is stand_in:
            del scipy.stats


class _ScipyStats:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("scipy.stats"), name)


@contextmanager
def sharing_annotations() -> Iterator[None]:
    """Within the block, a subclass gets copies only of those parts of a field that Pydantic changes.

    Pydantic 1 gives each of hundreds of classes a deep copy of its inherited fields, down to their types.
    """
    ModelField.__deepcopy__ = _copy_field  # type: ignore[attr-defined]
    try:
        yield
    finally:
        del ModelField.__deepcopy__  # type: ignore[attr-defined]


def _copy_field(field: ModelField, memo: object = None) -> ModelField:
    own = copy.copy(field)
    own.field_info = copy.copy(field.field_info)
    own.field_info.extra = dict(field.field_info.extra)
    own.class_validators = dict(field.class_validators)
    own.sub_fields = field.sub_fields and [_copy_field(each) for each in field.sub_fields]
    return own
