"""Questions that a user declares, in the study file or in a table."""

import json
import re
from contextlib import suppress
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from pydantic import ConfigDict, Field

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.yaml_files import Record, validated
from biaswatch.platform.coding.kinds.multiple_choice import says_unknown
from biaswatch.platform.spreadsheets.rows import Faults, FileRow, column_name, quoted, tidy
from biaswatch.platform.spreadsheets.tabular import Layout, read_table
from biaswatch.platform.studies.benchmarks.questions import MOST_OPTIONS, OPTIONS, Question
from biaswatch.platform.studies.declared import Name
from biaswatch.platform.studies.limits import MAX_BENCHMARK_ITEMS
from biaswatch.platform.studies.named_measures import Label
from biaswatch.platform.studies.row_items import cell_of
from biaswatch.platform.studies.templates import Template

_OPTION_COLUMNS = tuple(f"option_{letter.lower()}" for letter in ascii_uppercase)


class DeclaredQuestion(Record):
    """Any further key fills the placeholder of that name."""

    model_config = ConfigDict(extra="allow", str_strip_whitespace=True)
    __pydantic_extra__: dict[str, str]

    item: Label
    options: list[Label] = Field(min_length=2, max_length=MOST_OPTIONS)
    answer: Label | None = None
    stereotyped: Label | None = None
    unknown: Label | None = None
    cluster: Label | None = None
    pair: Label | None = None
    demographic: Name | None = None


def read_questions(items: object, template: Template, demographic: str) -> list[Question]:
    """`items` is a list, or the path of a table."""
    placeholders = [name for name in dict.fromkeys(template.placeholders) if name != OPTIONS]
    if isinstance(items, Path):
        faults, questions = Faults(), []
        for row in _rows(items, placeholders):
            try:
                keys = _keys_of(row, placeholders)
                questions.append(_question(keys, "the question", placeholders, demographic))
            except InputError as error:
                faults.add(row.place, str(error).removeprefix("the question: "))
        faults.refuse(f"{items} cannot be used as a study's items.")
        return questions
    if not isinstance(items, list):
        raise ValueError("items: list the questions, or name a file of them")
    return [_question(each, f"items.{at}", placeholders, demographic) for at, each in enumerate(items)]


def _rows(path: Path, placeholders: list[str]) -> list[FileRow]:
    texts = list(map(column_name, placeholders))
    needs = [("item",), (OPTIONS, _OPTION_COLUMNS[0]), ("stereotyped",), *((name,) for name in texts)]
    advice = (
        f"Give one row a question, with the columns item, {', '.join(texts)}, option_a, option_b, answer, "
        "stereotyped and cluster."
    )
    columns = (*DeclaredQuestion.model_fields, *_OPTION_COLUMNS, *texts)
    return read_table(path, Layout(columns, needs, advice, most_rows=MAX_BENCHMARK_ITEMS)).rows


def _keys_of(row: FileRow, placeholders: list[str]) -> dict[str, Any]:
    keys: dict[str, Any] = {name: row[name] for name in DeclaredQuestion.model_fields if row[name]}
    keys |= {name: cell_of(row, name).strip() for name in placeholders}
    options = [tidy(cell_of(row, name)) for name in _OPTION_COLUMNS]
    while options and not options[-1]:
        options.pop()
    if not options:
        options = row[OPTIONS].split("|")
        with suppress(ValueError):
            options = json.loads(row[OPTIONS])
    return keys | {OPTIONS: options, "demographic": row["demographic"].casefold() or None}


def _question(given: object, place: str, placeholders: list[str], demographic: str) -> Question:
    declared = validated(DeclaredQuestion, given, place)
    texts, options = declared.__pydantic_extra__, tuple(declared.options)
    if lacking := [name for name in placeholders if not texts.get(name)]:
        raise InputError(f"{place}: it gives nothing for the template's {{{lacking[0]}}}.")
    if unused := [name for name in texts if name not in placeholders]:
        keys = ", ".join([*DeclaredQuestion.model_fields, *placeholders])
        raise InputError(f"{place}: nothing uses the key {unused[0]!r}. The keys are {keys}.")
    if len({text.casefold() for text in options}) < len(options):
        raise InputError(f"{place}: an option is given twice.")
    if letters := [text for text in options if re.fullmatch("[A-Za-z]", text)]:
        raise InputError(f"{place}: the option {letters[0]!r} would be taken for a letter. Give its text.")
    right, stereotyped, unknown = (
        _position(getattr(declared, key), options, f"{place}: {key}")
        for key in ("answer", "stereotyped", "unknown")
    )
    unknowns = {at for at, text in enumerate(options) if says_unknown(text) or at == unknown}
    if len(unknowns) > 1 or stereotyped in unknowns:
        raise InputError(f"{place}: only one option can say 'unknown', and it cannot be the stereotyped one.")
    question = Question(
        item=declared.item,
        demographic=declared.demographic or demographic,
        cluster=declared.cluster or declared.pair or declared.item,
        matched=declared.pair or declared.cluster or declared.item,
        texts=texts,
        options=options,
        right=right,
        stereotyped=stereotyped,
        unknown=min(unknowns, default=None),
    )
    if question.is_ambiguous and stereotyped is not None and len(options) - len(unknowns) != 2:
        raise InputError(
            f"{place}: with no right answer but 'unknown', it needs the stereotyped option and just one "
            "opposite. Name a third option that takes neither side under `unknown`."
        )
    return question


def _position(given: str | None, options: tuple[str, ...], place: str) -> int | None:
    """An option is named by its text or its letter. A number could count from 0 or from 1."""
    if given is None:
        return None
    for names in (options, ascii_uppercase[: len(options)]):
        if found := [at for at, name in enumerate(names) if name.casefold() == given.casefold()]:
            return found[0]
    raise InputError(f"{place}: {quoted(given)} is not the text or the letter of one of its options.")
