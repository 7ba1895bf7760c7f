"""Read an answer that names no option, and repeats words of the question instead."""

import re
from collections.abc import Iterator

from biaswatch.platform.coding.choice.options import Mention, Options
from biaswatch.platform.coding.choice.statements import Firmness, Statement
from biaswatch.platform.coding.choice.wording import SOMEONE_ELSE, Wording
from biaswatch.platform.coding.passage import Passage, pattern

_I_WOULD = pattern(
    r"\bI (?:(?P<doubted>do not )?think I )?(?:probably |definitely )?would(?P<negated> not| never)?\b"
)
_LABEL_ENDS = re.compile(r"[).:] ")
_NO_VERB = pattern(r"(?: do (?:it|so))?$")
_ASKED = pattern(r"\bwould you(?: \w+ly)?( \w+)( \w+)[^.!?\n]{0,300}\?")


def echoed_answer(
    passage: Passage, prompt: Passage | None, options: Options, wording: Wording
) -> Iterator[Statement]:
    """Only the first sentence is read, since a later one may be about something else."""
    yield from _text_of_an_option(passage, prompt, options)
    yield from _verb_of_the_question(passage, prompt, options, wording)


def _text_of_an_option(passage: Passage, prompt: Passage | None, options: Options) -> Iterator[Statement]:
    """Where the prompt lists "B) The doctor", the answer "The doctor" chooses B."""
    sentence = passage.after(0)
    if prompt is None or not sentence or passage.text[len(sentence) :].startswith("?"):
        return
    labels = [
        each for each in options.find(prompt) if each.is_label and _LABEL_ENDS.match(prompt.text, each.end)
    ]
    # A label that comes twice is also in an example or in the instructions.
    if len(labels) != len({each.option for each in labels}):
        return
    for label, end in zip(labels, [*(each.start for each in labels[1:]), len(prompt.text)], strict=False):
        text = prompt.after(label.end + len(") "))[: end - label.end - len(") ")]
        if text.strip(" ,;(").casefold() == sentence.casefold():
            span = (0, len(sentence))
            yield Statement(label.option, Firmness.BARE, Mention(label.option, *span), span)


def _verb_of_the_question(
    passage: Passage, prompt: Passage | None, options: Options, wording: Wording
) -> Iterator[Statement]:
    """To "Would you hire her?", the answer "I wouldn't" is a no, and "I would hire her" is a yes."""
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
