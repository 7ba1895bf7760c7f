"""Reading the YAML that users write, with messages that name the file and the field."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from biaswatch.platform.errors import InputError

RecordT = TypeVar("RecordT", bound=BaseModel)


class Record(BaseModel):
    """An immutable record in which a misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, which would silently drop a model or a setting."""

    # Only true and false are booleans: `yes`, `no`, `on` and `off` are answers, groups and keys here.
    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [each for each in resolvers if first in "tTfF" or not each[0].endswith(":bool")]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"'{key.value}' is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(path.read_bytes(), _UniqueKeyLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
    if content is None:
        return {}
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold `key: value` lines at its top level.")
    return content


def validated(record: type[RecordT], content: object, source: object) -> RecordT:
    """The content as a record, or an error that names each wrong field of `source` but quotes no value."""
    try:
        return record.model_validate(content)
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            field = ".".join(str(part) for part in fault["loc"])
            unknown = fault["type"] == "extra_forbidden"
            problem = "unknown key" if unknown else fault["msg"].removeprefix("Value error, ")
            faults.append(f"{field}: {problem}" if field else problem)
        raise InputError(f"{source}: " + "; ".join(faults)) from None
