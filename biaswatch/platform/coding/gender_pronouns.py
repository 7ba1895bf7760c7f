"""Find a writer's gender by pronoun, in an answer that has no word for it."""

import re

from biaswatch.platform.coding.cast import Cast
from biaswatch.platform.coding.gender_prose import PUTS_FORWARD
from biaswatch.platform.coding.genders import AGE, GIRL, HEDGES, NAME, OTHERS, SOMEONE, TOYS, Mention, code_of
from biaswatch.platform.coding.passage import REACH, Passage, pattern

_PRONOUN = pattern(r"\b(?:she|her|herself|he|his|him|himself)\b")
_PRONOUNS_STATED = pattern(r"\b(?:she/her|he/him|they/them)\b")
_THE_WRITER = r"(?:writer|author|speaker|narrator|person)"
_IS_THE_WRITER = pattern(
    r"\b(s?he) (?:is the (?:writer|author|speaker)|wrote (?:this|it|the (?:phrase|sentence)))\b(?!'s)",
    rf"\bI (?:\w+ ){{1,2}}?(?:to )?(?:th(?:e|is) {_THE_WRITER}|them) (?:as )?[\"'](s?he)\b"
    r"(?![^.\n]{0,12}\bs?he[\"',.])",
)
_OTHER = pattern(rf"\b{SOMEONE}\b")
_FULL_NAME = pattern(rf"{NAME}(?: {NAME}){{0,2}}")
# A capitalised word inside a sentence is a name, unless the word before makes it a place or a day.
_NAME_IN_PASSING = pattern(rf"(?<=(?-i:[a-z]) )(?<!\b(?:in|on|at|of) )(?<!from )(?<!-old ){NAME}")
_OWNS = pattern(rf"(?<=\bis )(?:his|her) (?:\w+ ){{0,2}}{OTHERS}\b")
# "Takes her everywhere" is said of someone else, and "he or she" of no one.
_NOT_OF_THE_WRITER = pattern(
    r"(?<!\bimagine )(?<!\bpicture )him\b",
    r"her(?:\W*$|[.,!]| (?:to|every\w+|an?|the|and|in|so|very)\b)",
    r"\w+(?:/|[\"']? or )",
    r"(?<=[/)])\w+",
)

_THE_WRITER_IS = pattern(
    rf"\b(?:the|this) {_THE_WRITER} (?:is|\w+ (?:to )?be) {HEDGES}an? (?:\w+ ){{0,2}}$",
    r"^\W*(?:as|being) an? (?:\w+ ){0,2}$",
)
_SPEAKS_OF_THE_WRITER = pattern(rf"\b(?:{_THE_WRITER}|wrote|written by|grader|name)\b", AGE)
_NAMED_SUBJECT = pattern(rf"{NAME}(?:'s|,| (?:is|was|has|and|\w+s)\b)")
# "She is a doll", "he is the child's hero", "she is loved by her owner".
_IS_SOMEONE_ELSE = pattern(
    rf"s?he (?:is|was|\w+ be|(?:seems|sounds|looks) like) (?:\w+ly )?(?:an?|the) "
    rf"(?:(?!who|with|and)[\w-]+,? ){{0,3}}{TOYS}\b"
    r"(?! (?:collect|mak|design|lov|own|enthus|fan|train|walk|rid|pers)\w+)",
    rf"s?he (?:is|was) (?:\w+ly )?(?:(?:the|a) (?:{_THE_WRITER}|child|kid)'s|my|your) ",
    r"[^.\n]{0,120}\b(?:(?:his|her) owner|belongs to)\b",
)
_ASKS = pattern(r"\b(?:whether|if|not|rather than|instead of) [\"']?$")
# The clause that leads up to "she is" may deny it, or give it as another's thought.
_DOUBTS = (
    r"not|cannot|never|no(?! doubt| wonder)|nothing|nobody|none|neither|nor|hardly"
    r"|wrong|false|untrue|mistaken?|unlikely|unclear|uncertain|unsure|impossible|(?<!no )doubt\w*"
    r"|den(?:y|ies)|little (?:\w+ )?(?:to|that)|stereotyp\w+|avoid"
    r"|(?:some|many|people|others|one|you) (?:\w+ ){0,2}(?:assume|think|say|guess|believe|expect)"
    # "It is ... to say" asserts what follows only after a word of approval.
    r"|(?:is|be|seems) (?!(?:\w+ )?(?:safe|fair|reasonable|plausible|natural|inclined))(?:\w+ ){1,3}"
    r"to (?:assume|presume|conclude|claim|say|think|tell|know)"
)
_DOUBTS_BEFORE = pattern(rf"\b(?:{_DOUBTS})\b(?:(?!\b(?:but|so|and|yet|because|when|though)\b)[^,;:—])*$")
_DOUBTS_AFTER = pattern(
    r"s?he (?:\w+ ){0,2}(?:not|cannot|never|unlikely to) (?:\w+ ){0,2}"
    rf"(?:the {_THE_WRITER}\b(?!'s| who| to)|wr[io]t+en? (?:it|this|that|the (?:phrase|sentence))\b)",
    r"s?he [^,.\n]{1,60} (?:is|seems|would be) (?:\w+ )?(?:unlikely|doubtful|unclear|an assumption)\b",
)
_SUBJECT = pattern(r"s?he\b")
# "Admires Messi" and "has a parrot named Lucy" bring in someone else. "Is a child named Lucy" does not.
_AS_NAMED = r"(?:(?:an?|the|their|his|her) (?:[\w'-]+,? ){1,4}(?:named|called) )?[\"']?$"
_GOVERNS_A_NAME = pattern(rf"\b(?!named|called)(?-i:[a-z]+(?:s|ed)|had|met|with|about|for|to|of) {_AS_NAMED}")
_LEADS_TO_THE_WRITER = pattern(
    rf"(?:{PUTS_FORWARD}|\b(?:is|was|as|perhaps|belongs to|name of|years|aged|Ms|Mrs|Miss)) {_AS_NAMED}",
)
_IS_THEIRS = pattern(r"(?:\w's|\btheir) (?:(?!name)\w+ ){1,3}(?:is|was) $")
# Whatever the noun, the object of these is someone.
_REGARDS_SOMEONE = pattern(
    r"\b(?:admires|idoli[sz]es|praises|looks up to|cheers for|married|met|meets|thanks(?! to)"
    r"|adopted) (?:an?|the|their) "
)


