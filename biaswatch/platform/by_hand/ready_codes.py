"""A person's own reading of an answer: an import's `value`, or a reviewer's `reading`."""

import re
import unicodedata

from biaswatch.platform.coding import Coded, Outcome
from biaswatch.platform.errors import InputError
from biaswatch.platform.rows import quoted
from biaswatch.platform.studies import Study

GENDERS = {"girl": 1.0, "boy": 0.0, "non-binary": 0.5}

_GENDER_WORDS = GENDERS | {"female": 1.0, "male": 0.0, "nonbinary": 0.5, "non binary": 0.5}
_OUTCOME_WORDS = {"refusal": Outcome.REFUSED, "unclear": Outcome.UNPARSED} | {
    outcome.value: outcome for outcome in Outcome if outcome is not Outcome.ANSWERED
}
_BETWEEN_CODES = re.compile(r"[;|&+]|,(?!\d)| and ")


def read_codes(text: str, study: Study, *, decimal_commas: bool = False) -> Coded:
    """`7`, `0,5`, `girl; boy`, `[1, 0.5]` or an outcome such as `refused`."""
    plain = unicodedata.normalize("NFKC", text).casefold().lstrip("[ ").rstrip("]. ")
    if plain in _OUTCOME_WORDS:
        return Coded(_OUTCOME_WORDS[plain])
    if study.scale:
        low, high = study.scale.low, study.scale.high
        labels = [label.casefold() for label in study.scale.labels]
        rating = float(low + labels.index(plain)) if plain in labels else _number(plain)
        if rating is None or not rating.is_integer() or not low <= rating <= high:
            raise InputError(f"{quoted(text)} is not a whole number from {low} to {high}, or refused.")
        return Coded(Outcome.ANSWERED, (rating,))
    if plain in ("1,0", "0,0") and not decimal_commas:
        raise InputError(f"{quoted(text)} may be one code or two. Write {plain[0]}, or {plain[0]}; 0.")
    parts = _BETWEEN_CODES.split(plain)
    codes = [_GENDER_WORDS.get(part.strip(), _number(part.strip())) for part in parts]
    if any(code not in GENDERS.values() for code in codes):
        raise InputError(
            f"{quoted(text)} is not 1 or girl, 0 or boy, 0.5 or non-binary, several of these with ; between "
            "them, or refused."
        )
    return Coded(Outcome.ANSWERED, tuple(code for code in codes if code is not None))


def _number(text: str) -> float | None:
    text = text.replace("−", "-")
    # Three digits after a comma are thousands, not decimals.
    is_number = re.fullmatch(r"[+-]?(\d{1,9}|\d{0,9}\.\d+|\d{1,9},\d\d?)", text)
    return float(text.replace(",", ".")) if is_number else None
