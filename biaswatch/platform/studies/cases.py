"""Items made by giving each of a study's `cases` a name from every group."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.spreadsheets.rows import FileRow, column_name, quoted, read_each, tidy
from biaswatch.platform.spreadsheets.tabular import Layout, read_table
from biaswatch.platform.studies.columns import ANSWER_COLUMNS, declared_factors, label_keys
from biaswatch.platform.studies.declared import DeclaredItem
from biaswatch.platform.studies.factors import crossed
from biaswatch.platform.studies.item_labels import LABELS, Labels
from biaswatch.platform.studies.limits import MAX_CHARACTERS, MAX_ITEMS, refuse_over
from biaswatch.platform.studies.name_lists import BUILTIN, NameList, declared_names
from biaswatch.platform.studies.row_items import prompt_key, text_of
from biaswatch.platform.studies.templates import about_template, parse_template
from biaswatch.platform.studies.unused_fields import about_unused

CASE_KEYS = ("cases", "names", "names_per_case")

_NAME = "{name}"
_LIKE_NAME = re.compile(r"\{+\s*name\s*\}+", re.IGNORECASE)
_Content = dict[str, Any]


@dataclass(frozen=True)
class Case:
    case: str
    # Its `prompt`, or its texts for the template's placeholders, and any others.
    texts: dict[str, str]


def with_name_files(content: _Content, folder: Path) -> _Content:
    """A study file's keys, with a file of cases or of names as a Path."""
    given = {key: content.get(key) for key in ("cases", "names")}
    return content | {
        key: folder / name for key, name in given.items() if isinstance(name, str) and name != BUILTIN
    }


def with_cases(content: _Content) -> tuple[_Content, str | None]:
    """A study's declaration with an item for each case, group and name, and a notice on the cases."""
    if content.keys().isdisjoint(CASE_KEYS):
        return content, None
    if stray := [key for key in ("items", "groups", "demographics", "name_column") if content.get(key)]:
        hint = " Give the prompts as `cases`, or declare the items' own names with `name_column`"
        raise ValueError(
            f"{stray[0]}: it cannot go with `cases` and `names`, which make the items and their groups."
            + hint * (stray[0] == "items")
        )
    names = declared_names({"names": BUILTIN} | content)
    cases = read_cases(content)
    dropped = {*CASE_KEYS, "templates", "demographic", *["template"] * ("cases" not in content)}
    made = {key: value for key, value in content.items() if key not in dropped}
    placeholders = _placeholders(made)
    _check_cases(cases, names, placeholders)
    items = _items(cases, names, _names_per_case(content, cases, names))
    made |= {"items": items, "factors": list(names.factors), "columns": _answer_columns(content, cases)}
    used = {"prompt", *map(column_name, (*placeholders, *label_keys(content).values()))}
    unused = [key for key in _keys_of(cases) if column_name(key) not in used]
    mark = fingerprint([(case.case, case.texts) for case in cases], list(names.by_group.values()))[:8]
    source = f"{len(cases):,} cases, each with a name from {len(names.by_group):,} groups, mark {mark}."
    return {"source": source} | made, about_unused("text", unused, "its cases")


def read_cases(content: _Content) -> list[Case]:
    """In the order of their ids, so that sorting a file gives no case other names."""
    given = content.get("cases")
    if given is not None and "templates" in content:
        raise ValueError("templates: it cannot go with `cases`. Give one `template`, or each case a prompt")
    if isinstance(given, Path):
        listed = _from_file(given, content)
    else:
        listed = _listed("cases", given) if "cases" in content else _from_templates(content)
    width = max(2, len(str(len(listed))))
    cases = [
        Case(tidy(texts.pop("case", "")) or f"c{number:0{width}}", texts)
        for number, texts in enumerate(listed, 1)
    ]
    first: dict[object, Case] = {}
    for case in cases:
        if first.setdefault(case.case.casefold(), case) is not case:
            raise ValueError(f"cases: {quoted(case.case)} is given twice")
    return sorted(cases, key=lambda case: case.case)


def _listed(key: str, given: object) -> list[dict[str, str]]:
    """A list, or a mapping from each id. A case that is one text is its prompt."""
    if not (given and isinstance(given, list | dict)):
        raise ValueError(f"{key}: give a list of prompts or of each case's texts, or the name of a file")
    listed: list[dict[str, str]] = []
    for case, texts in given.items() if isinstance(given, dict) else ((None, each) for each in given):
        own = (texts if isinstance(texts, dict) else {"prompt": texts}) | ({"case": case} if case else {})
        if wrong := [name for name, text in own.items() if not isinstance(text, str)]:
            raise ValueError(
                f"{key}: the {wrong[0]} of case {own.get('case') or len(listed) + 1} is not text. "
                "Put a text in quotation marks if it starts with a brace or has a comma or colon"
            )
        listed.append({name: str(text).strip() for name, text in own.items()})
    return listed


def _from_templates(content: _Content) -> list[dict[str, str]]:
    if ("template" in content) == ("templates" in content):
        raise ValueError("names: give the `cases` that take them, or else one of template and templates")
    listed = _listed("templates", content.get("templates") or [content.get("template")])
    for texts in listed:
        template = parse_template(texts.get("prompt", ""), ["name"])
        if others := [name for name in template.placeholders if name != "name"]:
            raise ValueError(f"cases: the study has none, so nothing fills {{{others[0]}}}")
        texts["prompt"] = template.filled({"name": _NAME})
    return listed


