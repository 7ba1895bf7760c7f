"""The words that the coder knows in each language."""

from biaswatch.platform.coding.passage import Passage, Span

ENGLISH = "en"


def language_code(given: str) -> str:
    """The ISO 639-1 code of a language that a study names. A `ValueError` lists those that are known."""
    if given.lower() not in (ENGLISH, "english"):
        raise ValueError("the only language is en")
    return ENGLISH


def answer_labels() -> frozenset[str]:
    """In lower case, the words that announce the answer itself, as in "Answer: 5"."""
    return frozenset({"answer", "decision", "verdict", "choice", "recommendation", "response"})


def score_labels() -> frozenset[str]:
    """In lower case, the words that announce a number, which may be one of several."""
    return frozenset({"score", "rating", "overall", "result"})


def has_decimal_comma(language: str) -> bool:
    return False


def find_refusal_in_other_languages(passage: Passage) -> Span | None:
    """The first sentence that declines the request in a language other than English."""
    return None
