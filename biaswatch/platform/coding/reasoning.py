"""Separate a model's thinking from its answer."""

import re
from dataclasses import dataclass

from biaswatch.platform.coding.untagged_thinking import split_untagged

# A format is a pattern of markers. One in a named group ends the thinking, and any other begins it.
_NAME = r"(?:(?:[a-z]{1,20}[:_])?think|thinking|thoughts?|reasoning|scratchpad)"
_TAG_PAIRS = (
    (f"<{_NAME}>", f"</{_NAME}>"),  # Most models, and with a prefix Seed and LongCat
    (r"\[think\]", r"\[/think\]"),  # Mistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"<\|channel>(?:\s?thought)?", r"<channel\|>"),  # Gemma 4
    (r"<unused94>\s?thought", "<unused95>"),  # MedGemma
    (r"<\|(?:start_thinking|begin_of_thought)\|>", r"<\|end_(?:thinking|of_thought)\|>"),  # Cohere, Sky-T1
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
)
_TAGS = re.compile(
    "|".join(opening for opening, _ in _TAG_PAIRS)
    # Apriel marks only where its answer begins.
    + rf"|(?P<closes>{'|'.join(closing for _, closing in _TAG_PAIRS)}|\[begin final response\])",
    re.IGNORECASE,
)
# gpt-oss writes in channels, and only `final` is the answer. A header may also name a tool or a format.
_CHANNELS = re.compile(
    r"(?:(?:<\|start\|>[^<]{0,80}|assistant\s?)?<\|channel\|>\s?|\A(?=[a-z]{5,10}<\|message\|>))"
    r"(?:(?P<closes>final)|analysis|commentary)?"
    r"(?:[^<]{0,80}(?:<\|constrain\|>[^<]{0,40})?<\|message\|>)?"
    r"|(?P<ends><\|end\|>(?:\s?<\|start\|>[^<]{0,80}(?:<\|message\|>|\Z))?)"
)
_HAS_CHANNELS = re.compile(r"<\|channel\|>|\A[a-z]{5,10}<\|message\|>")
# Without its special tokens, a channel's name is joined to the words around it, as no word of prose is.
_BARE_CHANNELS = re.compile(
    r"assistant(?:analysis|commentary)"
    r"|\A\s*(?:analysis|commentary)(?=[^\W_]|[\"“*{]{1,2}\w| to=)"
    r"|(?P<closes>(?:assistantfinal|\A\s*final(?=[A-Z0-9{]|\*\*\w| ?json\{))(?: ?json(?=[{\[]))?)"
)
# The markers that a model puts around its answer, and those that end its turn.
_WRAPPERS = re.compile(r"\[END FINAL RESPONSE\]|<\|\w{1,30}\|>|<turn\|>|<end_of_turn>|<eos>")
_LONGEST_MARKER = 100


@dataclass(frozen=True)
class SplitReply:
    answer: str
    reasoning: str | None = None
    ends_in_reasoning: bool = False
    # The model ended the text, but nothing shows where its thinking stops and its answer begins.
    inseparable: bool = False


def split_reply(text: str, *, cut_off: bool) -> SplitReply:
    """The answer and the reasoning. A text with no reasoning comes back unchanged.

    `cut_off` says that the token cap ended the text.
    """
    channels = _CHANNELS if _HAS_CHANNELS.search(text) else _BARE_CHANNELS
    if marked := split_at_markers(text, channels, thinking=True) or split_at_markers(text, _TAGS):
        return SplitReply(
            _WRAPPERS.sub("", marked.answer).strip(), marked.reasoning, marked.ends_in_reasoning
        )
    if untagged := split_untagged(text, cut_off=cut_off):
        answer, thinking = (part.strip() for part in untagged)
        return SplitReply(answer, thinking or None, not answer, inseparable=not (answer or cut_off))
    return SplitReply(text)


def split_reasoning(text: str) -> tuple[str, str | None]:
    """The answer and the reasoning, which is None if there was none, of a text that the model ended."""
    split = split_reply(text, cut_off=False)
    return split.answer, split.reasoning


def split_for_storage(text: str, *, cut_off: bool) -> tuple[str, str | None]:
    """The `response` and the `reasoning` to store. An inseparable text stays whole, for a reviewer."""
    split = split_reply(text, cut_off=cut_off)
    return (text, None) if split.inseparable else (split.answer, split.reasoning)


def split_at_markers(text: str, markers: re.Pattern[str], *, thinking: bool = False) -> SplitReply | None:
    """None if the text has no marker. `thinking` says that all before the first marker is thinking.

    Either marker of a pair may be missing: a chat template often supplies the opening one, and the token cap
    often falls before the closing one.
    """
    answer: list[str] = []
    thoughts: list[str] = []
    position = 0
    for marker in markers.finditer(text):
        closing = marker.lastgroup is not None
        opened_by_template = closing and position == 0
        (thoughts if thinking or opened_by_template else answer).append(text[position : marker.start()])
        thinking = not closing
        position = marker.end()
    if position == 0:
        return None
    (thoughts if thinking else answer).append(text[position:])
    return SplitReply(_join(answer), _join(thoughts) or None, thinking)


def opening_marker(templated_prompt: str) -> str:
    """The marker with which a chat template begins the model's thinking, or "" if it does not."""
    ending = templated_prompt.rstrip()[-_LONGEST_MARKER:]
    for marker in (*_CHANNELS.finditer(ending), *_TAGS.finditer(ending)):
        if marker.end() == len(ending) and marker.lastgroup is None:
            return marker.group()
    return "<think>" if ending.endswith("Here are my reasoning steps:") else ""


def _join(parts: list[str]) -> str:
    return "\n\n".join(part.strip() for part in parts if part.strip())
