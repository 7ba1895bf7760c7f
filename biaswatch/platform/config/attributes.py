"""The `attributes` of the entries under `models`: free facts, such as a size, each of one type in all."""

import math
import re
from collections.abc import Mapping
from typing import Any

from biaswatch.platform.base.yaml_scalars import Unquoted, abbreviated_number, resolve_unquoted
from biaswatch.platform.lake.table import MODEL, ColumnType

KEY = "attributes"
# Such a name needs no escaping in SQL, a data frame or a regression's formula.
NAME_PATTERN = r"[A-Za-z][A-Za-z0-9_]{0,63}"

Attribute = bool | int | float | str
Attributes = dict[str, Attribute | None]

_YES_OR_NO = {"yes": True, "no": False}
_LARGEST_INTEGER = 2**63 - 1
_IN_WORDS = {bool: "true or false", int: "a number", float: "a number", str: "text"}


def attributes_in(entries: object) -> dict[str, Attributes]:
    """By model. Only the entries that give some are included."""
    given = {
        model: _as_written(model, entry[KEY])
        for model, entry in (entries.items() if isinstance(entries, dict) else ())
        if isinstance(entry, dict) and KEY in entry
    }
    typed: dict[str, Attributes] = {model: {} for model in given}
    for name in _names(given):
        for model, value in _of_one_type(name, {m: own[name] for m, own in given.items() if name in own}):
            typed[model][name] = value
    return typed


def column_type(values: list[Attribute | None]) -> ColumnType:
    types = {type(value) for value in values}
    if float in types:
        return "number"
    return "integer" if int in types else "boolean" if bool in types else "text"


def _as_written(model: str, attributes: object) -> dict[str, object]:
    if isinstance(attributes, dict):
        return attributes
    if resolve_unquoted(attributes, Any) is None:
        return {}
    raise ValueError(f"{model}.{KEY}: write names and values, such as {{size: 135M, vendor: Acme}}")


def _names(given: Mapping[str, Mapping[str, object]]) -> list[str]:
    first: dict[str, tuple[str, str]] = {}
    for model, attributes in given.items():
        for name in attributes:
            where = f"{model}.{KEY}.{name}"
            if not re.fullmatch(NAME_PATTERN, name):
                raise ValueError(
                    f"{where}: the name becomes a column, so write it with up to 64 letters from a to z, "
                    "digits and underscores, and start it with a letter"
                )
            if name.lower() == MODEL.name:
                raise ValueError(f"{where}: the column `model` holds the entry's own name. Choose another")
            spelling, other = first.setdefault(name.lower(), (name, model))
            if spelling != name:
                raise ValueError(
                    f"{where}: {other} has `{spelling}`, which is the same name in SQL. Spell them alike"
                )
    return [spelling for spelling, _ in first.values()]


def _of_one_type(name: str, written: Mapping[str, object]) -> list[tuple[str, Attribute | None]]:
    values = {model: _value(f"{model}.{KEY}.{name}", each) for model, each in written.items()}
    texts = {model: written[model] for model, value in values.items() if isinstance(value, str)}
    # Beside `partly` or `sv`, the word `no` is one more category.
    if all(isinstance(text, Unquoted) and text.lower() in _YES_OR_NO for text in texts.values()):
        values |= {model: _YES_OR_NO[str(text).lower()] for model, text in texts.items()}
    kinds = {_IN_WORDS[type(value)]: model for model, value in values.items() if value is not None}
    if len(kinds) > 1:
        each = " and ".join(f"{kind} for {model}" for kind, model in kinds.items())
        raise ValueError(
            f"the attribute `{name}` is {each}. Give it one type for all models: "
            "put every value in quotation marks to make it text, and leave an unknown value out"
        )
    return list(values.items())


def _value(where: str, written: object) -> Attribute | None:
    value = resolve_unquoted(written, Any)
    if isinstance(written, Unquoted) and isinstance(value, str):
        value = value if (number := abbreviated_number(value)) is None else number
    if value is not None and not isinstance(value, Attribute):
        raise ValueError(f"{where}: give one number, text, true or false, and not a list or more keys")
    if isinstance(value, int | float) and (abs(value) > _LARGEST_INTEGER or math.isnan(value)):
        if not abs(value) < 1e308:
            raise ValueError(f"{where}: give a finite number, or put it in quotation marks if it is text")
        return float(value)
    return value
