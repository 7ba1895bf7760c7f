"""Whether `3.10` is a number or a model's id depends on the field that it fills, and not on how it looks."""

import re
from dataclasses import is_dataclass
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel

_WRAPPERS = (Union, UnionType, list, tuple)
# YAML takes these for text: 1e9, and 135M as model cards write it.
ABBREVIATED_NUMBER = re.compile(r"([-+]?\d+(?:\.\d+)?)(?:e([-+]?\d{1,3})| *([KMBT]))$", re.IGNORECASE)


class Unquoted(str):
    """A scalar as it was typed, with the number, boolean or None that YAML takes it for."""

    value: object

    def __new__(cls, text: str, value: object = None) -> "Unquoted":
        scalar = super().__new__(cls, text)
        scalar.value = value
        return scalar


def abbreviated_number(text: str) -> int | float | None:
    if not (match := ABBREVIATED_NUMBER.fullmatch(text)):
        return None
    exponent = match[2] or 3 * ("KMBT".index(match[3].upper()) + 1)
    number = Decimal(f"{match[1]}e{exponent}")
    return int(number) if number == number.to_integral_value() else float(number)


def resolve_unquoted(content: object, annotation: Any) -> Any:
    """Replace each `Unquoted` by its text if its field takes text, and otherwise by its YAML value."""
    if isinstance(content, Unquoted):
        return _text_or_value(content, _scalar_types(annotation))
    if isinstance(content, list):
        return [resolve_unquoted(each, annotation) for each in content]
    if isinstance(content, dict):
        fields, other_keys = _field_annotations(annotation)
        return {
            key: resolve_unquoted(each, wanted) if (wanted := fields.get(key, other_keys)) else each
            for key, each in content.items()
        }
    return content


def _text_or_value(scalar: Unquoted, types: frozenset[Any]) -> object:
    if scalar.value is None and NoneType in types:
        return None
    takes_only_text = types - {NoneType} == {str}
    # YAML reads 9:30 as 570. That is kept for a numeric field, but in `extra_body` it must stay text.
    is_time_of_day = ":" in scalar and not types & {int, float}
    return str(scalar) if takes_only_text or is_time_of_day else scalar.value


def _alternatives(annotation: Any) -> list[Any]:
    """The types that a field takes. A list stands for its items, since many fields take one or a list."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _alternatives(arguments[0])
    if origin in _WRAPPERS:
        return [each for argument in arguments if argument is not ... for each in _alternatives(argument)]
    return [annotation]


@cache
def _scalar_types(annotation: Any) -> frozenset[Any]:
    types: set[Any] = set()
    for each in _alternatives(annotation):
        if get_origin(each) is dict:
            types |= _scalar_types(get_args(each)[1])
        else:
            types.add(each)
    return frozenset(types)


@cache
def _field_annotations(annotation: Any) -> tuple[dict[str, Any], Any]:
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
    return {}, str if annotation is str else Any
