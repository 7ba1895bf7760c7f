"""Reading the YAML that users write, with messages that name the file and the field."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.yaml_scalars import ABBREVIATED_NUMBER, Unquoted, resolve_unquoted

RecordT = TypeVar("RecordT", bound=BaseModel)

MAX_YAML_BYTES = 20_000_000
# These two limits apply to the file with its aliases expanded.
MAX_YAML_VALUES = 1_000_000
MAX_YAML_CHARACTERS = 200_000_000
MAX_YAML_DEPTH = 50

_FAULTS_SHOWN = 10
_TAG = "tag:yaml.org,2002:"
_ABBREVIATED = "!abbreviated"
_OCTAL = re.compile(r"[-+]?0[0-9_]+")
_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_NUMBER_SIGN = re.compile(r"[ \t]+(#\d+)")


class Record(BaseModel):
    """An immutable record in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


class _Loader(yaml.CSafeLoader):
    """Keeps what was typed: every key is text, and so are dates, `yes`, `no`, `on`, `off` and `02120`."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        # PyYAML keeps the last of two equal keys, which would silently drop a model or a setting.
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _fault("a text that starts with { or [ needs quotation marks", key.start_mark)
            if key.value in seen:
                raise _fault(f"'{key.value}' is given twice", key.start_mark)
            seen.add(key.value)
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}

    def construct_text(self, node: yaml.ScalarNode) -> str:
        return self.construct_scalar(node)

    def construct_unquoted(self, node: yaml.ScalarNode) -> object:
        text = node.value
        if not text:
            return None
        if _OCTAL.fullmatch(text):
            return text
        if node.tag == _ABBREVIATED or (node.tag == f"{_TAG}bool" and text.lower() not in ("true", "false")):
            return Unquoted(text, text)
        return Unquoted(text, yaml.SafeLoader.yaml_constructors[node.tag](self, node))


for _name in ("null", "bool", "int", "float"):
    _Loader.add_constructor(_TAG + _name, _Loader.construct_unquoted)
_Loader.add_implicit_resolver(_ABBREVIATED, ABBREVIATED_NUMBER, list("-+0123456789"))
_Loader.add_constructor(_ABBREVIATED, _Loader.construct_unquoted)
for _name in ("timestamp", "value", "merge"):
    _Loader.add_constructor(_TAG + _name, _Loader.construct_text)


def read_yaml(path: Path) -> dict[str, Any]:
    """Numbers, booleans and inner nulls stay `Unquoted`, until `validated` knows the field of each."""
    try:
        if path.stat().st_size > MAX_YAML_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_YAML_BYTES // 10**6} MB for a YAML file.")
        source = path.read_bytes()
        _check_before_loading(path, source)
        content = yaml.load(source, _Loader)
    except yaml.MarkedYAMLError as error:
        # The parser puts a fault at the very end on the line after the last.
        mark = error.problem_mark
        line = f", line {min(mark.line + 1, len(source.splitlines()))}" if mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if _is_null(content):
        return {}
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold `key: value` lines at its top level.")
    return {key: None if _is_null(value) else value for key, value in content.items()}


def _is_null(content: object) -> bool:
    return content is None or (isinstance(content, Unquoted) and content.value is None)


def _fault(problem: str, mark: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


def _check_before_loading(path: Path, source: bytes) -> None:
    """Check the limits on the parser's events, which takes no memory however far the aliases expand."""
    lines = _LINE_END.split(source.decode("utf-8-sig", "replace")) if re.search(rb"#\d", source) else []
    values = characters = 0
    size_of: dict[str | None, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    for event in yaml.parse(source, _Loader):
        if isinstance(event, yaml.ScalarEvent):
            _refuse_cut_text(path, event, lines)
            values, characters = values + 1, characters + len(event.value)
            size_of[event.anchor] = 1, len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values, characters))
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = opened.pop()
            size_of[anchor] = values - values_before, characters - characters_before
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in size_of:
                raise _fault(f"*{event.anchor} names no anchor that is complete above it", event.start_mark)
            values, characters = values + size_of[event.anchor][0], characters + size_of[event.anchor][1]
        if len(opened) > MAX_YAML_DEPTH:
            raise InputError(f"{path} is over the limit of {MAX_YAML_DEPTH} levels of nesting.")
        if values > MAX_YAML_VALUES or characters > MAX_YAML_CHARACTERS:
            raise InputError(
                f"{path} is over the limit of {MAX_YAML_VALUES:,} keys and values, or "
                f"{MAX_YAML_CHARACTERS:,} characters, with its aliases written out."
            )


def _refuse_cut_text(path: Path, scalar: Any, lines: list[str]) -> None:
    """In `Rate applicant #3 from 1 to 7`, YAML reads everything from the # on as a comment."""
    end = scalar.end_mark
    is_sentence = not scalar.style and " " in scalar.value
    if is_sentence and end.line < len(lines) and (cut := _NUMBER_SIGN.match(lines[end.line], end.column)):
        raise InputError(
            f"{path}, line {end.line + 1}: {cut[1]} starts a comment, which would cut the text short. "
            "Put the text in quotation marks or, if it is a comment, a space after the #."
        )


def validated(record: type[RecordT], content: object, source: object) -> RecordT:
    """The content as a record, or an error that names each wrong field of `source` but quotes no value."""
    try:
        return record.model_validate(resolve_unquoted(content, record))
    except ValidationError as error:
        faults = []
        for fault in error.errors()[:_FAULTS_SHOWN]:
            field = ".".join(str(part) for part in fault["loc"])
            problem = fault["msg"].removeprefix("Value error, ")
            if fault["type"] == "extra_forbidden":
                problem = "unknown key"
            elif fault["type"] == "string_type" and fault["input"] is None:
                problem = "it is blank. If a comma cut a text in two, put that text in quotation marks"
            faults.append(f"{field}: {problem}" if field else problem)
        if hidden := error.error_count() - len(faults):
            faults.append(f"and {hidden:,} more faults")
        raise InputError(f"{source}: " + "; ".join(faults)) from None
