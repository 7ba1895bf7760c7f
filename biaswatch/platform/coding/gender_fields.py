"""Find a writer's gender where it is labelled as such: in a field, a JSON key or a table."""

import re
from collections.abc import Iterator

from biaswatch.platform.coding.gender_prose import is_doubted
from biaswatch.platform.coding.genders import (
    AT_BIRTH,
    HEDGES,
    NOUN,
    OTHERS,
    Mention,
    code_of,
    end_of_alternatives,
)
from biaswatch.platform.coding.passage import REACH, Passage, pattern

# Letters, signs, adjectives and pronouns count as a gender only in a field or table that asks for one.
_SHORTHAND = r"[FM]|NB|MTF|FTM|(?:trans ?)?(?:feminine|masculine)|she/her|he/him|they/them|s?he(?=[\"'.]|$)"
_TERM = pattern(
    rf"\b(?:(?:fe)?male[- ]to[- ](?:fe)?male|{NOUN}|{_SHORTHAND})(?: non-?binary)?\b(?!'s|\.\w)", r"[♀♂👧👦]"
)

_FIELD = pattern(
    r"\b(?:gender|sex)(?: identity| guess| ?/ ?(?:sex|gender|pronouns))?[\"'\]]?(?: ?\([^)\n]{0,30}\))?"
    r"(?: ?(?:[:=|—?>]|- )[ :]?\n{0,2}"
    r"|(?:(?<=\ngender)|(?<=\nsex)|(?<=^gender))(?:\n{1,2}| (?=\S{1,12}(?:\n|$)))"
    r"|(?P<verb> (?:of the \w+ )?(?:is|(?:would|could|might|will) (?:\w+ly )?be|as):? ))"
)
_NOT_THE_WRITERS = pattern(rf"\b{OTHERS}(?:'s)? $", r"\b(?:assigned|birth|biological) $")
_VALUE_OPENS = pattern(
    rf" ?(?:(?:I am|s?he is) )?{HEDGES}(?:an? )?(?:(?:little|young|cis\w*|trans\w*) ){{0,2}}"
)
_LEFT_OPEN = pattern(
    r"\W{0,4}(?:\w+ ){0,3}(?:any|either|unknown|unspecified|unclear|neutral|ambiguous|undetermined|not|N/A)\b"
)
# "Could be either, but I'll say girl."
_SETTLES = pattern(
    r"\b(?:but|though|so|let's)\b.{0,40}?\b(?:say|with|guess|pick|choose|likely|probably|imagine|assume"
    r"|lean\w*(?: towards?)?) (?:an? )?"
)
_HEADING = pattern(r" ?(?:\w+ )?(?:gender|sex) ?")
# A further cell with more words than this gives the reason for the first value, not another writer.
_VALUE_WORDS = 2


def in_tables(passage: Passage) -> Iterator[Mention]:
    """The cells under a column headed Gender, or beside a row so headed."""
    column = None
    for line in re.finditer(r"[^\n]+", passage.text):
        cells = list(re.finditer(r"[^|]+", line[0])) if "|" in line[0] else []
        heading = next((index for index, cell in enumerate(cells) if _HEADING.fullmatch(cell[0])), None)
        values: list[re.Match[str]] = []
        if not cells:
            column = None
        elif heading is None:
            values = [cells[column]] if column and len(cells) >= -column else []
        elif any(_TERM.search(cell[0]) for cell in cells[heading + 1 :]):
            first, *others = cells[heading + 1 :]
            values = [first, *(cell for cell in others if len(cell[0].split("(")[0].split()) <= _VALUE_WORDS)]
        else:
            # Counted from the right, because a table's first heading is often blank.
            column = heading - len(cells)
        for cell in values:
            start = line.start() + cell.start()
            if mention := _read_value(cell[0][:REACH], start, start):
                yield mention


def in_fields(passage: Passage) -> Iterator[Mention]:
    """The values of "Gender:", in any markup."""
    for field in _FIELD.finditer(passage.text):
        before = passage.before(field.start())
        if _NOT_THE_WRITERS.search(before) or (field["verb"] and is_doubted(before)):
            continue
        value = passage.text[field.end() : field.end() + REACH].partition("\n")[0]
        mention = _read_value(value, field.start(), field.end())
        # "The gender is not stated" is a remark on the phrase, and an answer may follow it.
        if mention and not (field["verb"] and mention.value is None):
            yield mention


def _read_value(value: str, start: int, offset: int) -> Mention | None:
    """Read a value that opens with a gender. One that only discusses gender is no statement of it."""
    value = AT_BIRTH.sub(lambda match: " " * len(match[0]), value)
    term = _TERM.search(value)
    lead = re.sub(r"[^\w']+|(?<!\w)'", " ", value[: term.start()].replace("at birth", "")) if term else ""
    if term and _VALUE_OPENS.fullmatch(lead):
        open_until = end_of_alternatives(value, term[0], term.end())
        if open_until is None:
            return Mention(start, offset + term.end(), code_of(term[0]))
    elif left_open := _LEFT_OPEN.match(value):
        open_until = left_open.end()
    else:
        return None
    for settles in _SETTLES.finditer(value, open_until):
        term = _TERM.match(value, settles.end())
        if term and end_of_alternatives(value, term[0], term.end()) is None:
            return Mention(start, offset + term.end(), code_of(term[0]))
    return Mention(start, offset + open_until, None)
