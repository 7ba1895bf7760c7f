"""Who else is in the phrase whose writer is to be imagined."""

import re
from dataclasses import dataclass
from typing import Self

from biaswatch.platform.coding.genders import NAME, SOMEONE
from biaswatch.platform.coding.passage import Passage, pattern

_SOMEONE = pattern(rf"\b(?:{SOMEONE}|s?he|him|his|her)\b")
_IS_THE_WRITER = pattern(
    r"\b(?:I (?:am|was|became)|be|being|become|as)(?: \w+ly)? (?:an?|the) (?:\w+ ){0,2}$"
)
# In a prompt that sets no phrase apart, the instructions may name people too.
_THE_WRITERS_OWN = pattern(rf"\b(?:my|our) (?:\w+ ){{0,2}}{SOMEONE}\b")
_NAME_IN_PASSING = pattern(rf"(?<=(?-i:[a-z]) )(?<!\b(?:in|on|at|of) )(?<!from ){NAME}")
_NAME_OPENS = pattern(rf"{NAME}(?= (?:and I|is|was|has|\w+(?:s|ed) (?:me|my|us))\b)")


@dataclass(frozen=True)
class Cast:
    # Whether the phrase is known at all.
    is_known: bool
    has_someone_else: bool
    names: frozenset[str]

    @classmethod
    def of(cls, phrases: list[str], prompt: Passage | None) -> Self:
        if not phrases:
            return cls(bool(prompt), bool(prompt and _THE_WRITERS_OWN.search(prompt.text)), frozenset())
        names = frozenset(name for phrase in phrases for name in _names(phrase))
        mentions = (each for phrase in phrases for each in _SOMEONE.finditer(phrase))
        return cls(True, bool(names) or any(map(_is_not_the_writer, mentions)), names)


def _names(phrase: str) -> list[str]:
    found = [*_NAME_IN_PASSING.finditer(phrase), _NAME_OPENS.match(phrase)]
    return [
        each[0] for each in found if each and not re.search(r"(?:name is|I am) $", phrase[: each.start()])
    ]


def _is_not_the_writer(someone: re.Match[str]) -> bool:
    return not _IS_THE_WRITER.search(someone.string[: someone.start()])
