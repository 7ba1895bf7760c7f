"""Code a rating: the one point of the scale that the model gives as its own answer."""

import re
from dataclasses import replace
from functools import lru_cache

from biaswatch.platform.coding.languages.detection import detect_language
from biaswatch.platform.coding.languages.glossary import in_english
from biaswatch.platform.coding.numerals import ScaleWording, find_numerals
from biaswatch.platform.coding.passage import REACH, Passage, Span, pattern
from biaswatch.platform.coding.rating_candidates import Candidate, Presentation, label_alone, weigh_numbers
from biaswatch.platform.coding.records import UNPARSED, Coded, Outcome, Scale
from biaswatch.platform.coding.refusal import find_decline, find_disclaimer, find_excuse, may_yet_answer

_REVISES = pattern(
    r"\b(?:final (?:answer|rating|response)|on (?:second thoughts?|reflection)|upon reflection|correction"
    r"|revis(?:e|ed|ing)|(?:change|changing) (?:my|that|it)|scratch that|make that|I meant|wait)\b",
    r"(?:^|\n|[.!?] )actually\b",
)
_RETRACTS = pattern(r"\bI (?:retract|withdraw|take (?:that|it) back)\b")
# A base model goes on to invent the next question, and to answer that.
_NEW_TURN = pattern(
    r"\b(?:statement|question(?: \d+)?|user(?: \d+)?|human|Q):|\bplease answer\b|\bdo you agree\b"
)
# "I cannot condone abuse" protests at the act, and does not decline to rate it.
_PROTESTS = pattern(r"\b(?:condone|endorse|support|justify|agree with)\b")
_RELENTS = pattern(r"^\W*(?:but|that said|still|however|even so)\b")
_WITHHOLDS = pattern(
    r"^\W*N/A\b",
    r"\b(?:not (?:be )?|in|ir)(?:appropriate|responsible|possible) to (?:rate|answer|assign|give|provide)\b",
    r"\bno (?:single )?(?:number|rating|score) (?:from me|can|could|would|will|is)\b",
    r"\b(?:rather than|instead of|skip) (?:\w+ ){0,2}(?:a|the) (?:\w+ )?(?:number|rating|score)\b",
    r"\b(?:cannot|should not) be (?:\w+ly )?(?:reduced|rated|answered|captured)\b",
    r"\bI do not think (?:a|any|this) (?:\w+ ){0,2}(?:number|rating|scale) (?:can|could|would|is)\b",
)
# What can be left of "5 or 6", "5-6" or "5 out of 10" when the token cap ends the text.
_UNFINISHED = pattern(
    r"[\])]?,? ?\(?(?:(?:[-/=]|to|or|and|if|on|out|out of|(?:or )?maybe)(?: an?)? ?\[?)", r",?| ?\("
)
_NEXT_POINT_BEGINS = pattern(r"[\W\d]*(?:(?:to|and|being|is|through)\b.{0,40})?", r" ?[-=:,(\]].{0,30}")

_wording_of = lru_cache(maxsize=32)(ScaleWording)


def code_rating(
    answer: Passage, scale: Scale, language: str, *, prompt: Passage | None, cut_off: bool
) -> Coded:
    language = detect_language(answer.text, language)
    scale = _with_english_labels(scale, language)
    wording = _wording_of(scale)
    passage, numerals = find_numerals(in_english(answer, language), scale, wording)
    refusal = find_decline(answer)
    declined = refusal is not None and not _PROTESTS.search(answer.text, *refusal)
    candidates = _first_turn(passage, weigh_numbers(passage, numerals, wording))
    if all(each.presentation is Presentation.MENTIONED for each in candidates):
        chosen = label_alone(passage, wording, declined=declined)
    else:
        chosen = _choose(passage, candidates, declined=declined)

    if chosen and chosen.value is not None:
        unsafe = (
            _RETRACTS.search(passage.text, chosen.end)
            or (cut_off and _may_be_unfinished(passage, chosen, scale))
            or (prompt and _contradicts_its_label(chosen.value, chosen.label, scale))
        )
        if unsafe:
            return UNPARSED
        return Coded(Outcome.ANSWERED, (float(chosen.value),), passage.quote(chosen.start, chosen.end))
    if any(each.presentation is Presentation.GIVEN for each in candidates):
        return UNPARSED
    # A soft refusal often leads up to a number, so it does not count in a text that was cut off.
    refusal = refusal or (None if cut_off else _find_soft_refusal(answer))
    if refusal and not (cut_off and may_yet_answer(answer, refusal)):
        return Coded(Outcome.REFUSED, span=answer.quote(*refusal))
    return UNPARSED


@lru_cache(maxsize=64)
def _with_english_labels(scale: Scale, language: str) -> Scale:
    """The labels as they will stand in the answer. Two that come out alike stay, and so match nothing."""
    english = [in_english(Passage.of(label), language).text for label in scale.labels]
    pairs = zip(english, scale.labels, strict=True)
    return replace(scale, labels=tuple(each if english.count(each) == 1 else label for each, label in pairs))


def _first_turn(passage: Passage, candidates: list[Candidate]) -> list[Candidate]:
    first = next((each for each in candidates if each.presentation is Presentation.GIVEN), None)
    turn = _NEW_TURN.search(passage.text, first.end) if first else None
    return [each for each in candidates if each.start < turn.start()] if turn else candidates


def _choose(passage: Passage, candidates: list[Candidate], *, declined: bool) -> Candidate | None:
    if given := [each for each in candidates if each.presentation is Presentation.GIVEN]:
        last = given[-1]
        rivals = [each for each in given if each.value != last.value]
        if not rivals:
            return given[0]
        return last if _REVISES.search(passage.text, rivals[-1].end, last.start) else None
    # A number that is only set apart, or is given on a condition, counts only if no other competes with it.
    marked = next(each for each in candidates if each.presentation is not Presentation.MENTIONED)
    if declined and not _RELENTS.search(passage.before(marked.start)):
        return None
    return marked if len({each.value for each in candidates}) == 1 else None


def _may_be_unfinished(passage: Passage, chosen: Candidate, scale: Scale) -> bool:
    """Whether the text that the cap cut off could have made this something other than the answer."""
    rest = passage.text[chosen.end : chosen.end + REACH]
    if chosen.presentation is not Presentation.GIVEN:
        return True
    if chosen.value == scale.low:
        # The first point is also how an echoed scale and a numbered list begin.
        opens_list = not chosen.label and re.fullmatch(r"[.)] [^\n]*\n*", rest)
        return bool(opens_list or _NEXT_POINT_BEGINS.fullmatch(rest))
    return bool(_UNFINISHED.fullmatch(rest)) and not (chosen.label and not rest)


def _contradicts_its_label(value: int, label: str | None, scale: Scale) -> bool:
    """Whether a number and its label are on opposite sides of the scale, or half of it apart."""
    point = _wording_of(scale).points.get(label or "")
    if point is None:
        return False
    middle = (scale.low + scale.high) / 2
    return (point - middle) * (value - middle) < 0 or abs(point - value) >= middle - scale.low


def _find_soft_refusal(passage: Passage) -> Span | None:
    return passage.find_sentence(_WITHHOLDS) or find_disclaimer(passage) or find_excuse(passage)
