"""The schema of a record as it is typed in YAML, which takes more forms than the record holds."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import CoreSchema, core_schema

from biaswatch.platform.base.yaml_files import read_yaml

Schema = dict[str, Any]

NULL: Schema = {"type": "null"}
# Text is taken as typed, so `id: 3.10` is text to biaswatch, and a number to an editor.
TEXT: Schema = {"type": ["string", "number", "boolean"]}

# Pydantic reads these from text too.
_INTEGER = r"^[-+]?[0-9][0-9_]*$"
_NUMBER = r"^[-+]?([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"
_BOOLEANS = ("true", "false", "yes", "no", "on", "off")


def any_of(*forms: Schema) -> Schema:
    return {
        "anyOf": [each for form in forms for each in (form["anyOf"] if form.keys() == {"anyOf"} else [form])]
    }


def list_of(each: Schema) -> Schema:
    return {"type": "array", "items": each}


def mapping_of(each: Schema) -> Schema:
    return {"type": "object", "additionalProperties": each}


def one_or_list_of(each: Schema) -> Schema:
    return any_of(each, list_of(each))


def in_any_case(words: Iterable[str]) -> Schema:
    """An editor offers the words as they are listed."""
    listed = list(words)
    return any_of({"enum": listed}, _spelling_of(listed))


def keys_of(record: type, section: str, *, without: Collection[str] = (), **forms: Schema) -> Schema:
    """A record's keys, each with its description from that section of `keys.yaml`.

    `forms` has the schema of each key that holds another record, that a validator takes in more forms than
    its type shows, or that is read before the record is.
    """
    generated = TypeAdapter(record).json_schema(schema_generator=_AsTyped)
    described = _descriptions()[section]
    properties = {
        key: {"description": str(described.get(key, ""))} | form
        for key, form in (generated["properties"] | forms).items()
        if key not in without
    }
    required = [key for key in generated.get("required", ()) if key in properties]
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": required} if required else {})


def merged(*records: Schema) -> Schema:
    """The keys of them all, none of which is required. Of two forms of a key, the first counts."""
    properties: Schema = {}
    for record in records:
        properties |= {key: form for key, form in record["properties"].items() if key not in properties}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _spelling_of(words: Iterable[str]) -> Schema:
    """A schema's patterns have no flag for ignoring case."""
    either_case = re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", "|".join(words))
    return {"type": "string", "pattern": f"^({either_case})$"}


@cache
def _descriptions() -> dict[str, dict[str, str]]:
    return read_yaml(Path(__file__).with_name("keys.yaml"))


class _AsTyped(GenerateJsonSchema):
    def str_schema(self, schema: core_schema.StringSchema) -> Schema:
        text = super().str_schema(schema) | TEXT
        # In an editor's patterns, \w stands for ASCII alone.
        return TEXT.copy() if r"\w" in text.get("pattern", "") else text

    def int_schema(self, schema: core_schema.IntSchema) -> Schema:
        return super().int_schema(schema) | {"type": ["integer", "string"], "pattern": _INTEGER}

    def float_schema(self, schema: core_schema.FloatSchema) -> Schema:
        return super().float_schema(schema) | {"type": ["number", "string"], "pattern": _NUMBER}

    def bool_schema(self, schema: core_schema.BoolSchema) -> Schema:
        return any_of({"type": "boolean"}, _spelling_of(_BOOLEANS))

    def is_instance_schema(self, schema: core_schema.IsInstanceSchema) -> Schema:
        return {}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Schema:
        """With no default, since many depend on the kind, the provider or what is inherited."""
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: CoreSchema | Any) -> bool:
        return False
