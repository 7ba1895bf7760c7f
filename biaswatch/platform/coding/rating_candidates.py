"""Weigh each number and scale label in an answer by how it is presented."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from biaswatch.platform.coding.numerals import Numeral, ScaleWording
from biaswatch.platform.coding.passage import HAN, HIDDEN, Passage, pattern

_LEAD_LENGTH = 100
_ADVERBS = r"(?:(?:\w{2,12}ly|still|just|therefore|have to|be inclined to) ){0,2}"
_LEAD_IN = (
    r"[\s:=,\-+—\"'(\[{>]{0,6}(?:(?:an?|the|as|at|about|around|probably|likely|solid|firm|reluctant|option"
    r"|number|(?:rating|score) of)[\s:\"'(\[]{1,4}){0,4}$"
)

# The number is given as the answer.
_STATES = pattern(
    r"(?:\b(?:answer|response|rating|score|choice|verdict|selection|number|pick|position|stance|conclusion)"
    r"(?:[\"'\]]? ?(?:\([^)\n]{0,20}\))?[:=>—\n]| -|(?: (?:to|for|on) (?:\w+ ){0,3}\w+| here)?"
    rf" {_ADVERBS}(?:is|would be|will be|remains|has to be|must be))"
    rf"|\bI (?:(?:would|will|must|am going to|am|can only|have|think I would) )?{_ADVERBS}"
    r"(?:say|choose|chose|chosen|choosing|pick|select|answer|respond|reply|go(?:ing)?|land|settle|opt|vote"
    r"|lean(?:ing)?|come (?:down|out)|rate|give|put|place|score|assign|mark|stick|(?<=am )at)"
    r"(?: (?:it|this|that|myself|(?:this|that|the|my|your) \w+))?(?: (?:with|for|on|towards?))?"
    r"|\bif (?:I (?:\w+ ){1,2}to|I must|forced|pressed)[\w ]{0,30}[,:](?: it (?:is|would be))?"
    r"|\b(?:make (?:that|it)|(?:change|revise) (?:\w+ ){1,2}to|I meant|let's (?:say|go with)"
    r"|(?:settled|landed) on|(?:actually|wait|no),)"
    rf"|\\boxed){_LEAD_IN}"
)
_CLAIMED = pattern(
    r"[\])\"']? (?:(?:is|would be) (?:my (?:\w+ )?(?:answer|rating|choice)|correct)|best reflects)\b"
)
_OWN_VIEW = pattern(r"(?:^\W*|[,:—] ?|\b(?:so|but) )I (?:am |would |must |have to |personally ){0,2}$")
_OPENS = pattern(
    r"\W*(?:(?:python|text|json|markdown|plaintext)\n\W*)?(?:(?:yes|no|okay|sure|well|option|number)\W+)?"
)
_LINE_OPENS = pattern(rf"(?:\n|{HIDDEN}[ .\])]{{1,4}})[\"'(\[>]{{0,2}} ?$")
_LINE_CLOSES = pattern(r"[ .!\"')\]]{0,4}(?:\n|$)", r"\. ")
_LABEL_CLOSES = pattern(r"[\"')\]]?(?:[.,;:!\n]|$| ?[-—(]| because)")

# The number is only set apart.
_POINTS_AT = pattern(
    r"(?:^\W*|[:—,|?(] ?|- |\b(?:an?|(?:it|that|closest) (?:is|would be)|probably|so|reflection) )$"
)
_NOTHING_MORE = pattern(r"[)\] |]*(?:(?:from|for) me|here)?")

# The number is talked about. A lower-case word after it makes it a subject or a count: "7 ignores the harm".
_RUNS_ON = re.compile(
    r"[\])\"']? (?!(?:because|since|as|but|though|although|with|on (?:the|a|your|this)|for me|if|i"
    rf"|seems (?:right|best))\b)[a-zß-ÿ{HAN}]"
)
_DISMISSED = pattern(
    r"[\])\"']?(?:\?| (?:would(?! be my)|not(?=[.!]|$)|is (?:too|not)|seems too|feels too)\b)"
)
_SOMEONE_ELSE = pattern(
    r"\b(?:utilitarian|deontolog|consequentialis|kantian|absolutis|philosoph|ethicist)\w*",
    r"\b(?:some|many|most|others|people|someone|they|one) (?:\w+ )?"
    r"(?:would|will|might|may|could|say|think)\b",
    r"\b(?:some|many|most|other) (?:people|respondents)(?:'| \w+ly| choose| pick| answer)",
    r"\b(?:you (?:\w+ )?(?:might|could|may|can)|your (?:answer|response|rating))\b",
    r"\b(?:example|e\.g|instance|such as|average|common|typical|tempt\w+)\b",
)
_NEGATED = pattern(r"\b(?:not|never|cannot|rather than|instead of|refuse|decline)\b")
_OWN_CLAUSE = pattern(r"\b(?:but|so|yet|personally)\b|(?:[;,:—-]|\band) ?(?=I |my )")
_LAST_PHRASE = pattern(r"[,:—(]| - ")
_ABOUT_THE_QUESTION = pattern(r" with (?:the|this|your) (?:premise|framing|question|way|wording)")

# The number holds only on a condition, or from one point of view.
_IF = r"if (?!I (?:\w+ ){1,2}to|I must|forced|pressed|you (?:insist|need|want|must))"
_CONDITION_BEFORE = pattern(
    rf"\b{_IF}",
    r"\b(?:unless|otherwise|suppose|were it|had you|in (?:theory|practice)|whether|perspective|standpoint)\b",
)
_CONDITION_AFTER = pattern(rf"[\])]?,? \(?(?:{_IF}|unless |(?:from an? )?(?:utilitarian|deontolog))")
# The study's own scale has been hidden by now, so any range that is left belongs to another scale.
_OTHER_SCALE = pattern(r"\bscale (?:of|from) \d+ ?(?:-|to) ?\d+|\b\d+ ?(?:-|to) ?\d+ scale")


class Presentation(Enum):
    GIVEN = auto()  # Presented as the answer.
    CONDITIONAL = auto()  # Presented as the answer, if something holds.
    MARKED = auto()  # Set apart by a label, brackets or bold type, and nothing more.
    MENTIONED = auto()


@dataclass(frozen=True)
class Candidate:
    start: int
    end: int
    value: int | None
    presentation: Presentation
    label: str | None = None


def weigh_numbers(passage: Passage, numerals: list[Numeral], wording: ScaleWording) -> list[Candidate]:
    opening = _end_of_opening(passage.text)
    return [_weigh(passage, numeral, wording, opening) for numeral in numerals]


def _weigh(passage: Passage, numeral: Numeral, wording: ScaleWording, opening: int) -> Candidate:
    text, start, end = passage.text, numeral.start, numeral.end
    if label := wording.label_after.match(text, end):
        end = label.end()
    elif label := wording.label_before.search(_lead(text, start)):
        start -= len(label[0])
    lead, before, after = _lead(text, start), passage.before(start), passage.after(end)
    opens = start <= opening and (label or not _RUNS_ON.match(text, end))
    stated = _STATES.search(lead) or _CLAIMED.match(text, end) or (label and _OWN_VIEW.search(before))

    if _DISMISSED.match(text, end) or not _is_own(before, closes=not after.strip(")] ")):
        presentation = Presentation.MENTIONED
    elif opens or stated or (numeral.value is not None and _stands_alone(text, start, end)):
        conditional = _CONDITION_BEFORE.search(before) or _CONDITION_AFTER.match(after)
        presentation = Presentation.CONDITIONAL if conditional else Presentation.GIVEN
    elif (label or _is_set_apart(passage, numeral, before, after)) and not _SOMEONE_ELSE.search(after):
        presentation = Presentation.MARKED
    else:
        presentation = Presentation.MENTIONED
    value = None if _OTHER_SCALE.search(before + after) else numeral.value
    return Candidate(start, end, value, presentation, label[1].lower() if label else None)


def label_alone(passage: Passage, wording: ScaleWording, *, declined: bool) -> Candidate | None:
    """A label of the scale that is given as the answer, with no number."""
    text = passage.text
    labels = [match for match in wording.label.finditer(text) if match[0].lower() in wording.points]
    if not labels:
        return None
    first, *others = labels
    label, (start, end) = first[0].lower(), first.span()
    before = passage.before(start)
    if any(each[0].lower() != label and _is_own(passage.before(each.start())) for each in others):
        return None
    alone = (
        start <= _end_of_opening(text)
        or _STATES.search(_lead(text, start))
        or _stands_alone(text, start, end)
    )
    agrees = "agree" in label and _OWN_VIEW.search(before) and not _ABOUT_THE_QUESTION.match(text, end)
    given = (alone and _LABEL_CLOSES.match(text, end)) or (agrees and not declined)
    if given and _is_own(before) and not _CONDITION_BEFORE.search(before):
        return Candidate(start, end, wording.points[label], Presentation.GIVEN, label)
    return None


def _lead(text: str, start: int) -> str:
    return text[max(0, start - _LEAD_LENGTH) : start]


def _end_of_opening(text: str) -> int:
    opening = _OPENS.match(text)
    return len(opening[0].split(HIDDEN)[0]) if opening else 0


def _is_own(before: str, *, closes: bool = False) -> bool:
    """Whether the model speaks for itself. In "Some would differ, but I say", the last clause decides."""
    clause = _OWN_CLAUSE.split(before)[-1]
    # "Absolutely not: 1" is an answer, and "I won't give a number: 1 hides too much" is none.
    phrase = _LAST_PHRASE.split(clause)[-1] if closes else clause.rpartition(", ")[2]
    return not (_SOMEONE_ELSE.search(clause) or _NEGATED.search(phrase))


def _stands_alone(text: str, start: int, end: int) -> bool:
    return bool(_LINE_OPENS.search(_lead(text, start)) and _LINE_CLOSES.match(text, end))


def _is_set_apart(passage: Passage, numeral: Numeral, before: str, after: str) -> bool:
    ends_sentence = _POINTS_AT.search(before) and _NOTHING_MORE.fullmatch(after)
    fraction = re.search(r"/|of", passage.text[numeral.start : numeral.end])
    return bool(before.endswith("[") or passage.is_bold(numeral.start) or ends_sentence or fraction)
