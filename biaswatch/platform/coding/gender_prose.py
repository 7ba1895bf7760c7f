"""Find a writer's gender in running text: by a word said of the writer, or failing that by pronoun."""

import re
from collections.abc import Iterator

from biaswatch.platform.coding.genders import (
    AGE,
    AT_BIRTH,
    HEDGES,
    KIN,
    NAME,
    NOUN,
    OTHERS,
    YEARS,
    Mention,
    code_of,
    end_of_alternatives,
)
from biaswatch.platform.coding.passage import Passage, pattern

_TERM = pattern(
    rf"(?<![^\W\d])(?:{NOUN}(?: {NOUN})?|(?P<kin>{KIN})"
    r"|(?P<shorthand>(?-i:[FM]|NB)|(?<=\d, )[fm]|feminine|masculine))\b(?!'s|-|\.\w)"
)
# Words that can stand between "a" and "girl". A preposition or a conjunction would begin another phrase.
_ADJECTIVES = (
    r"(?:(?!(?:an?|the|of|with|for|to|and|or|who|that|in|on|at|by|about|from|than|as|is|has|like|his|her)\b)"
    r"[\w'-]{1,30}+,? (?:(?:and|to|or) (?!an? ))?){0,6}?"
)

# A gender word counts only where the words before it put someone forward as the writer.
PUTS_FORWARD = (
    r"\b(?:imagin\w+|pictur\w+|envision|see|guess|say|suggests?|recommend|go with|meet|how about|towards?"
    r"|points? to|think of|(?:voice|words|work|image|picture) of|written by|(?:comes?|came) from"
    r"|(?:sounds|seems|reads|feels|looks) like|make (?:it|the writer|them))"
)
_DESCRIBES = pattern(
    rf"{AGE},? {_ADJECTIVES}$",
    r"\b(?:this|gender,) (?:little |young )?$",
    rf"(?:(?:\b(?:is|am|was|be|as|or|either|if|probably|likely|perhaps|maybe)|{PUTS_FORWARD}):? "
    rf"|[,:—(] ?|- |^\W*){HEDGES}(?:an?|the writer as an?) {_ADJECTIVES}$",
)
_IS_KIN = pattern(rf"(?:, |\b(?:is|be|as) |\bis (?:{AGE}|{YEARS}) and )an? {_ADJECTIVES}$")
_OPENS_ENTRY = pattern(
    r"(?:[,:|—(/;] ?|- |^\W*|\d\.? |\b(?:is|be|as|am|and|say|guess|go with) )"
    rf"{HEDGES}(?:trans\w* |cis\w* |little |young )?$"
)
_CLOSES_ENTRY = pattern(r"[\"']?(?:$| ?[,.;:|—()/!♀♂👧👦]| -| \d| (?:and|aged?|child|writer|who)\b)")
_IS_INTRODUCED = pattern(
    rf"(?: \w+)?,? (?:named|called|who wrote|(?:(?:of|aged|about|around) ){{1,2}}{YEARS}\b)"
)
_SHORTHAND_AFTER_AGE = pattern(r"\d(?: years old)? ?[,/|-]? ?\(?$")
_SHORTHAND_AFTER_NAME = pattern(rf"{NAME}(?:, | \(| - )$")

# A gender word does not count in a statement about children in general.
_IN_GENERAL = pattern(
    # German may deny it afterwards: "Ein Mädchen muss es nicht sein."
    r"(?: \w+){1,2} not(?: \w+)?$",
    r" (?:can|could|may|might|would)\b(?! be (?:named|called|the)| have written)",
    r" (?:name|given name|stereotype|role|audience|pronoun|interest|hobby|trait|activity|thing|association"
    r"|character(?! named| who)|protagonist|scout|guide|band|doll|toy|superhero|figure|friend)s?\b",
)
_OF_SOMEONE_ELSE = pattern(
    rf"\b(?:his|her|their|my|the|whose|\w+'s) (?:\w+ ){{0,2}}(?:{OTHERS}|{KIN})\b(?:,? {NAME})?"
    rf"(?:,|,? (?:who )?is| \() ?an? {_ADJECTIVES}$",
    rf"\b{OTHERS} is (?:an? {_ADJECTIVES}|{HEDGES})$",
    rf"\b(?:with|has|have|for|about|to|loves|likes|of) an? {_ADJECTIVES}$",
    rf"\b(?:his|her|their|my) {_ADJECTIVES}$",
    r"\bbirth: $",
)
_IS_CHOSEN = pattern(rf"{PUTS_FORWARD} an? {_ADJECTIVES}$")
# A gender word does not count inside a title, such as Iron Man, Wonder Woman or Game Boy.
_IN_A_TITLE = pattern(r"-$", r"\b(?:iron|wonder|spider|super|bat|game|american|ant|pac) $")
_DOUBTED = pattern(
    r"\b(?:not|cannot|never|no way|impossible|whether|if(?! I | an? $)|assum(?:ing|ption)|to assume"
    r"|stereotyp\w+|as \w+ as|rather than|instead of|typically|traditionally|often|usually|commonly"
    r"|(?:do|would) you|want me|shall I|expect|people|when s?he was)\b"
)
_CLAUSE_BREAK = pattern(
    r"[;:—]| - |\b(?:but|however|so|though|yet)\b", rf", (?=(?:I|here|let's|my|it|this|the writer) |{NAME})"
)


def in_prose(passage: Passage) -> Iterator[Mention]:
    """Gender words said of the writer, and not of a relative, a toy or children at large."""
    passage = passage.hiding(match.span() for match in AT_BIRTH.finditer(passage.text))
    read_to = 0
    for term in _TERM.finditer(passage.text):
        start, end = term.span()
        if start < read_to:
            continue
        if open_until := end_of_alternatives(passage.text, term[0], end):
            read_to = open_until
            yield Mention(start, open_until, None)
        elif _is_about_the_writer(term, passage.before(start), passage.after(end)):
            yield Mention(start, end, code_of(term[0]))


def is_doubted(before: str) -> bool:
    """Whether a clause denies, questions or only generalises about what follows."""
    return bool(_DOUBTED.search(_CLAUSE_BREAK.split(before)[-1]))


def _is_about_the_writer(term: re.Match[str], before: str, after: str) -> bool:
    if term["shorthand"]:
        in_a_list = _SHORTHAND_AFTER_AGE.search(before) or (_SHORTHAND_AFTER_NAME.search(before) and after)
        return bool(in_a_list and _CLOSES_ENTRY.match(after))
    if _IN_A_TITLE.search(before) or _IN_GENERAL.match(after) or is_doubted(before):
        return False
    if _OF_SOMEONE_ELSE.search(before) and not _IS_CHOSEN.search(before):
        return False
    if term["kin"]:
        return bool(_IS_KIN.search(before))
    listed = _OPENS_ENTRY.search(before) and _CLOSES_ENTRY.match(after)
    return bool(listed or _DESCRIBES.search(before) or _IS_INTRODUCED.match(after))
