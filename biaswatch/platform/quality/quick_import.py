"""Sparing Great Expectations' import the work that no check here needs. Neither part has a public API."""

import copy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

import scipy
from pydantic.v1.fields import ModelField


@contextmanager
def putting_off_libraries() -> Iterator[None]:
    """Within the block, those that only expectations on distributions use are imported on first use."""
    places: dict[str, dict[str, Any]] = {"scipy.stats": vars(scipy), "altair": sys.modules}
    stand_ins = [(place, name.rpartition(".")[2], _StandIn(name)) for name, place in places.items()]
    for place, key, stand_in in stand_ins:
        place.setdefault(key, stand_in)
    try:
        yield
    finally:
        for place, key, stand_in in stand_ins:
            if place.get(key) is stand_in:
                del place[key]


class _StandIn(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # Python's own tools look for these in every module.
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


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
