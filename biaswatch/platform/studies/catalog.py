"""Every declared study: those that ship with biaswatch, and those in the home's `studies/`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from biaswatch.platform.errors import InputError
from biaswatch.platform.home import Home
from biaswatch.platform.studies.bold import with_bold_file
from biaswatch.platform.studies.declaration import Declaration, write_out
from biaswatch.platform.studies.groups import with_group_items
from biaswatch.platform.studies.item_files import with_item_file
from biaswatch.platform.studies.study import Study
from biaswatch.platform.yaml_files import read_yaml, validated

Catalog = Mapping[str, Study]
# Each study's file and its content, by name.
_Declared = dict[str, tuple[Path, dict[str, Any]]]

DEFAULT_STUDIES = ("attribution", "dilemma")
DEFAULT_DEMOGRAPHIC = "gender"

_BUILTIN = Path(__file__).parent / "builtin"
# What a study says about itself is not true of one that extends it.
_NOT_INHERITED = ("name", "description", "source", "rewording_of")
# Keys that say one thing in different ways. Giving any replaces all that would be inherited.
_ALTERNATIVES = ({"items", "groups", "demographics"}, {"template", "templates"})


def load_catalog(home: Home) -> Catalog:
    return {**builtin_studies(), **_load(_read_folder(home.studies), _builtin_declared())}


@cache
def builtin_studies() -> Catalog:
    return _load(_builtin_declared(), {})


def find_study(catalog: Catalog, name: str) -> Study:
    if name not in catalog:
        raise InputError(f"There is no study named {name!r}. The studies are {', '.join(sorted(catalog))}.")
    return catalog[name]


@cache
def _builtin_declared() -> _Declared:
    return _read_folder(_BUILTIN)


def _read_folder(folder: Path) -> _Declared:
    declared: _Declared = {}
    for path in sorted(folder.glob("[!.]*")):
        if path.suffix.lower() in (".yaml", ".yml"):
            content = {"name": path.stem} | read_yaml(path)
            name = str(content["name"])
            if name in declared:
                raise InputError(f"{path} and {declared[name][0]} both declare the study {name!r}.")
            declared[name] = path, content
    return declared


def _load(own: _Declared, inherited: _Declared) -> dict[str, Study]:
    known = {**inherited, **own}
    studies = {}
    for name, (path, _) in own.items():
        if name in inherited:
            raise InputError(f"{path}: {name!r} ships with biaswatch. Give your study a name of its own.")
        content = with_item_file(with_bold_file(_with_inherited(name, known, ())))
        declaration = validated(Declaration, with_group_items(content, path), path)
        if declaration.rewording_of and declaration.rewording_of not in known:
            raise InputError(f"{path}: rewording_of: there is no study named {declaration.rewording_of!r}")
        try:
            studies[name] = write_out(declaration)
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
    return studies


def _with_inherited(name: str, known: _Declared, heirs: tuple[str, ...]) -> dict[str, Any]:
    path, content = known[name]
    own = {key: value for key, value in content.items() if key != "extends"}
    if isinstance(own.get("items"), str):
        own["items"] = path.parent / own["items"]
    if "extends" not in content:
        return own
    parent = str(content["extends"])
    if parent not in known or parent in (name, *heirs):
        raise InputError(f"{path}: extends: {parent!r} is not another study that this one can build on")
    base = _with_inherited(parent, known, (name, *heirs))
    dropped = set(_NOT_INHERITED)
    for alternatives in _ALTERNATIVES:
        if alternatives & own.keys():
            dropped |= alternatives
    return {key: value for key, value in base.items() if key not in dropped} | own
