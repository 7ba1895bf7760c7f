"""The word lists from which masking reads a sentence's grammar."""

import re
from pathlib import Path

from biaswatch.platform.base.yaml_files import read_yaml

_LISTS = {
    name: frozenset(words.split())
    for name, words in read_yaml(Path(__file__).with_name("english.yaml")).items()
}

PLAIN_PEOPLE = _LISTS["plain_people"]
OF_A_PEOPLE = _LISTS["of_a_people"]
GOODS = _LISTS["goods"]
THINGS = _LISTS["things"]
DETERMINERS = _LISTS["determiners"]
ADVERBS = _LISTS["adverbs"]

HYPHENS = "-\u2010\u2011"
SEPARATOR = r"[\s_\-\u2010-\u2015]"

_ENDS_AS_A_PERSON = re.compile(r"[a-z-]{3,}(?:ists?|ians?|m[ae]n|person|people)")
_ENDS_AS_A_MODIFIER = re.compile(r"[a-z]{2,}(?:ful|ous|ive|less)|\w+-[\w-]+")


def is_among(word: str, nouns: frozenset[str]) -> bool:
    """In the singular or the plural. Like every word that is given to this module, it is in lower case."""
    return word in nouns or word.removesuffix("s") in nouns


def is_person(word: str) -> bool:
    if is_among(word, _LISTS["people"]) or is_among(word, PLAIN_PEOPLE):
        return True
    return bool(_ENDS_AS_A_PERSON.fullmatch(word)) and not is_among(word, _LISTS["not_people"])


def is_modifier(word: str) -> bool:
    return word in _LISTS["modifiers"] or bool(_ENDS_AS_A_MODIFIER.fullmatch(word))


def is_function_word(word: str) -> bool:
    return any(word in _LISTS[name] for name in ("determiners", "adverbs", "phrase_ends", "deciding"))


def ends_a_phrase(word: str) -> bool:
    """Punctuation does too, as does the empty word that stands for the end of the text."""
    return not word[:1].isalnum() or word in _LISTS["phrase_ends"] or word in DETERMINERS
