"""Code outside the kinds asks a kind what to do. If it went by a kind's name, it would miss a new kind."""

import ast
import re
from pathlib import Path
from typing import get_args

import pytest

import biaswatch
from biaswatch.platform.coding import kinds
from biaswatch.platform.coding.kinds import KINDS
from biaswatch.platform.lake.table import ColumnType
from biaswatch.platform.studies import builtin_studies, starter

SOURCE = Path(biaswatch.__file__).parent
NAMES = {*KINDS, *(kind.measure for kind in KINDS.values() if not kind.is_scored)}
MODULES = {type(kind).__module__ for kind in KINDS.values()}
CLASSES = {type(kind).__name__ for kind in KINDS.values()}


def names_in(code):
    """A name that a built-in study or a column's type shares counts only near the word `kind`."""
    return NAMES if re.search(r"(?i)kind", code) else NAMES - {*builtin_studies(), *get_args(ColumnType)}


def values_that_decide(node):
    match node:
        case ast.Compare():
            return [node.left, *node.comparators]
        case ast.Tuple() | ast.List() | ast.Set():
            return node.elts
        case ast.Dict():
            return node.keys
        case ast.Subscript():
            return [node.slice]
        case ast.MatchValue() | ast.keyword(arg="kind" | "measure"):
            return [node.value]
    return []


def branches_in_python(code):
    lines, found = code.splitlines(), set()
    for node in ast.walk(ast.parse(code)):
        for value in values_that_decide(node):
            is_a_name = isinstance(value, ast.Constant) and value.value in NAMES
            if is_a_name and value.value in names_in(lines[value.lineno - 1]):
                found.add(value.lineno)
        if isinstance(node, ast.ImportFrom) and node.module in {kinds.__name__, *MODULES}:
            found |= {alias.lineno for alias in node.names if alias.name in CLASSES}
    return sorted(found)


def branches_in_text(code):
    return [
        number
        for number, line in enumerate(code.splitlines(), 1)
        if names_in(line) & set(re.findall(r"""["'](\w+)["']""", line))
    ]


def test_no_source_outside_the_kinds_goes_by_a_kinds_name():
    searches = {"*.py": branches_in_python, "*.jinja": branches_in_text, "*.sql": branches_in_text}
    found = [
        f"{path.relative_to(SOURCE)}:{line}"
        for pattern, branches_in in searches.items()
        for path in SOURCE.rglob(pattern)
        # The starter study guesses from a file's headers, one of which may well be "rating".
        if path.parent != Path(kinds.__file__).parent and path != Path(starter.__file__)
        for line in branches_in(path.read_text())
    ]
    assert found == [], "Give AnswerKind a member for this, and ask the study's `answer_kind`."


@pytest.mark.parametrize(
    ("branches_in", "code"),
    [
        (branches_in_python, 'study.kind == "attribution"'),
        (branches_in_python, 'study.measure != "inclusivity"'),
        (branches_in_python, 'name in ("rating", "refusal")'),
        (branches_in_python, 'CAPS = {"free_text": 64}'),
        (branches_in_python, 'rows.filter(measure="choice")'),
        (branches_in_python, "from biaswatch.platform.coding.kinds.rating import Rating"),
        (branches_in_text, '{% if study.kind == "choice" %}'),
        (branches_in_text, "where measure = 'rating'"),
    ],
)
def test_the_search_finds_each_way_to_branch(branches_in, code):
    assert branches_in(code) == [1]
