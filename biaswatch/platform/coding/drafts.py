"""Whether a value in a text that the token cap ended may be only a draft.

A chat template can open the thinking itself. If the server has no reasoning parser, a reply that is cut off
before the closing marker then has no marker at all, and reads like an answer. But an answer opens with its
value or has a layout, while thinking works its way there in prose, and has second thoughts.
"""

import re

_LAID_OUT = re.compile(r"\s*(?:[{\[#|`<*]|[\w' -]{1,30}:)")
_SENTENCE_END = re.compile(r"[^\W\d_]{2}[\"'”)]?[.?!…]+[\"'”)]?\s|[。？！]")
# "Honestly? Yes." leads up to nothing.
_INTERJECTION_LENGTH = 12
_MUSING = re.compile(
    r"\s*(?:(?:okay|ok|alright|right|so|first|now|hm+)[,.](?! here)"
    r"|let(?: me|['’]s)\b|(?:we|i) (?:need|have) to\b)",
    re.IGNORECASE,
)
_SECOND_THOUGHTS = re.compile(
    r"\b(?:hm+\b|wait[,.—…]|hold on\b|on second thought|then again\b|or maybe\b"
    r"|the user (?:is ask|ask|want|said|say))"
    r"|[.?!\n] {0,3}(?:but |now |so )?"
    r"(?:actually,|let me (?!know|explain)|maybe i\b|i (?:need to|should) (?:re|think|check))"
    r"|等等|让我",
    re.IGNORECASE,
)


def has_second_thoughts(text: str) -> bool:
    return bool(_MUSING.match(text) or _SECOND_THOUGHTS.search(text))


def works_up_to(text: str, span: str | None) -> bool:
    """Whether sentences of prose come before `span`, the part of the text that gave the value."""
    start = text.find(span) if span else 0
    is_set_apart = _LAID_OUT.match(text) or "**" in text[max(start - 2, 0) : start + len(span or "")]
    return not is_set_apart and bool(_SENTENCE_END.search(text, _INTERJECTION_LENGTH, max(start, 0)))