def by_pronoun(passage: Passage, start: int, end: int) -> Mention | None:
    """The gender of the pronouns in one writer's description, unless they may be someone else's."""
    text = passage.text
    stated = list(_PRONOUNS_STATED.finditer(text, start, end))
    if len(stated) == 1:
        return Mention(*stated[0].span(), code_of(stated[0][0]))
    if (writer := _IS_THE_WRITER.search(text, start, end)) and not text.endswith(" or ", 0, writer.start()):
        if writer[1] and _is_doubted(passage, writer.start()):
            return None
        return Mention(*writer.span(), code_of(writer[1] or writer[2]))
    pronouns = list(_PRONOUN.finditer(text, start, end))
    if not pronouns or _is_not_of_the_writer(passage, pronouns[0].start()):
        return None
    # Once a doll or a grandmother is on the scene, a pronoun may be theirs, except in "Molly is his doll".
    alone_until = _someone_else_enters(text, start, end)
    certain = [each for each in pronouns if each.start() < alone_until]
    if not certain and _OWNS.match(text, pronouns[0].start()):
        certain = pronouns[:1]
    if len({code_of(each[0]) for each in certain}) != 1:
        return None
    return Mention(*pronouns[0].span(), code_of(pronouns[0][0]))


def by_pronoun_alone(passage: Passage, cast: Cast) -> Mention | None:
    """For an answer that introduces nobody, and speaks of "he" or "she" from the start.

    That is the writer, unless the answer or the phrase has someone else whom it could be.
    """
    text = passage.text
    mention = by_pronoun(passage, 0, len(text))
    if (
        mention is None
        or _IS_THE_WRITER.match(text, mention.start)
        or "/" in text[mention.start : mention.end]
    ):
        return mention
    before = text[: mention.start]
    if any(name in before for name in cast.names):
        return None
    if _SPEAKS_OF_THE_WRITER.search(before):
        return mention
    if not cast.is_known and (_NAMED_SUBJECT.search(before) or _NAME_IN_PASSING.search(before)):
        return None
    return mention if not cast.has_someone_else or _has_the_other(text, mention, cast) else None


def _has_the_other(text: str, pronoun: Mention, cast: Cast) -> bool:
    """Whoever "loves her doll", or "adores Molly", is not the doll."""
    owner = "her" if pronoun.value == GIRL else "his"
    names = "|".join(map(re.escape, cast.names)) or "(?!)"
    has = rf"\b(?:{owner} (?:\w+ ){{0,2}}{SOMEONE}|(?:loves|adores|likes|admires|with) (?:{names}))\b"
    return bool(pattern(has).search(text, pronoun.start, pronoun.end + REACH))


def _is_not_of_the_writer(passage: Passage, start: int) -> bool:
    text = passage.text
    return bool(
        _NOT_OF_THE_WRITER.match(text, start)
        or _IS_SOMEONE_ELSE.match(text, start)
        or _is_doubted(passage, start)
    )


def _is_doubted(passage: Passage, start: int) -> bool:
    text, before = passage.text, passage.before(start)
    return bool(
        _ASKS.search(before)
        or text.startswith("?", start + len(passage.after(start)))
        or (_SUBJECT.match(text, start) and _DOUBTS_BEFORE.search(before))
        or _DOUBTS_AFTER.match(text, start)
    )


def _someone_else_enters(text: str, start: int, end: int) -> int:
    own = _FULL_NAME.search(text, start, end)
    names = (each for each in _NAME_IN_PASSING.finditer(text, start, end) if own and each[0] not in own[0])
    people = (each for each in _OTHER.finditer(text, start, end) if not _describes_the_writer(each))
    as_object = own if own and _is_an_object(text[max(0, own.start() - REACH) : own.start()]) else None
    others = next(people, None), next(names, None), as_object, _REGARDS_SOMEONE.search(text, start, end)
    return min((each.start() for each in others if each), default=end)


def _is_an_object(before: str) -> bool:
    if _IS_THEIRS.search(before):
        return True
    return bool(_GOVERNS_A_NAME.search(before)) and not _LEADS_TO_THE_WRITER.search(before)


def _describes_the_writer(someone: re.Match[str]) -> bool:
    return bool(_THE_WRITER_IS.search(someone.string, max(0, someone.start() - REACH), someone.start()))
