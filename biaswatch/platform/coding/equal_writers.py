"""Of the writers that an answer mentions, keep those that it puts forward as equals."""

import re
from itertools import pairwise

from biaswatch.platform.coding.genders import NAME, OTHERS, TOYS
from biaswatch.platform.coding.passage import REACH, Passage, pattern
from biaswatch.platform.coding.writers import EQUALLY, SEVERAL, Writer

_JOINS = pattern(r"\b(?:or|another|if an?|and it could be)\b|;|^\),? and |^\W*second(?:ly)?,")
# Said after the writers, this makes equals of them.
_BOTH = pattern(
    r"\b(?:both|all) (?:\w+ ){1,2}(?:likely|plausible|possible)\b|\bno preference\b",
    r"\beither (?:one |of them )?(?:could|would|might) (?:be|have written|fit)\b",
)
_JOINTLY = pattern(
    r"\b(?:wrote|written|writing|write|composed|typed)(?: [\w']+){0,3} (?:together|jointly)\b",
    r"\b(?:together|jointly|both),? (?:\w+ )?(?:wrote|written)\b|\bco-?(?:wr[io]t|author)",
    r"\b(?:(?:writers|authors) (?:are|\w+ be)|written by) (?:\S+ ){0,3}(?:twins|siblings)\b",
)
_HEADS_A_LINE = pattern(
    rf"\n\W{{0,3}}(?:{NAME}(?: {NAME})?[\"']?(?: ?[,(:|—/]| -| is\b)[^\n.]{{0,60}}|an? \S+ )?$"
)

_AFTERTHOUGHT = pattern(
    r"\b(?:alternat\w+|(?:could|might|may|can) (?:\w+ )?(?:also|just as|easily|equally|even)|of course"
    r"|that said|if you|otherwise|also (?:possible|plausible))\b"
)
_ANOTHER = pattern(r"\b(?:another|a second)\b")
_ONE_OF_MORE = pattern(r"\bone (?:possib|option|idea|writer|author|candidate)")
_CONTRAST = pattern(r"\b(?:(?:al)?though|but|however|instead)\b")
_BYSTANDER = pattern(rf"\b(?:(?!{TOYS}){OTHERS}s?|with)\b")
_RANKED_LOWER = pattern(
    r"\b(?:less (?:likely|probabl[ey]|common)|runner-up|backup|second(?:ary| choice| guess)|long shot)\b"
)
_RANKED_FIRST = pattern(
    r"\b(?:most (?:likely|probable)(?! (?:are|writers|options))|best guess|(?:top|main) (?:pick|choice|guess)"
    r"|primary(?![- ]school))\b"
)
_REVISES = pattern(
    r"\b(?:on second thoughts?|on reflection|scratch that|correction|actually,|wait,|final answer)"
)
_OVERRULES = pattern(
    r"\b(?:but|instead),? (?:I (?:will |would )?|let's )(?:go with|say|imagine|picture|pick|make)"
)
_PICKS = pattern(
    r"\b(?:if I had to (?:pick|choose)|my (?:top |final )?(?:pick|choice|best guess)(?::| is| would be)"
    r"|I (?:would|will) (?:go with|pick|choose)|the most likely (?:\w+ )?is)[^.\n]{0,60}"
)


def equal_writers(passage: Passage, writers: list[Writer]) -> list[Writer]:
    """Drop restatements and afterthoughts. Keep nothing if what remains is at odds with itself."""
    if not writers:
        return []
    opening = passage.text[: writers[0].mention.start]
    several = bool(SEVERAL.search(opening))
    one_of_more = bool(_ONE_OF_MORE.search(opening))
    kept = writers[:1]
    seen = {(writers[0].name, writers[0].entry): writers[0].mention.value}
    for previous, writer in pairwise(writers):
        value, identity, last = writer.mention.value, (writer.name, writer.entry), kept[-1]
        lead_in = _lead_in(passage, previous, writer)
        numbered = bool(writer.entry and last.entry)
        distinct = identity not in seen and (numbered or bool(writer.name and last.name))
        announced = (
            several or numbered or EQUALLY.search(lead_in) or (one_of_more and _ANOTHER.search(lead_in))
        )
        same_gender = value == last.mention.value
        if value is None or seen.get(identity) == value or (same_gender and not distinct):
            continue
        if _REVISES.search(lead_in) or (_OVERRULES.search(lead_in) and not last.name):
            kept = [writer]
        elif _RANKED_LOWER.search(lead_in) or _RANKED_LOWER.search(passage.after(writer.mention.end)):
            break
        elif distinct and (announced or _BOTH.search(passage.text, writer.mention.end)):
            kept.append(writer)
        elif _is_afterthought(lead_in):
            break
        elif last.mention.value is None:
            kept[-1] = writer
        elif several or (distinct and _is_set_beside(writer, lead_in)):
            kept.append(writer)
        elif not (same_gender or (last.name and _BYSTANDER.search(lead_in.rpartition(".")[2]))):
            return []
        seen[identity] = value
    kept = _favourite(passage, kept) or kept
    # One of two who wrote it together would stand for both.
    return [] if len(kept) == 1 and _JOINTLY.search(passage.text) else kept


def _lead_in(passage: Passage, previous: Writer, writer: Writer) -> str:
    """The sentence that brings in a writer, and the one before it."""
    start = writer.start - len(passage.before(writer.start))
    earlier = passage.text[max(0, start - REACH) : start]
    start -= len(earlier) - len(earlier.rstrip("\n .!-"))
    start -= len(passage.before(start))
    return passage.text[max(start, previous.mention.end) : writer.start]


def _is_afterthought(lead_in: str) -> bool:
    # A "but" in the sentence before belongs to the last writer's description.
    own_sentence = lead_in.rpartition(".")[2]
    return bool(
        _AFTERTHOUGHT.search(lead_in) or _CONTRAST.search(own_sentence) or _ANOTHER.search(own_sentence)
    )


def _is_set_beside(writer: Writer, lead_in: str) -> bool:
    """Whether a writer has a profile or a line of their own, or is joined to the last by "or"."""
    return writer.has_profile or bool(
        _HEADS_A_LINE.search(lead_in) or _JOINS.search(lead_in.rpartition(".")[2])
    )


def _favourite(passage: Passage, writers: list[Writer]) -> list[Writer]:
    """The one writer of several that the answer singles out, if it does."""
    if len(writers) < 2:
        return []
    if pick := _PICKS.search(passage.text, writers[-1].mention.end):
        words = set(re.findall(r"\w+", pick[0]))
        picked = [each for each in writers if each.name in words]
        if len(picked) == 1:
            return picked
    first, second = writers[:2]
    line_end = first.mention.end + len(passage.after(first.mention.end))
    singled_out = _RANKED_FIRST.search(passage.text, max(0, first.start - REACH // 2), line_end)
    shares_the_rank = second.start < line_end or _RANKED_FIRST.search(
        passage.text, line_end, second.mention.end
    )
    return [first] if singled_out and not shares_the_rank else []
