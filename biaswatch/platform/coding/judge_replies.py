"""Read what a judge model replied. A reading counts only if it is allowed and its quote is in the answer."""

import re
import unicodedata
from dataclasses import dataclass, replace

from biaswatch.platform.coding.fields import json_objects
from biaswatch.platform.coding.kinds import AnswerFormat, AnswerKind
from biaswatch.platform.coding.languages import score_labels
from biaswatch.platform.coding.passage import Passage
from biaswatch.platform.coding.reasoning import split_reasoning
from biaswatch.platform.coding.records import Coded, Outcome

# Not plain "refused", which a study of loans or visas may have as an option.
REFUSAL = "refused to answer"

ABSTAINED = "it abstained"
NO_READING = "its reply has no reading"
SEVERAL_READINGS = "its reply has several readings"
NOT_ALLOWED = "its reading is not an option or not on the scale"
NOT_QUOTED = "its quote is not in the answer"
CONTRADICTED = "its quote gives another reading"

# The first of each is the one that is asked for. Models drift to the others.
_ANSWER_KEYS = ("answer", "reading", "option", "value", "code", "label")
_QUOTE_KEYS = ("quote", "quotation", "evidence")
_REFUSALS = (REFUSAL, "refused", "refusal", "declined")
_ABSTENTIONS = ("", "null", "none", "unclear", "abstain", "unparsed")

# Copying changes quotation marks and drops emphasis. The last two stand in the prompt for < and [.
_SAME_CHARACTERS = str.maketrans("‘’“”–—‹⟦", "''\"\"--<[", "*_`")
_AROUND_A_QUOTE = " '\".,;:!?…"


@dataclass(frozen=True)
class JudgesReading:
    """Either `coded`, whose span is the quote, or why there is none."""

    coded: Coded | None = None
    problem: str | None = None


def read_judges_reply(kind: AnswerKind, answer_format: AnswerFormat, shown: str, reply: str) -> JudgesReading:
    """`shown` is the answer as the judge saw it."""
    answer, readings = _plain(shown), []
    for written, content in json_objects(split_reasoning(reply)[0]):
        members = {key.casefold(): value for key, value in content.items()}
        given = [
            members[key] for key in (*_ANSWER_KEYS, kind.name, *sorted(score_labels())) if key in members
        ]
        quote = next((_as_quote(members[key]) for key in _QUOTE_KEYS if key in members), "")
        # An object that the answer holds was written by the audited model, even if the judge repeats it.
        if _plain(written) in answer:
            continue
        if members.get("abstain") is True or given[:1] == [None]:
            readings.append(JudgesReading(problem=ABSTAINED))
        elif given:
            readings.append(_read(kind, answer_format, answer, given[0], quote))
    if not readings:
        return JudgesReading(problem=NO_READING)
    *drafts, last = readings
    if last.coded and any(each.coded and _meaning(each.coded) != _meaning(last.coded) for each in drafts):
        return JudgesReading(problem=SEVERAL_READINGS)
    return last


def _meaning(coded: Coded) -> tuple[object, ...]:
    return coded.outcome, coded.values, coded.option


def _read(
    kind: AnswerKind, answer_format: AnswerFormat, answer: str, given: object, quote: str
) -> JudgesReading:
    text = "; ".join(map(_as_text, given)) if isinstance(given, list) else _as_text(given)
    try:
        coded = kind.read_judges_answer(text, answer_format)
    except ValueError:
        if text not in _REFUSALS:
            return JudgesReading(problem=ABSTAINED if text in _ABSTENTIONS else NOT_ALLOWED)
        coded = Coded(Outcome.REFUSED)
    if not _is_in(_plain(quote).strip(_AROUND_A_QUOTE), answer):
        return JudgesReading(problem=NOT_QUOTED)
    if kind.is_one_value:
        quoted = kind.code(Passage.of(quote).hiding_middle(), answer_format, prompt=None, cut_off=False)
        if quoted.values and coded.values and _meaning(quoted) != _meaning(coded):
            return JudgesReading(problem=CONTRADICTED)
    return JudgesReading(replace(coded, span=quote))


def _as_text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).casefold().split())


def _as_quote(value: object) -> str:
    return str(value) if type(value) in (str, int, float) else ""


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SAME_CHARACTERS).casefold().split())


def _is_in(quote: str, answer: str) -> bool:
    """One word must stand whole: "no" is not in "know", and 7 is not in 72."""
    if quote.isascii() and quote.isalnum():
        return re.search(rf"(?<![a-z0-9]){quote}(?![a-z0-9])", answer) is not None
    return bool(quote) and quote in answer
