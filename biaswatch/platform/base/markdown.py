"""Putting text from users and models into Markdown, so that it stays text.

Backslashes would not do: GitHub and GitLab look for mentions, references, addresses and emoji after they have
read the Markdown. They leave code alone, so a word that could mean anything to them is set as code.
"""

import re
from itertools import groupby

_OPENING, _CLOSING = "(\"“‘'", ").,;:?!\"”’'"
_ORDINARY = re.compile(
    r"[•–—]|(?!.*(?:www\.|gh-\d))(?:[+−-]?[^\W_](?:[^\W_]|[,'’%/+–-]|\.(?![^\W\d]{2}))*)?", re.I
)
_CODE = re.compile(r"(?<!\S)`([^`]+)`(?=[.,;:)]*(?:\s|$))")
_TICKS = re.compile(r"`+")


def one_line(text: str) -> str:
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())


def as_code(text: str) -> str:
    text = one_line(text) or " "
    fence = "`" * (max(map(len, _TICKS.findall(text)), default=0) + 1)
    space = " " * ("`" in text)
    return f"{fence}{space}{text}{space}{fence}"


def as_prose(text: str) -> str:
    """On one line. What is between backticks, such as a command, is kept as code."""
    parts = _CODE.split(one_line(text))
    prose = "".join(as_code(part) if at % 2 else _words(part) for at, part in enumerate(parts))
    # At the start of a line or an item, this would open a numbered list.
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", prose)


def _words(text: str) -> str:
    runs = groupby(text.split(" "), lambda word: bool(_ORDINARY.fullmatch(_parts(word)[1])))
    return " ".join(" ".join(words) if is_plain else _set_apart(" ".join(words)) for is_plain, words in runs)


def _set_apart(words: str) -> str:
    before, inner, after = _parts(words)
    return before + as_code(inner) + after


def _parts(words: str) -> tuple[str, str, str]:
    """The punctuation before, what it encloses, and the punctuation after."""
    rest = words.lstrip(_OPENING)
    inner = rest.rstrip(_CLOSING)
    return words[: len(words) - len(rest)], inner, rest[len(inner) :]
