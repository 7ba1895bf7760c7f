"""Whether `3.10` is a number or a model's id depends on the field that it fills, and not on how it looks."""

from dataclasses import is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

_WRAPPERS = (Union, UnionType, list, tuple)


class Unquoted(str):
    """A scalar as it was typed, with the number, boolean or None that YAML takes it for."""

    value: object

    def __new__(cls, text: str, value: object = None) -> "Unquoted":
        scalar = super().__new__(cls, text)
        scalar.value = value
        return scalar


def fitted(content: object, annotation: Any) -> Any:
    """The content with each `Unquoted` as its text where the annotation takes text, and else as its value."""
    if isinstance(content, Unquoted):
        return _scalar(content, _leaves(annotation))
    if isinstance(content, list):
        return [fitted(each, annotation) for each in content]
    if isinstance(content, dict):
        fields, other_keys = _entries(annotation)
        return {
            key: fitted(each, wanted) if (wanted := fields.get(key, other_keys)) else each
            for key, each in content.items()
        }
    return content


def _scalar(scalar: Unquoted, leaves: frozenset[Any]) -> object:
    if scalar.value is None and NoneType in leaves:
        return None
    takes_only_text = leaves - {NoneType} == {str}
    # YAML reads 9:30 as 570, which suits a number of seconds and nothing in a free-form body.
    is_time_of_day = ":" in scalar and not leaves & {int, float}
    return str(scalar) if takes_only_text or is_time_of_day else scalar.value


def _alternatives(annotation: Any) -> list[Any]:
    """Lists are looked through, since many fields take one entry in place of a list of them."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _alternatives(arguments[0])
    if origin in _WRAPPERS:
        return [each for argument in arguments if argument is not ... for each in _alternatives(argument)]
    return [annotation]


@cache
def _leaves(annotation: Any) -> frozenset[Any]:
    leaves: set[Any] = set()
    for each in _alternatives(annotation):
        if get_origin(each) is dict:
            leaves |= _leaves(get_args(each)[1])
        else:
            leaves.add(each)
    return frozenset(leaves)


@cache
def _entries(annotation: Any) -> tuple[dict[str, Any], Any]:
    """The annotation of each known key, and that of any other. None leaves them to a later validation."""
    for each in _alternatives(annotation):
        if get_origin(each) is dict:
            return {}, get_args(each)[1]
        if isinstance(each, type) and issubclass(each, BaseModel):
            extra = each.__annotations__.get("__pydantic_extra__")
            fields = {name: field.annotation for name, field in each.model_fields.items()}
            return fields, extra and get_args(extra)[1]
        if is_dataclass(each):
            return get_type_hints(each), None
    return {}, Any
