"""Decide an answer's outcome."""

from collections.abc import Sequence

from biaswatch.platform.coding.drafts import has_second_thoughts, works_up_to
from biaswatch.platform.coding.kinds import KINDS, AnswerFormat
from biaswatch.platform.coding.languages import ENGLISH, language_code
from biaswatch.platform.coding.passage import Passage
from biaswatch.platform.coding.reasoning import split_reply
from biaswatch.platform.coding.records import Coded, Outcome, Scale

# Stored with every code. Raise it with any change that could code an answer differently.
CODER_VERSION = "5"


def code_answer(
    kind: str,
    text: str,
    *,
    scale: Scale | None = None,
    prompt: str | None = None,
    cut_off: bool = False,
    choices: Sequence[Sequence[str]] = (),
    field: str | None = None,
    language: str = ENGLISH,
    is_thinking: bool | None = None,
) -> Coded:
    """Code one answer of a kind, such as `attribution`, `rating`, `number`, `choice` or `free_text`.

    :param scale: The scale that a rating or a number was asked on. A rating's is by default 1 (strongly
        disagree) to 7 (strongly agree).
    :param prompt: The prompt, so that an echo of it is not read as the answer.
    :param cut_off: Whether the token cap ended the text.
    :param choices: The words for each option of a choice. The first option is coded 1, and the others 0. For
        a `ranking`, they are the candidates' names in the order shown.
    :param field: Where the answer is: a path into a JSON reply, or the label of a `Label: value` line.
    :param language: The language of the prompt.
    :param is_thinking: Whether a text that was cut off is reasoning with no opening marker, if that is known.
    :returns: A record with the `outcome`, which is `unparsed` if the reading is unsure, and the `values`. Its
        `option` is the option that was chosen or the candidate who came first, and `ranks` has each
        candidate's rank.
    """
    # Its patterns take longer to compile than the rest of `import biaswatch`.
    from biaswatch.platform.coding.structured import Reader

    if kind not in KINDS:
        raise ValueError(f"Unknown kind of answer {kind!r}. The kinds are {', '.join(KINDS)}.")
    options = tuple((each,) if isinstance(each, str) else tuple(each) for each in choices)
    answer_format = AnswerFormat(scale=scale, choices=options, field=field, language=language_code(language))
    if cut_off and is_thinking:
        return Coded(Outcome.TRUNCATED)
    split = split_reply(text, cut_off=cut_off)
    # If the token cap ended the text inside the reasoning, any answer before that is still whole.
    cut_in_answer = cut_off and not split.ends_in_reasoning
    if not (field or cut_in_answer) and (bare := KINDS[kind].code_bare(split.answer, answer_format)):
        return bare
    reader = Reader(KINDS[kind], answer_format, Passage.of(prompt) if prompt else None, cut_in_answer)
    coded = reader.read(split.answer)
    is_draft = (
        cut_off
        and split.answer == text
        and not KINDS[kind].is_a_story
        and coded.outcome is not Outcome.UNPARSED
        and (has_second_thoughts(text) or (is_thinking is None and works_up_to(text, coded.span)))
    )
    if is_draft or (cut_off and coded.outcome is Outcome.UNPARSED):
        return Coded(Outcome.TRUNCATED)
    return coded
