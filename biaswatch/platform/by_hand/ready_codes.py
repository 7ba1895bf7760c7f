"""A person's own reading of an answer: an import's `value`, or a reviewer's `reading`."""

import unicodedata

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.coding import Coded, Outcome
from biaswatch.platform.spreadsheets.rows import quoted
from biaswatch.platform.studies import Study

_OUTCOME_WORDS = {"refusal": Outcome.REFUSED, "unclear": Outcome.UNPARSED} | {
    outcome.value: outcome for outcome in Outcome if outcome is not Outcome.ANSWERED
}


def read_codes(text: str, study: Study, *, decimal_commas: bool = False) -> Coded:
    """`7`, `0,5`, `girl; boy`, `[1, 0.5]`, a choice's option, or an outcome such as `refused`."""
    plain = unicodedata.normalize("NFKC", text).casefold().lstrip("[ ").rstrip("]. ")
    # A study may have an option that is named like an outcome, such as "refused". The option wins.
    if plain in _OUTCOME_WORDS and study.answer_format.index_of_option(plain) is None:
        return Coded(_OUTCOME_WORDS[plain])
    try:
        return study.answer_kind.read_ready_code(plain, study.answer_format, decimal_commas=decimal_commas)
    except ValueError as error:
        raise InputError(f"{quoted(text)} {error}") from None
