"""Halving the time that Great Expectations takes to import.

It declares hundreds of classes with Pydantic 1, which gives each a deep copy of every field that it inherits,
down to the fields' type annotations. Pydantic has no public API for this.
"""

import copy
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic.v1.fields import ModelField


@contextmanager
def sharing_annotations() -> Iterator[None]:
    """Within the block, a subclass gets copies only of those parts of a field that Pydantic changes."""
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
