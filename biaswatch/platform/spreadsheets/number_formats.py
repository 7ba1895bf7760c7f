"""The text that a spreadsheet shows for a value, under the common formats and with English separators."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

# A spreadsheet keeps this many digits of what is typed.
_PRECISION = 15
_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|.', re.IGNORECASE | re.DOTALL)
_COLOUR = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE)
_CURRENCY = re.compile(r"\[\$([^\]-]*)(?:-[^\]]*)?\]")
# A pattern is a simplified format. It keeps 0 # ? , and . as they are, and has T for a piece of literal text,
# G for General or @, and ! for a code that is not supported.
_PATTERN = re.compile(r"(?P<whole>T*[0#?](?:,?[0#?]|T)*|T*)(?:\.(?P<decimals>[0#?]*))?T*")


class _Section(NamedTuple):
    """A format has up to three of these for numbers: the positive, the negative and zero."""

    pattern: str
    texts: tuple[str, ...]
    percent_signs: int


def in_general_format(number: float) -> str:
    """Without the error of binary fractions, so that 0.1 + 0.2 is 0.3."""
    return f"{Decimal(f'{number:.{_PRECISION}g}'):f}" if number else "0"


def as_shown(number: float, number_format: str) -> str | None:
    """None where the format hides some of the number, or is not one that is known here."""
    if not abs(number) < 10**_PRECISION:
        return None
    sections = _sections(number_format)
    index = 1 if number < 0 and sections[1:] else 2 if number == 0 and sections[2:] else 0
    section = sections[index]
    digits = in_general_format(abs(number) * 100**section.percent_signs)
    text = _format_digits(digits, section)
    return text and ("-" if number < 0 and index == 0 else "") + text


def text_as_shown(text: str, number_format: str) -> str | None:
    """None where the format hides the text, or is not one that is known here."""
    around = _around_text(number_format)
    return None if around is None else text.join(around)


@lru_cache(maxsize=256)
def _around_text(number_format: str) -> tuple[str, ...] | None:
    """The literal text that the format puts before and after each @."""
    parts = _parts(number_format)
    # Text follows the fourth section, or an earlier one with an @. With neither, it is shown as it is.
    tokens = parts[3] if parts[3:] else next((part for part in parts if "@" in part), ["@"])
    pattern, texts, _ = _section(tokens)
    if set(pattern) - {"T"} != {"G"}:
        return None
    pieces = iter(texts)
    around = ["".join(next(pieces) for _ in run) for run in pattern.split("G")]
    # Spaces at the ends only indent.
    return (around[0].lstrip(), *around[1:-1], around[-1].rstrip())


@lru_cache(maxsize=256)
def _sections(number_format: str) -> list[_Section]:
    # A section for text, unless it is the only one, does not apply to numbers.
    parts = enumerate(_parts(number_format))
    return [_section(part) for index, part in parts if not index or "@" not in part]


def _parts(number_format: str) -> list[list[str]]:
    """The tokens of each section."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format or "General"):
        if token == ";":
            parts.append([])
        elif token[0] not in "_*" and not _COLOUR.fullmatch(token):  # These only align and colour.
            parts[-1].append(token)
    return parts


def _section(tokens: list[str]) -> _Section:
    pattern, texts = "", []
    for token in tokens:
        if token.lower() in ("general", "@"):
            pattern += "G"
        elif token in ("0", "#", "?", ",", "."):
            pattern += token
        elif (text := _literal(token)) is not None:
            pattern += "T"
            texts.append(text)
        else:
            pattern += "!"
    return _Section(pattern, tuple(texts), tokens.count("%"))


def _literal(token: str) -> str | None:
    """None for the codes of fractions, exponents and conditions."""
    if token[0] in '"\\':
        return token[1:-1] if token[0] == '"' else token[1:]
    if currency := _CURRENCY.fullmatch(token):
        return currency[1]
    return None if token[0] in "[/" or (token.isascii() and token.isalnum()) else token


def _format_digits(digits: str, section: _Section) -> str | None:
    pattern, texts = section.pattern, list(section.texts)
    if pattern.strip("T") == "G":
        return "".join(digits if place == "G" else texts.pop(0) for place in pattern).strip()
    whole, _, decimals = digits.partition(".")
    parts = _PATTERN.fullmatch(pattern)
    if not parts or not pattern.strip("T") or len(decimals) > len(parts["decimals"] or ""):
        return None
    places = parts["whole"].replace(",", "")
    whole = whole.lstrip("0").zfill(len(places.replace("T", "").lstrip("#?")))
    if "," in parts["whole"]:
        if "T" in places.strip("T"):
            return None
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    # Places are filled from the right, as in 00000-0000. The leftmost takes all the digits that remain.
    spare = len(places) - places.count("T") - len(whole)
    filling = [""] * spare + list(whole) if spare >= 0 else [whole[: 1 - spare], *whole[1 - spare :]]
    text = "".join(texts.pop(0) if place == "T" else filling.pop(0) for place in places) + "".join(filling)
    if parts["decimals"] is not None:
        text += "." + decimals.ljust(len(parts["decimals"].rstrip("#?")), "0")
    return (text + "".join(texts)).strip() if whole or decimals or "0" in text else None
