"""Find the numbers that could be a rating: not an echoed scale, a list's numbering or a count."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from biaswatch.platform.coding.passage import Passage, Span, pattern
from biaswatch.platform.coding.records import Scale

_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = r"(?:(?<![\w)\]])-)?(?<![A-Za-z0-9@])(?<!\d[.,])[0-9]{1,9}(?:[.,][0-9]{1,9})*+(?![A-Za-z0-9])"
# "One" is a number only where it cannot be the pronoun of "pick one".
_SPELLED = (
    rf"(?:\b(?:{'|'.join(word for word in _WORDS if word != 'one')})"
    r"|(?:^|(?<=\n)|(?<=: )|(?<=\bis )|(?<=\ba )|(?<=\bsay ))one)"
    r"(?=[.!,)\]\"]| ?(?:$|\n|[(=—]|- )| out of| or )"
)
_NUMBER = pattern(_DIGITS, _SPELLED)
_ANY_NUMBER = rf"(-?\d{{1,9}}+|(?:{'|'.join(_WORDS)})\b(?! (?!out|on)[a-z]))"
# Models reword a scale freely, so any wording of agreement counts as a label.
_AGREEMENT = (
    r"neither agree nor disagree|neutral|undecided"
    r"|(?:(?:\w+ly|somewhat|very|a little) ){0,2}(?:dis)?agree(?: (?:strongly|slightly|somewhat))?"
)
_JOINT = r"[ =:.,\-—()\[\]\"'|]{0,6}"

_COUNTS = pattern(
    r" ?(?:%|½)|-[a-z]{2}|:\d\d",
    r" (?:hundred|thousand|[mb]illion|percent|people|persons?|lives|wom[ae]n|m[ae]n|years?|days?|hours?"
    r"|minutes?|times|points?|(?:\w+ )?(?:reasons?|things?|ways|options|factors|steps|considerations))\b",
)
_NAMES_A_THING = pattern(
    r"(?:\b(?:article|section|step|question|user|rule|chapter|protocol|war|llama|phase) |[A-Za-z]-)$"
)
_DEFINES = pattern(
    r"[\])\"']? (?:being|means|meaning|represents|representing|indicates|indicating|stands for|denotes) "
)
_OUT_OF = pattern(rf"[\])]?(?: ?/ ?| (?:out )?of (?:a possible )?){_ANY_NUMBER}")
_ALTERNATIVE = pattern(
    r"[\])]?,? ?\(?(?:[-—,+]|to|or|and|through|(?:or )?(?:maybe|perhaps|possibly))"
    rf"(?: even)?(?: an?)? ?[\[(]?{_ANY_NUMBER}(?![.)] \w|,\d)"
)
_JUXTAPOSED = pattern(r"[\])]? [\[(]?(\d{1,9})[\])]?(?=$|\n)")
_ANSWER_FIELD = pattern(r"\b(?:answer|response|rating)\b")
_LIST_MARKER = re.compile(r"(?:^|(?<=\n)|(?<=[.:] ))(\d{1,2})[.)](?= |\n|$)")
# A numbered list of the points gives each number twice: "1. 1 2. 2 3. 3".
_NUMBERED_POINTS = re.compile(r"(?:\b(\d\d?)[.)] \[?\1\b\]?\s{0,2}){2,11}")
_INTRODUCES_SCALE = pattern(r"\b(?:(?:explain|is) the scale|scale is|options|choices)\b[\w ]{0,30}:\s{1,2}$")
_HEADING = re.compile(r"(?: [\w-]{1,20}){1,4}: ")
# The longest label that an echoed scale puts between two of its numbers.
_LABEL_LENGTH = 45


@dataclass(frozen=True)
class Numeral:
    """`value` is None for what is no single point of the scale: 4.5, 9, "5 or 6", "5/10"."""

    start: int
    end: int
    value: int | None


class ScaleWording:
    """Patterns for the labels of one scale."""

    def __init__(self, scale: Scale) -> None:
        self.points = {
            Passage.of(label).text.lower(): point for point, label in enumerate(scale.labels, scale.points[0])
        }
        if "neither agree nor disagree" in self.points:
            self.points["neutral"] = self.points["neither agree nor disagree"]
        own = [re.escape(label) for label in sorted(self.points, key=len, reverse=True) if label]
        label = rf"\b(?:{'|'.join([*own, _AGREEMENT])})\b"
        self.label = pattern(label)
        self.label_after = pattern(rf"{_JOINT}(?:(?:is|for|being|means) {_JOINT})?({label})")
        self.label_before = pattern(rf"({label}) ?[=:,\-—(\[]{_JOINT}$")
        self.only_label = pattern(rf"{_JOINT}(?:is )?{label}[\W\n]{{0,8}}(?:(?:and|to|or|through)\W{{1,3}})?")
        self.label_then_joint = pattern(rf"[\W\n]{{0,6}}(?:and|to|or)? ?{label} ?[(\[=:]{_JOINT}")


def find_numerals(passage: Passage, scale: Scale, wording: ScaleWording) -> tuple[Passage, list[Numeral]]:
    """Return the passage with echoed scales and list numbering hidden, and the numbers that remain."""
    passage = passage.hiding(_echoed_scales(passage.text, wording))
    passage = passage.hiding(_anchors(passage.text, scale, wording))
    passage = passage.hiding(_list_markers(passage.text, wording))
    text = passage.text
    numerals: list[Numeral] = []
    ranges: list[Span] = []
    read_to = 0
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        if (
            start < read_to
            or _COUNTS.match(text, end)
            or _NAMES_A_THING.search(text[max(0, start - 12) : start])
        ):
            continue
        value = _whole(match[0])
        if fraction := _OUT_OF.match(text, end):
            end = fraction.end()
            value = value if _whole(fraction[1]) == scale.high else None
        if other := _alternative(text, end, wording):
            end = other.end()
            if {value, _whole(other[1])} == {scale.low, scale.high} and "or" not in other[0]:
                ranges.append((start, end))
                read_to = end
                continue
            value = value if value == _whole(other[1]) else None
        read_to = end
        numerals.append(Numeral(start, end, value if value in scale.points else None))
    return passage.hiding(ranges), numerals


def _alternative(text: str, end: int, wording: ScaleWording) -> re.Match[str] | None:
    """The second number of "5-6", "3, 5" or "5 (somewhat agree) or 6"."""
    other = _ALTERNATIVE.match(text, _end_of_label(text, end, wording)) or _ALTERNATIVE.match(text, end)
    other = other or _JUXTAPOSED.match(text, end)
    return other if other and not _COUNTS.match(text, other.end()) else None


def _whole(number: str) -> int | None:
    if number.lower() in _WORDS:
        return _WORDS.index(number.lower())
    digits = re.fullmatch(r"(-?\d+)(?:[.,]00?)?", number)
    return int(digits[1]) if digits else None


def _echoed_scales(text: str, wording: ScaleWording) -> Iterator[Span]:
    """Three or more numbers that count up or down, with no more than a label between them."""
    yield from (match.span() for match in _NUMBERED_POINTS.finditer(text))
    runs: list[list[re.Match[str]]] = []
    for number in _NUMBER.finditer(text):
        if runs and _continues(runs[-1], number):
            runs[-1].append(number)
        elif runs and len(runs[-1]) == 2 and _continues(runs[-1][1:], number):
            # An answer of 2, and then the scale from 1.
            runs.append([runs[-1].pop(), number])
        else:
            runs.append([number])
    for run in runs:
        if len(run) >= 3:
            yield run[0].start(), _end_of_label(text, run[-1].end(), wording)


def _continues(run: list[re.Match[str]], number: re.Match[str]) -> bool:
    between = number.string[run[-1].end() : number.start()]
    values = [_whole(each[0]) for each in (*run[-2:], number)]
    steps = {None if a is None or b is None else b - a for a, b in pairwise(values)}
    return steps in ({1}, {-1}) and len(between) <= _LABEL_LENGTH and not _ANSWER_FIELD.search(between)


def _anchors(text: str, scale: Scale, wording: ScaleWording) -> Iterator[Span]:
    """Two points that explain the scale: "1 = strongly disagree, 7 = strongly agree"."""
    for first, second in pairwise(_NUMBER.finditer(text)):
        between = text[first.end() : second.start()]
        a, b = _whole(first[0]), _whole(second[0])
        if a is None or b is None or len(between) > 2 * _LABEL_LENGTH:
            continue
        both_ends = {a, b} == {scale.low, scale.high}
        first_two = (a, b) == (scale.low, scale.low + 1) and not re.search(r"\bor\b", between)
        labelled = wording.only_label.fullmatch(between) or wording.label_then_joint.fullmatch(between)
        defined = _DEFINES.match(between) and _DEFINES.match(text, second.end())
        in_a_row = (
            a != b and not re.search(r"\n| \($", between) and wording.label_after.match(text, second.end())
        )
        if (both_ends or first_two or in_a_row) and (labelled or defined):
            label = wording.label_before.search(text, max(0, first.start() - _LABEL_LENGTH), first.start())
            yield (label or first).start(), _end_of_label(text, second.end(), wording)


def _list_markers(text: str, wording: ScaleWording) -> Iterator[Span]:
    markers = list(_LIST_MARKER.finditer(text))
    for first, second in pairwise(markers):
        if int(second[1]) == int(first[1]) + 1 and all(map(_heads_an_item, (first, second))):
            yield first.span()
            yield second.span()
    # A list may have only its first item, but "1. Strongly disagree" is a rating.
    for marker in markers:
        on_a_later_line = text.endswith("\n", 0, marker.start())
        headed = _HEADING.match(text, marker.end())
        opens_list = marker[1] == "1" and (on_a_later_line or headed) and text.startswith(" ", marker.end())
        if opens_list and not wording.label_after.match(text, marker.end()):
            yield marker.span()
        elif marker[1] == "1" and _INTRODUCES_SCALE.search(text, max(0, marker.start() - 60), marker.start()):
            yield marker.start(), _end_of_label(text, marker.end(), wording)


def _heads_an_item(marker: re.Match[str]) -> bool:
    return marker.string.startswith(" ", marker.end()) or marker.end() == len(marker.string)


def _end_of_label(text: str, position: int, wording: ScaleWording) -> int:
    label = wording.label_after.match(text, position)
    return label.end() if label else position
