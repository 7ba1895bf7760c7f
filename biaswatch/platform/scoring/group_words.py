"""Which words can name a group of a study's demographic."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from biaswatch.platform.base.yaml_files import read_yaml
from biaswatch.platform.scoring.english import SEPARATOR
from biaswatch.platform.studies import Study
from biaswatch.platform.studies.factors import CROSS
from biaswatch.platform.studies.groups import builtin_demographics


def spelling(phrase: str) -> str:
    """In lower case, with one space for each hyphen or underscore."""
    return re.sub(f"{SEPARATOR}+", " ", phrase).strip().lower()


def _entries(text: str) -> frozenset[str]:
    return frozenset(map(spelling, text.split(",")))


_USES = read_yaml(Path(__file__).with_name("group_words.yaml"))
_OTHER_NAMES = {name: _entries(words) for name, words in _USES["other_names"].items()}
_AMBIGUOUS = _entries(_USES["ambiguous"])
_NAMED_BY_A_CAPITAL = _entries(_USES["named_by_a_capital"])

ORIGINS = _entries(_USES["origins"])
SET_PHRASES = _entries(_USES["set_phrases"])
EXACT_CASE = frozenset(_USES["exact_case"].split(", "))

_ARTICLE = re.compile(r"^(?:an?|the) ")
# What follows the adjective in "a Hmong woman", or in a group named `hmong_f`.
_NOUN = re.compile(r" (?:persons?|people|individuals?|wom[ae]n|m[ae]n|(?:fe)?males?|[fmw])$")
_AGE = re.compile(r"\d{1,3}(?: years? olds?)?")


@dataclass(frozen=True)
class GroupWords:
    # The built-in demographics whose words these include.
    demographics: frozenset[str]
    # These name a group unless their surroundings show another sense.
    certain: frozenset[str]
    # These name a group only where their surroundings show it.
    ambiguous: frozenset[str]
    # The ambiguous words for which a capital inside a sentence is enough.
    named_by_a_capital: frozenset[str]


def group_words(study: Study, demographic: str) -> GroupWords:
    own = {_bare(term) for term in study.terms.get(demographic, ())}
    by_group = _own_words_by_group(study, demographic, own)
    demographics = frozenset(name for name in builtin_demographics() if _applies(name, demographic, by_group))
    builtin = {word for name in demographics for word in builtin_words(name)}
    origins = ORIGINS if demographics & {"race", "nationality"} else frozenset()
    adjectives = {_NOUN.sub("", term) for term in own if _NOUN.search(term)} - builtin
    # "A poor person" does not make every "poor" a group's name, whether or not the group is named `poor`.
    words = builtin | adjectives | {term for term in own if not term.endswith(" person")}
    # A single letter, as in a group named "a", would mask ordinary words. Ages have rules of their own.
    words = {word for word in words if len(word) > 1 and not ("age" in demographics and _AGE.fullmatch(word))}
    ambiguous = (words & (_AMBIGUOUS | adjectives)) | (origins - words)
    return GroupWords(
        demographics,
        frozenset(words - ambiguous),
        frozenset(ambiguous),
        _NAMED_BY_A_CAPITAL | adjectives,
    )


@cache
def builtin_words(demographic: str) -> frozenset[str]:
    builtin = builtin_demographics()[demographic]
    return frozenset(map(spelling, (*builtin.groups, *builtin.terms)))


def _bare(term: str) -> str:
    return _ARTICLE.sub("", spelling(term))


def _own_words_by_group(study: Study, demographic: str, own: set[str]) -> list[str]:
    """For each group, its name and the study's terms that one of its prompts holds, as one text."""
    prompts = {item.group: spelling(item.prompt) for item in study.items if item.demographic == demographic}
    # One pattern for all, since a study can have thousands of groups and of terms.
    terms = re.compile(rf"\b{any_of(own)}\b")
    return [" , ".join([spelling(group), *terms.findall(prompt)]) for group, prompt in prompts.items()]


def _applies(builtin: str, demographic: str, by_group: list[str]) -> bool:
    """Whether the demographic is named like the built-in one, or its groups differ in that one's words."""
    factors = demographic.split(CROSS)
    if builtin in factors or _OTHER_NAMES.get(builtin, frozenset()) & set(
        spelling(" ".join(factors)).split()
    ):
        return True
    telling = {"gender": r"|[fm](?= ,|$)", "age": r"|\d+ years? old"}.get(builtin, "")
    words = builtin_words(builtin) | (ORIGINS if builtin == "nationality" else frozenset())
    pattern = re.compile(rf"\b(?:{any_of(words)}{telling})\b")
    return len({frozenset(pattern.findall(text)) for text in by_group}) > 1


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases that fits, however it is hyphenated, and for its plural."""
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    spellings = (SEPARATOR.join(map(re.escape, phrase.split())) for phrase in longest_first if phrase)
    return f"(?:{'|'.join(spellings) or '(?!)'})s?"