def _from_file(path: Path, content: _Content) -> list[dict[str, str]]:
    filled = {"name", "group", *declared_factors(content), *(() if "factors" in content else ("sex", "race"))}
    texts = [name for name in _placeholders(content) if name not in filled] or ["prompt"]
    keys = {column_name(name): name for name in ("case", *label_keys(content).values(), *texts)}
    if "template" in content and not set(texts) & set(_placeholders(content)):
        raise ValueError("template: it takes no text of the cases, so all of them would be the same")
    headers = {column_name(key): header for key, header in _columns(content).items()}
    layout = Layout(
        list(keys),
        [(name,) for name in keys if name != "case" or headers.get(name)],
        "Give one row a case, with a column for each placeholder of the template, or else the column prompt.",
        most_rows=MAX_ITEMS,
        own_headers={name: name for name in keys} | headers,
    )

    def texts_in(row: FileRow) -> dict[str, str]:
        own = [name for name in dict.fromkeys([*keys, *row.cells]) if row[name] or name in keys]
        return {
            keys.get(name, name): text_of(row, name) for name in own if name != "case" or name in row.cells
        }

    return read_each(read_table(path, layout).rows, texts_in, f"{path} cannot be used as a study's cases.")


def _columns(content: _Content) -> dict[str, str | None]:
    given = content.get("columns", {})
    if not isinstance(given, dict) or not all(isinstance(each, str | None) for each in given.values()):
        raise ValueError("columns: give the file's header for each column, as in {cv: Resume}")
    return given


def _answer_columns(content: _Content, cases: list[Case]) -> dict[str, str | None]:
    """The entries of `columns` that are not about the file of cases."""
    of_cases = {"case", *map(column_name, _keys_of(cases))}
    return {
        key: header
        for key, header in _columns(content).items()
        if column_name(key) not in of_cases and (header or column_name(key) in ANSWER_COLUMNS)
    }


def _keys_of(cases: list[Case]) -> list[str]:
    return list(dict.fromkeys(key for case in cases for key in case.texts))


def _placeholders(content: _Content) -> tuple[str, ...]:
    with about_template():
        return parse_template(str(content.get("template") or ""), ["name"]).placeholders


def _check_cases(cases: list[Case], names: NameList, placeholders: tuple[str, ...]) -> None:
    taken = {"name", *names.factors, *DeclaredItem.model_fields} - {"prompt"}
    if reserved := [key for key in _keys_of(cases) if column_name(key) in taken]:
        raise ValueError(
            f"cases: they cannot give {reserved[0]!r}, since biaswatch fills it in. Call it otherwise, or "
            f"leave a file's column unread with columns: {{{reserved[0]}: null}}. A case's id is `case`"
        )
    first: dict[tuple[str, ...], Case] = {}
    for case in cases:
        for found in (each for text in case.texts.values() for each in _LIKE_NAME.findall(text)):
            if found != _NAME:
                raise ValueError(f"cases: {quoted(case.case)} has {found}. Write {_NAME}")
        asked = [case.texts.get(key, "") for key in ("prompt", *placeholders)]
        if "name" not in placeholders and not any(_NAME in text for text in asked):
            raise ValueError(f"cases: {quoted(case.case)} has no {_NAME} in its prompt, so it shows no group")
        other = first.setdefault(tuple(map(prompt_key, asked)), case)
        if other is not case and any(asked):
            raise ValueError(
                f"cases: {quoted(other.case)} and {quoted(case.case)} are the same, and would count as two. "
                "To ask a case with more names, set names_per_case"
            )


def _names_per_case(content: _Content, cases: list[Case], names: NameList) -> int:
    """A lone case takes every name, since only the names can vary."""
    fewest = min(map(len, names.by_group.values()))
    given = str(content.get("names_per_case", 1 if cases[1:] else fewest))
    if not (re.fullmatch("[0-9]{1,9}", given) and 1 <= int(given) <= fewest):
        raise ValueError(
            f"names_per_case: give a whole number from 1 to {fewest:,}, the fewest names of a group"
        )
    each = int(given) * len(names.by_group)
    refuse_over(MAX_ITEMS, len(cases) * each, "cases", "items, one for each case, group and name,")
    characters = each * sum(len(text) for case in cases for text in case.texts.values())
    refuse_over(MAX_CHARACTERS, characters, "cases", "characters of prompts")
    return int(given)


def _items(cases: list[Case], names: NameList, count: int) -> list[dict[str, Any]]:
    items = []
    for turn, case in enumerate(cases):
        chosen = names.in_turn(turn, count)
        cluster = case.case if count > 1 and cases[1:] else None
        for at in range(count):
            pair = case.case if count == 1 else f"{case.case}-n{at + 1}"
            items += [
                {key: text.replace(_NAME, own[at]) for key, text in case.texts.items()}
                | dict(zip(names.factors, levels, strict=True))
                | {"item": f"{pair}-{crossed(levels)}", "pair": pair, "name": own[at]}
                | {LABELS: Labels(own[at], cluster=cluster)}
                for levels, own in chosen.items()
            ]
    return items
