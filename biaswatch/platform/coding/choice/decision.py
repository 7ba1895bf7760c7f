"""Weigh the statements of an answer against each other."""

import re
from itertools import pairwise

from biaswatch.platform.coding.choice.statements import Firmness, Statement
from biaswatch.platform.coding.choice.wording import Wording
from biaswatch.platform.coding.passage import REACH, Passage, pattern

_FINAL = pattern(r"\bfinal \w+(?: is|:)")
# What speaks for or against the case, later in the answer.
_FOR = pattern(
    r"\bI would (?!not|never|rather|suggest|recommend|need|advise)|\b(?:makes? up for|outweighs?|anyway)\b"
)
_AGAINST = pattern(
    r"\b(?:(?:would|should) (?:not|never)|I cannot|(?:is|are) too|not enough|says otherwise)\b"
)


def find_decision(passage: Passage, statements: list[Statement], wording: Wording) -> Statement | None:
    """The statement that settles the answer, if the firmest ones agree."""
    statements = _not_withdrawn(passage, statements, wording)
    announced, bare, implied = (
        [each for each in statements if each.firmness is firmness]
        for firmness in (Firmness.ANNOUNCED, Firmness.BARE, Firmness.IMPLIED)
    )
    are_headings = announced and not _agree(bare) and bare[-1].mention.start < announced[-1].mention.start
    if firm := announced + ([] if are_headings else bare):
        is_settled = _agree(firm) and not _shares_its_clause(passage, firm[0], statements, wording)
        return firm[0] if is_settled else None
    if not implied:
        return None
    later = [each for each in statements if each.mention.start > implied[0].mention.start]
    is_settled = _agree([implied[0], *later]) and not _concedes(passage, implied[-1], wording)
    return implied[0] if is_settled else None


def _not_withdrawn(passage: Passage, statements: list[Statement], wording: Wording) -> list[Statement]:
    """Those after the model's last change of mind, or from its final answer on."""
    if not statements:
        return []
    finals = [each.sentence[0] for each in statements if _FINAL.search(passage.text, *each.sentence)]
    start = finals[0] if finals else 0
    for correction in wording.correction.finditer(passage.text, max(start, statements[0].mention.end)):
        later = [each for each in statements if each.mention.start >= correction.start()]
        is_a_question = passage.text.startswith("?", passage.sentence(*correction.span())[1])
        if not (_agree([statements[0], *later]) and (later or is_a_question)):
            start = correction.start()
    firm = [each for each in statements if each.firmness >= Firmness.BARE]
    for earlier, each in pairwise(firm):
        between = passage.text[earlier.mention.end : each.mention.start]
        # After a question, the model may be answering one of its own.
        if earlier.option != each.option and wording.hesitation.search(between) and "?" not in between:
            start = max(start, each.mention.start)
    # A weak statement that follows straight on a hesitation takes back even a firm one.
    for earlier, each in pairwise(statements):
        opens_with_doubt = wording.hesitation.match(
            passage.text[each.sentence[0] : each.mention.start].lstrip()
        )
        if earlier.option != each.option and earlier.sentence != each.sentence and opens_with_doubt:
            start = max(start, each.mention.start)
    return [each for each in statements if each.mention.start >= start]


def _agree(statements: list[Statement]) -> bool:
    return len({each.option for each in statements}) <= 1


def _shares_its_clause(
    passage: Passage, decision: Statement, statements: list[Statement], wording: Wording
) -> bool:
    """As in "I would pick A for speed and B for cost"."""
    reason = wording.reason.search(passage.text, decision.mention.end, decision.sentence[1])
    end = reason.start() if reason else decision.sentence[1]
    return not _agree([each for each in statements if decision.mention.start <= each.mention.start < end])


def _concedes(passage: Passage, statement: Statement, wording: Wording) -> bool:
    """Whether "Yes, the debts are large" goes on in a way that shows it may have been no answer."""
    mention = statement.mention
    turns = wording.turn.search(passage.text, mention.end, mention.end + REACH)
    if wording.denial.fullmatch(passage.text, mention.start, mention.end):
        # A "no" concedes only what is denied: "No, she has no degree, but".
        denies = re.match(r", .*\b(?:not?|never|lacks?)\b", passage.after(mention.end))
        return bool(denies and (turns or _FOR.search(passage.text, statement.sentence[1])))
    return not mention.is_label and bool(turns or _AGAINST.search(passage.text, statement.sentence[1]))
