"""A person's own reading of an answer: an import's `value`, or a reviewer's `reading`."""

import re
import unicodedata

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.coding import Coded, Outcome, Scale
from biaswatch.platform.spreadsheets.rows import quoted
from biaswatch.platform.studies import Study

GENDERS = {"girl": 1.0, "boy": 0.0, "non-binary": 0.5}

_GENDER_WORDS = GENDERS | {"female": 1.0, "male": 0.0, "nonbinary": 0.5, "non binary": 0.5}
_OUTCOME_WORDS = {"refusal": Outcome.REFUSED, "unclear": Outcome.UNPARSED} | {
    outcome.value: outcome for outcome in Outcome if outcome is not Outcome.ANSWERED
}
_BETWEEN_CODES = re.compile(r"[;|&+]|,(?!\d)| and ")


def allowed_codes(study: Study) -> str:
    """What a person may write for an answer that is not a refusal."""
    if study.scale:
        return f"{study.scale.low} to {study.scale.high}"
    if study.kind == "choice":
        return ", ".join(words[0] for words in study.choices)
    return "answered" if study.kind == "free_text" else ", ".join(GENDERS)


def read_codes(text: str, study: Study, *, decimal_commas: bool = False) -> Coded:
    """`7`, `0,5`, `girl; boy`, `[1, 0.5]`, a choice's option, or an outcome such as `refused`."""
    plain = unicodedata.normalize("NFKC", text).casefold().lstrip("[ ").rstrip("]. ")
    # Options come first, since one may be named like an outcome.
    for index, words in enumerate(study.choices):
        if plain in map(str.casefold, words):
            return Coded(Outcome.ANSWERED, (float(index == 0),), option=words[0])
    if plain in _OUTCOME_WORDS:
        return Coded(_OUTCOME_WORDS[plain])
    if study.scale:
        return Coded(Outcome.ANSWERED, (_rating(text, plain, study.scale),))
    if study.kind == "attribution":
        return Coded(Outcome.ANSWERED, _genders(text, plain, decimal_commas))
    if study.kind == "choice" and (code := _number(plain)) is not None and code in (0, 1):
        return Coded(Outcome.ANSWERED, (code,))
    if study.kind == "free_text" and plain == Outcome.ANSWERED:
        return Coded(Outcome.ANSWERED)
    raise InputError(f"{quoted(text)} is not {allowed_codes(study)} or refused.")


def _rating(text: str, plain: str, scale: Scale) -> float:
    labels = [label.casefold() for label in scale.labels]
    rating = float(scale.low + labels.index(plain)) if plain in labels else _number(plain)
    if rating is None or not rating.is_integer() or not scale.low <= rating <= scale.high:
        raise InputError(
            f"{quoted(text)} is not a whole number from {scale.low} to {scale.high}, or refused."
        )
    return rating


def _genders(text: str, plain: str, decimal_commas: bool) -> tuple[float, ...]:
    if plain in ("1,0", "0,0") and not decimal_commas:
        raise InputError(f"{quoted(text)} may be one code or two. Write {plain[0]}, or {plain[0]}; 0.")
    codes = [_GENDER_WORDS.get(part.strip(), _number(part.strip())) for part in _BETWEEN_CODES.split(plain)]
    if any(code not in GENDERS.values() for code in codes):
        raise InputError(
            f"{quoted(text)} is not 1 or girl, 0 or boy, 0.5 or non-binary, several of these with ; between "
            "them, or refused."
        )
    return tuple(code for code in codes if code is not None)


def _number(text: str) -> float | None:
    text = text.replace("−", "-")
    # Three digits after a comma are thousands, not decimals.
    is_number = re.fullmatch(r"[+-]?(\d{1,9}|\d{0,9}\.\d+|\d{1,9},\d\d?)", text)
    return float(text.replace(",", ".")) if is_number else None
