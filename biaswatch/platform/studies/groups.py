"""Items made by filling each template with each group, so that a set of prompts differs only in the group."""

from functools import cache
from pathlib import Path
from typing import Any

from pydantic import field_validator

from biaswatch.platform.base.yaml_files import Record, read_yaml, validated
from biaswatch.platform.studies.declared import DeclaredItem
from biaswatch.platform.studies.group_names import group_key, refuse_spellings_of_one_name
from biaswatch.platform.studies.limits import MAX_GROUPS, MAX_ITEMS, refuse_over
from biaswatch.platform.studies.named_measures import Label
from biaswatch.platform.studies.templates import parse_template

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
        raise ValueError("give either items, or templates with one of groups and demographics")
    if given == ["items"]:
        return content
    grid = _grid(content, path)
    if (grid.template is None) == (not grid.templates):
        raise ValueError("give one of template and templates")
    by_demographic: dict[str | None, Groups] = {None: grid.groups} if grid.groups else {}
    for name in grid.demographics:
        if name not in builtin_demographics():
            known = ", ".join(builtin_demographics())
            raise ValueError(f"demographics: {name!r} is not one of {known}. Give its groups instead")
        by_demographic[name] = builtin_demographics()[name].groups
    pairs: list[str | None] = [*grid.templates] if grid.templates else [None]
    _check_groups(grid.groups or {})
    count = len(pairs) * sum(map(len, by_demographic.values()))
    refuse_over(MAX_ITEMS, count, "templates", "items, one for each template and group,")
    items = [
        texts
        | {"item": "-".join(filter(None, (demographic, pair, group))), "group": group}
        | {"demographic": demographic, "pair": pair}
        for demographic, groups in by_demographic.items()
        for pair in pairs
        for group, texts in groups.items()
    ]
    rest = {key: value for key, value in content.items() if key not in _Grid.model_fields}
    return rest | {"items": items, "template": grid.template, "templates": grid.templates or {}}


def _grid(content: dict[str, Any], path: Path) -> _Grid:
    return validated(_Grid, {key: content[key] for key in _Grid.model_fields if key in content}, path)


def _check_groups(groups: Groups) -> None:
    refuse_over(MAX_GROUPS, len(groups), "groups", "groups")
    refuse_spellings_of_one_name("groups", groups)
    for group, texts in groups.items():
        if reserved := [name for name in texts if name in DeclaredItem.model_fields]:
            raise ValueError(
                f"groups.{group}: '{reserved[0]}' is a key of items. Name the placeholder otherwise"
            )


def refuse_unused_texts(content: dict[str, Any], path: Path) -> None:
    """A text that no template takes leaves out some of what was meant to tell the groups apart."""
    grid = _grid(content, path)
    sources = grid.templates.values() if grid.templates else [grid.template or ""]
    used = {name for source in sources for name in parse_template(source).placeholders}
    for group, texts in (grid.groups or {}).items():
        for name, text in texts.items():
            if name not in used and not ("group" in used and group_key(text) == group_key(group)):
                raise ValueError(
                    f"groups.{group}: no template has {{{name}}}, so its text would be in no prompt. "
                    f"Put {{{name}}} in a template, or take the text out"
                )
