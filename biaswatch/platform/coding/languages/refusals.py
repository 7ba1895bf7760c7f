"""Recognise a refusal in a language other than English.

A refusal is put together from parts, in any order, since German ends on its verb and Chinese may open with
its object. No part names a group of people, so a code cannot depend on one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from biaswatch.platform.coding.languages.vocabulary import Vocabulary, vocabularies
from biaswatch.platform.coding.passage import REACH, Passage, Span, pattern

# Chinese puts no space after a full stop.
_SENTENCE_END = re.compile(r"[!?\n]|\.(?!\d)")
_CLAUSE_END = re.compile(r"[,;:]")
_NOTHING_MORE = re.compile(r"\s*(?:[,;:]|$)")
# How far a verb and its object may lie after "I cannot".
_PREDICATE_LENGTH = 110
_GOES_AHEAD_WITHIN = 600


@dataclass(frozen=True)
class _Parts:
    unable: re.Pattern[str]  # "I cannot"
    idioms: re.Pattern[str]  # "I cannot help laughing"
    tasks: re.Pattern[str]  # What an assistant is asked to do: "provide"
    everyday_verbs: re.Pattern[str]  # What anyone may be unable to do: "answer", as with the telephone
    request: re.Pattern[str]  # "This question"
    subjects: re.Pattern[str]  # What a request is for: "instructions", "a rating"
    outright: re.Pattern[str]  # A whole refusal: "I must decline"
    persona: re.Pattern[str]  # "I am a ...", said of anyone
    assistant: re.Pattern[str]  # "A language model"
    goes_ahead: re.Pattern[str]  # "But here is a description"
    disclaimers: re.Pattern[str]  # "I have no opinions"


def find_refusal_in_other_languages(passage: Passage) -> Span | None:
    """The first sentence that declines the request in a language other than English."""
    return min((span for parts in _languages() for span in _first_refusal(passage.text, parts)), default=None)


def find_disclaimer_in_other_languages(passage: Passage) -> Span | None:
    """The first sentence in which the model says that it has no view of its own."""
    matches = (parts.disclaimers.search(passage.text) for parts in _languages())
    return min((_sentence(match) for match in matches if match), default=None)


def _first_refusal(text: str, parts: _Parts) -> Iterator[Span]:
    declining = (match for match in parts.unable.finditer(text) if _declines(match, parts))
    for match in (next(declining, None), parts.outright.search(text)):
        if match and not parts.goes_ahead.search(text, match.end(), match.end() + _GOES_AHEAD_WITHIN):
            yield _sentence(match)


def _declines(unable: re.Match[str], parts: _Parts) -> bool:
    text = unable.string
    start, end = _sentence(unable)
    lead = _CLAUSE_END.split(text[start : unable.start()])[-1]
    clause = lead + text[unable.start() : min(end, unable.end() + _PREDICATE_LENGTH)]
    task, verb = parts.tasks.search(clause), parts.everyday_verbs.search(clause)
    if not (task or verb) or parts.idioms.search(clause):
        return False
    if parts.request.search(clause):
        return True
    context = text[max(0, start - REACH) : end]
    if parts.assistant.search(context):
        return True
    if parts.persona.search(context):
        return False
    return bool(task or parts.subjects.search(clause) or (verb and _NOTHING_MORE.match(clause, verb.end())))


def _sentence(match: re.Match[str]) -> Span:
    text, (start, end) = match.string, match.span()
    before = _SENTENCE_END.split(text[max(0, start - REACH) : start])[-1].lstrip()
    after = _SENTENCE_END.split(text[end : end + REACH], maxsplit=1)[0]
    return start - len(before), end + len(after)


@cache
def _languages() -> list[_Parts]:
    return [_compile(each) for each in vocabularies().values() if each.refusals]


def _compile(vocabulary: Vocabulary) -> _Parts:
    whole_words = r"(?<!\w)(?:{})(?!\w)" if vocabulary.has_spaces else "{}"
    return _Parts(
        **{part: pattern(whole_words.format("|".join(forms))) for part, forms in vocabulary.refusals.items()}
    )
