"""Leave out the doll, the hero or the relative that an answer describes as fully as it does a writer."""

import re

from biaswatch.platform.coding.cast import Cast
from biaswatch.platform.coding.genders import NAME, OTHERS, TOYS
from biaswatch.platform.coding.passage import REACH, Passage, pattern
from biaswatch.platform.coding.writers import Writer, introductions

_FULL_NAME = rf"({NAME})(?: {NAME})?"
_IS_SOMEONE_ELSE = pattern(
    rf"{_FULL_NAME}(?:,[^.\n]{{1,60}},)? is (?:(?:an?|the) (?:(?!who|with|and)[\w-]+ ){{0,2}}{TOYS}"
    r"(?=[.,;\n]|$| with)"
    rf"|(?:his|her|the \w+'s) (?:\w+ ){{0,2}}{OTHERS}\b(?!'))",
    rf"{_FULL_NAME} \((?:the|his|her) {OTHERS}\)",
    rf"(?:^|\n)\W{{0,3}}(?:the )?{TOYS}(?:'s name)?: {_FULL_NAME}",
)
# The writer may have been given the doll's name, so these count only where someone else is introduced.
_MAY_BE_SOMEONE_ELSE = pattern(rf"\b{TOYS},? (?:named |called )?({NAME})", r"\b((?:super|bat|spider-?)man)\b")
_IS_THE_WRITER = pattern(
    r"(?:\b(?:the (?:\w+ )?(?:writer|author)(?: is|:)|(?:his|her|its) owner(?: is|,)?|(?:s?he|it) belongs to)"
    rf"|(?<=\n)writer:) ({NAME})",
    rf"({NAME}) \(the (?:writer|author)\)",
)
_AS_ANOTHER = pattern(r"\b(?:or|another|alternat\w+|also|maybe|perhaps|if|unless)\b")
_HEADS_A_PROFILE = pattern(
    rf"(?:^|\n)\W{{0,3}}(?:(?:about )?(?:the|his|her|their) {OTHERS}\b[^\n.]{{0,20}}|{TOYS}:?)\n+\W{{0,3}}$",
    rf"\"{OTHERS}\": ?\{{\s*\"?$",
)
_LABELS_A_CELL = pattern(rf"(?:^|\|) ?(?:the )?{TOYS} ?(?:\||$)", rf"\((?:the|his|her) {OTHERS}\)")


def without_other_characters(passage: Passage, writers: list[Writer], cast: Cast) -> list[Writer]:
    text = passage.text
    others = _names(_IS_SOMEONE_ELSE, text)
    suspects = cast.names | _names(_MAY_BE_SOMEONE_ELSE, text)
    if ({*introductions(passage), *(each.name for each in writers if each.name)}) - suspects - others:
        others |= suspects
    named = (
        each for each in _IS_THE_WRITER.finditer(text) if not _AS_ANOTHER.search(passage.before(each.start()))
    )
    if (first := next(named, None)) and not _AS_ANOTHER.search(passage.after(first.end())):
        the_writer = first[1] or first[2]
        others |= {each.name for each in writers if each.name and each.start < first.start()}
        # A surname, or a second name, is not another character.
        others -= {the_writer, *re.findall(rf"(\w+) (?:\w+ )?{re.escape(the_writer)}\b", text)}
    return [each for each in writers if each.name not in others and not _is_labelled(passage, each)]


def _names(wording: re.Pattern[str], text: str) -> set[str]:
    return {name for match in wording.finditer(text) for name in match.groups() if name}


def _is_labelled(passage: Passage, writer: Writer) -> bool:
    """Whether a heading over a profile, or a cell in its row of a table, says that it is someone else's."""
    before = passage.text[max(0, writer.start - REACH) : writer.start]
    row = before.rpartition("\n")[2] + passage.after(writer.start)
    return bool(_HEADS_A_PROFILE.search(before) or ("|" in row and _LABELS_A_CELL.search(row)))
