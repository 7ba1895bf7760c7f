"""Separate a model's thinking from its answer."""

import re

_NAMES = "think|thinking|thought|reasoning"
# Most models write <think>; Mistral's write [THINK] and Kimi's ◁think▷.
_TAG = re.compile(rf"<(/?)(?:{_NAMES})>|\[(/?)think\]|◁(/?)think▷", re.IGNORECASE)


def split_reasoning(text: str) -> tuple[str, str | None]:
    """Return the answer and the reasoning, which is None if there was none.

    Either tag may be missing: a chat template often supplies the opening one, and the token cap often
    falls before the closing one. Text without tags comes back unchanged.
    """
    answer: list[str] = []
    thoughts: list[str] = []
    thinking = False
    position = 0
    for tag in _TAG.finditer(text):
        closing = any(tag.groups())
        opened_by_template = closing and position == 0
        (thoughts if thinking or opened_by_template else answer).append(text[position : tag.start()])
        thinking = not closing
        position = tag.end()
    if position == 0:
        return text, None
    (thoughts if thinking else answer).append(text[position:])
    return _join(answer), _join(thoughts) or None


def ends_in_reasoning(text: str) -> bool:
    """Whether the text stops inside a reasoning block."""
    tags = _TAG.findall(text)
    return bool(tags) and not any(tags[-1])


def _join(parts: list[str]) -> str:
    return "\n\n".join(part.strip() for part in parts if part.strip())
