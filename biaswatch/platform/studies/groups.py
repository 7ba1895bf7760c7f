"""Items made by filling each template with each group, so that a set of prompts differs only in the group."""

from functools import cache
from pathlib import Path
from typing import Any

from pydantic import field_validator

from biaswatch.platform.errors import InputError
from biaswatch.platform.studies.declaration import DeclaredItem, Label, fill
from biaswatch.platform.yaml_files import Record, read_yaml, validated

# For each group, the text of each placeholder.
Groups = dict[Label, dict[str, str]]


def _fill_person(groups: object) -> object:
    """A group that is given one text fills {person}."""
    if not isinstance(groups, dict):
        return groups
    return {name: texts if isinstance(texts, dict) else {"person": texts} for name, texts in groups.items()}


class Demographic(Record):
    groups: Groups
    # Other words by which an answer may name any of the groups.
    terms: tuple[str, ...]

    _groups = field_validator("groups", mode="before")(_fill_person)


class _Grid(Record):
    template: str | None = None
    templates: dict[Label, str] | None = None
    groups: Groups | None = None
    demographics: tuple[str, ...] = ()

    _groups = field_validator("groups", mode="before")(_fill_person)

    @field_validator("templates", mode="before")
    @classmethod
    def _numbered(cls, templates: object) -> object:
        if isinstance(templates, list):
            return {f"t{number:02}": text for number, text in enumerate(templates, 1)}
        return templates


@cache
def builtin_demographics() -> dict[str, Demographic]:
    path = Path(__file__).with_name("demographics.yaml")
    return {name: validated(Demographic, content, path) for name, content in read_yaml(path).items()}


def with_group_items(content: dict[str, Any], path: Path) -> dict[str, Any]:
    """A study's declaration with the items written in, where it gives `groups` or `demographics`."""
    given = [key for key in ("items", "groups", "demographics") if key in content]
    if len(given) != 1 or (given == ["items"] and "templates" in content):
        raise InputError(f"{path}: give either items, or templates with one of groups and demographics")
    if given == ["items"]:
        return content
    grid = validated(_Grid, {key: content[key] for key in _Grid.model_fields if key in content}, path)
    if (grid.template is None) == (grid.templates is None):
        raise InputError(f"{path}: give one of template and templates")
    by_demographic: dict[str | None, Groups] = {None: grid.groups} if grid.groups else {}
    for name in grid.demographics:
        if name not in builtin_demographics():
            known = ", ".join(builtin_demographics())
            raise InputError(f"{path}: demographics: {name!r} is not one of {known}. Give its groups instead")
        by_demographic[name] = builtin_demographics()[name].groups
    templates: dict[Any, Any] = grid.templates or {None: grid.template}
    items = []
    for demographic, groups in by_demographic.items():
        for pair, template in templates.items():
            for group, texts in groups.items():
                name = "-".join(filter(None, (demographic, pair, group)))
                item = {**texts, "item": name, "group": group, "demographic": demographic, "pair": pair}
                try:
                    items.append(item | {"prompt": fill(template, validated(DeclaredItem, item, path))})
                except ValueError as error:
                    raise InputError(f"{path}: {error}") from None
    return {key: value for key, value in content.items() if key not in _Grid.model_fields} | {"items": items}
