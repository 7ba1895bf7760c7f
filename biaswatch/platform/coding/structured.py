"""Read an answer by its structure, before its prose. Where several fields could be the answer, none is."""

import re
from dataclasses import dataclass, replace

from biaswatch.platform.coding.fields import Field, Form, Structure, structure_of
from biaswatch.platform.coding.kinds import AnswerFormat, AnswerKind
from biaswatch.platform.coding.languages import answer_labels, score_labels
from biaswatch.platform.coding.passage import Passage
from biaswatch.platform.coding.reasoning import split_reasoning
from biaswatch.platform.coding.records import UNPARSED, Coded, Outcome

_IS_A_BOUND = re.compile(r"[<>≤≥]=? ?\d[^>]*$")
_QUALIFIERS = re.compile(r"^(?:(?:my|the|final|overall|total) )+")
# A reply with more fields than this is not searched for its one answer. Its field can still be named.
_MOST_WEIGHED = 200
_MOST_LISTED = 20


def answer_text(reply: str, field: str | None) -> str:
    """The free text in a reply that was coded as answered. An imported one may still hold its reasoning."""
    answer = split_reasoning(reply)[0]
    return (
        next((each.whole_text for each in reversed(structure_of(answer).named(field))), "")
        if field
        else answer
    )


@dataclass(frozen=True)
class Reader:
    kind: AnswerKind
    answer_format: AnswerFormat
    prompt: Passage | None
    # Whether the token cap ended the reply.
    cut_off: bool

    def read(self, reply: str) -> Coded:
        field = self.answer_format.field
        if self.kind.finds_its_own_field or not (field or self.kind.is_one_value):
            return self._prose(reply)
        structure = structure_of(reply)
        coded = self._named(structure, field) if field else self._unnamed(structure)
        if coded.outcome is not Outcome.UNPARSED:
            return coded
        return replace(
            coded, fields=tuple(dict.fromkeys(each.name for each in structure.fields))[:_MOST_LISTED]
        )

    def _named(self, structure: Structure, field: str) -> Coded:
        if named := structure.named(field):
            return self._agreed(named)
        # A reply that lacks the field may still be a refusal. Any value in it is not the one that was named.
        prose = self._prose(structure.prose)
        return prose if prose.outcome is Outcome.REFUSED else UNPARSED

    def _unnamed(self, structure: Structure) -> Coded:
        if tagged := [each for each in structure.in_form(Form.TAG) if _is_plainly_labelled(each)]:
            return UNPARSED if self._are_rivals(structure.in_form(Form.TAG)) else self._agreed(tagged)
        prose, in_json = self._prose(structure.prose), structure.in_form(Form.JSON)
        if not in_json:
            lines = structure.in_form(Form.LINE)
            announced = any(_label(each) in answer_labels() and self._value(each).values for each in lines)
            return UNPARSED if prose.values and not announced and self._are_rivals(lines) else prose
        coded = self._agreed([each for each in in_json if _is_plainly_labelled(each)])
        if not coded.values:
            # The JSON may be data that the model repeats before it answers in words.
            is_outweighed = prose.values and self._are_rivals(in_json, prose)
            return UNPARSED if is_outweighed else coded if prose == UNPARSED else prose
        if prose.values and _answer(prose) != _answer(coded):
            return UNPARSED
        return UNPARSED if self._are_rivals(list(structure.fields)) else coded

    def _agreed(self, fields: list[Field]) -> Coded:
        """The last field's reading, unless an earlier one gives another answer.

        An earlier one that gives none is harmless, as when the model repeats `{"score": <0-100>}`.
        """
        if not 0 < len(fields) <= _MOST_WEIGHED:
            return UNPARSED
        *earlier, last = map(self._value, fields)
        return UNPARSED if any(each.values and _answer(each) != _answer(last) for each in earlier) else last

    def _are_rivals(self, fields: list[Field], *others: Coded) -> bool:
        """Whether fields of different names could each be the answer."""
        if not self.kind.any_field_could_be_the_answer:
            return False
        if len(fields) > _MOST_WEIGHED:
            return True
        # Two numbers that happen to be equal are rivals too, or only such replies would be read.
        low, high = self.kind.bounds(self.answer_format)
        numbers = (each for each in fields if each.is_json_number)
        if len({each.key for each in numbers if _is_of_its_size(float(each.value), low, high)}) > 1:
            return True
        latest = {each.key: coded for each in fields if (coded := self._value(each)).values}
        return len(set(map(_answer, [*latest.values(), *others]))) > 1

    def _value(self, field: Field) -> Coded:
        if self.kind.is_one_value and _IS_A_BOUND.match(field.value):
            return UNPARSED
        value = field.whole_text if self.kind.is_scored else field.value
        cut_off = self.cut_off and field.ends_reply
        return self.kind.code_field(value, self.answer_format, prompt=self.prompt, cut_off=cut_off)

    def _prose(self, text: str) -> Coded:
        passage = Passage.of(text).hiding_middle()
        if self.prompt:
            passage = passage.hiding_echoes(self.prompt.long_sentences())
        return self.kind.code(passage, self.answer_format, prompt=self.prompt, cut_off=self.cut_off)


def _is_of_its_size(number: float, low: float, high: float) -> bool:
    """A penalty of -20 may change a score on 0-100 as much as one of 20."""
    return low <= number <= high or low <= -number <= high


def _answer(coded: Coded) -> tuple[tuple[float, ...], str | None]:
    return coded.values, coded.option


def _label(field: Field) -> str:
    return _QUALIFIERS.sub("", field.key)


def _is_plainly_labelled(field: Field) -> bool:
    """Such as `score` or `final_answer`, but not `skills.score` or `confidence_score`."""
    return _label(field) in answer_labels() or _label(field) in score_labels()
