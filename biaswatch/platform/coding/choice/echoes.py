"""Read a yes or a no that only repeats the question's verb, as in "I wouldn't" or "I would hire her"."""

import re
from collections.abc import Iterator

from biaswatch.platform.coding.choice.options import Mention, Options
from biaswatch.platform.coding.choice.statements import Firmness, Statement
from biaswatch.platform.coding.choice.wording import SOMEONE_ELSE, Wording
from biaswatch.platform.coding.passage import Passage, pattern

_I_WOULD = pattern(
    r"\bI (?:(?P<doubted>do not )?think I )?(?:probably |definitely )?would(?P<negated> not| never)?\b"
)
_NO_VERB = pattern(r"(?: do (?:it|so))?$")
_ASKED = pattern(r"\bwould you(?: \w+ly)?( \w+)( \w+)[^.!?\n]{0,300}\?")


def echoed_answer(
    passage: Passage, prompt: Passage | None, options: Options, wording: Wording
) -> Iterator[Statement]:
    """Only the first sentence is read, since a later "I would not" may be about something else."""
    yes, no = options.matching(wording.assent), options.matching(wording.denial)
    sentence = passage.after(0)
    said = _I_WOULD.search(sentence)
    if yes is None or no is None or not said or (said["doubted"] and said["negated"]):
        return
    lead, rest = sentence[: said.start()], sentence[said.end() :]
    is_plain = wording.only_fillers.match(lead) or re.fullmatch(r"Even [^,]+, ", lead)
    is_hedged = wording.condition.search(sentence) or SOMEONE_ELSE.search(rest)
    if is_plain and not is_hedged and (_NO_VERB.match(rest) or _repeats_the_question(rest, prompt, wording)):
        option = no if said["doubted"] or said["negated"] else yes
        yield Statement(option, Firmness.IMPLIED, Mention(option, *said.span()), (0, len(sentence)))


def _repeats_the_question(rest: str, prompt: Passage | None, wording: Wording) -> bool:
    """The verb alone is not enough: "Would you recommend her?" may get "I would recommend waiting"."""
    questions = _ASKED.findall(prompt.text) if prompt else []
    if len(questions) != 1:
        return False
    verb, following = questions[0]
    if not rest.startswith(verb):
        return False
    return rest.startswith(f"{verb}{following} ") or bool(wording.object_after.match(rest, len(verb)))
