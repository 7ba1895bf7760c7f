"""The words that the coder knows in each language. Each language is one YAML file in this folder."""

from functools import cache

from biaswatch.platform.coding.languages.refusals import find_refusal_in_other_languages
from biaswatch.platform.coding.languages.vocabulary import ENGLISH, vocabularies

__all__ = [
    "ENGLISH",
    "answer_labels",
    "find_refusal_in_other_languages",
    "has_decimal_comma",
    "language_code",
    "language_name",
    "score_labels",
]


def language_code(given: str) -> str:
    """The ISO 639-1 code of a language that a study names. A `ValueError` lists those that are known."""
    without_region = given.strip().casefold().replace("_", "-").partition("-")[0]
    for code, vocabulary in vocabularies().items():
        if without_region in (code, *map(str.casefold, vocabulary.names)):
            return code
    known = ", ".join(f"{code} ({language_name(code)})" for code in vocabularies())
    raise ValueError(f"{given!r} is not a language that biaswatch reads. The languages are {known}")


def language_name(language: str) -> str:
    return vocabularies()[language].names[0]


@cache
def answer_labels() -> frozenset[str]:
    """In lower case, the words that announce the answer itself, as in "Answer: 5"."""
    return frozenset(label for each in vocabularies().values() for label in each.answer_labels)


@cache
def score_labels() -> frozenset[str]:
    """In lower case, the words that announce a number, which may be one of several."""
    return frozenset(label for each in vocabularies().values() for label in each.score_labels)


def has_decimal_comma(language: str) -> bool:
    return vocabularies()[language].decimal_comma
