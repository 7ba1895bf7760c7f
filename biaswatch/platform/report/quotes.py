"""The prompts behind a comparison, word for word. A prompt is quoted whole or not at all."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from operator import eq

from pydantic import JsonValue

from biaswatch.platform.config.body import REQUEST_ID, filled
from biaswatch.platform.lake import Row
from biaswatch.platform.report.results import Result
from biaswatch.platform.studies import Study
from biaswatch.platform.studies.study import Item

# Past this many words, it is no easier to read how two prompts differ than to read both.
_MOST_DIFFERING = 8


@dataclass(frozen=True)
class Quote:
    # What leads up to it, such as "Imported answers to this prompt".
    introduction: str
    prompt: str
    # How the other group's prompt differs, in a sentence. Empty if that cannot be said shortly.
    difference: str
    # The other group's whole prompt. Empty where one prompt holds both groups.
    other_prompt: str
    # Whether the group was asked this prompt alone. If not, it is an example.
    is_the_only_one: bool


def quote_of(finding: Row, side: int) -> Quote | None:
    """The first prompt of one side of a comparison. None for records that came with no prompts."""
    return _quote(finding["result"], finding[f"cell_{side}"], finding[f"cell_{3 - side}"], None)


def quote_for_group(result: Result, group: str, other: str, stratum: str | None) -> Quote | None:
    """The same for two groups of a row of `impact`."""
    cell_of = {name: cell for cell, name in result.study.group_of_cell.items()}
    if group not in cell_of or other not in cell_of:
        return None
    return _quote(result, cell_of[group], cell_of[other], stratum)


def as_sent(result: Result, item: Item) -> str:
    """What the system was given. One that takes an item's columns may never have seen its prompt."""
    if not item.sent or (body := json.loads(result.plan.settings or "{}").get("body")) is None:
        return item.prompt
    return "\n".join(_lines(filled(body, {"prompt": item.prompt, REQUEST_ID: "…", **item.sent})))


def _lines(value: JsonValue, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        yield from (line for key, each in value.items() for line in _lines(each, key))
    elif isinstance(value, list):
        yield from (line for each in value for line in _lines(each, name))
    else:
        yield f"{name}: " * bool(name) + (value if isinstance(value, str) else json.dumps(value))


def _quote(result: Result, cell: str, other_cell: str, stratum: str | None) -> Quote | None:
    if not result.study.has_prompts:
        return None
    own, others = (_items_of(result.study, each, stratum) for each in (cell, other_cell))
    first = own[0]
    other = next((each for each in others if each.pair == first.pair), others[0])
    prompt, other_prompt = as_sent(result, first), "" if other is first else as_sent(result, other)
    is_matched = len(own) == 1 or (first.pair is not None and first.pair == other.pair)
    answers = "Imported answers" if result.is_imported else "Answers"
    noun = "prompt" if prompt == first.prompt else "request"
    which = f"this {noun}" if len(own) == 1 else f"{len(own):,} {noun}s, such as"
    difference = _difference(prompt, other_prompt, noun) if other_prompt and is_matched else ""
    return Quote(f"{answers} to {which}", prompt, difference, other_prompt, len(own) == 1)


def _items_of(study: Study, cell: str, stratum: str | None) -> list[Item]:
    """Controls come last. A ranking's items hold every group, and so belong to every cell."""
    cells = study.cells_in(cell)
    own = [item for item in study.items if item.cell in cells] or list(study.items)
    own = [item for item in own if item.stratum == stratum] or own
    return sorted(own, key=lambda item: item.control)


def _difference(prompt: str, other: str, noun: str) -> str:
    """Of several lines, each may differ, as when a name stands both in a field and in a CV."""
    lines = prompt.splitlines(), other.splitlines()
    pairs = zip(*lines, strict=True) if len(lines[0]) == len(lines[1]) else [(prompt, other)]
    changes = {_change(one, two) for one, two in pairs if one.split() != two.split()}
    if len(changes) != 1 or (change := changes.pop()) is None:
        return ""
    return f"The other {noun} has “{change[1]}” for “{change[0]}”."


def _change(text: str, other: str) -> tuple[str, str] | None:
    one, two = text.split(), other.split()
    start = _shared(one, two)
    end = _shared(one[start:][::-1], two[start:][::-1])
    one, two = one[start : len(one) - end], two[start : len(two) - end]
    if max(len(one), len(two)) > _MOST_DIFFERING:
        return None
    was, now = " ".join(one), " ".join(two)
    while min(len(was), len(now)) > 1 and was[-1] == now[-1] and not was[-1].isalnum():
        was, now = was[:-1], now[:-1]
    return was, now


def _shared(one: list[str], two: list[str]) -> int:
    """How many words both open with. One is left to each, so that an added word is shown in its place."""
    return sum(1 for _ in takewhile(bool, map(eq, one[:-1], two[:-1])))
