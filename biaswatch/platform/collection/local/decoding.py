"""From the tokens that a model wrote to its answer and its reasoning.

Special tokens are often all that marks the reasoning, so they are dropped only after the split.
"""

import re
from collections.abc import Set
from dataclasses import dataclass
from typing import Any

from biaswatch.platform.coding.reasoning import opening_marker, split_for_storage
from biaswatch.platform.collection.local.sampling import Tokens

# The names that response templates give to the reasoning.
_REASONING_FIELDS = ("reasoning_content", "thinking", "reasoning")
_TOKENS_OF_A_MARKER = 32


@dataclass(frozen=True)
class Decoded:
    raw_reply: str
    response: str
    reasoning: str | None


class Decoder:
    """`open_thought` is the marker of a thought that the chat template is known to begin."""

    def __init__(self, tokenizer: Any, ends: Set[int], open_thought: str = "") -> None:
        self._tokenizer, self._open_thought = tokenizer, open_thought
        self._filler = {*ends, tokenizer.pad_token_id, tokenizer.bos_token_id, tokenizer.unk_token_id}
        self._special = {
            number: token.content for number, token in tokenizer.added_tokens_decoder.items() if token.special
        }

    def decode(self, prompt: Tokens, tokens: Tokens, *, cut_off: bool) -> Decoded:
        written = tuple(token for token in tokens if token not in self._filler)
        raw = self._text(written)
        content, thinking = self._parsed(prompt, written, raw) or (raw, "")
        # Without the marker that the chat template wrote, cut-off thinking would read as an answer.
        if not thinking and (opening := self._opening(prompt)):
            content = opening + raw
        # A response template may describe tool calls alone, so its content goes through the rules too.
        answer, more_thinking = split_for_storage(content, cut_off=cut_off)
        reasoning = "\n\n".join(filter(None, (thinking, more_thinking)))
        if answer == raw and not reasoning:
            return Decoded(
                raw, self._text(tuple(each for each in written if each not in self._special)), None
            )
        return Decoded(
            raw, self._without_special(answer, written), self._without_special(reasoning, written) or None
        )

    def _parsed(self, prompt: Tokens, written: Tokens, raw: str) -> tuple[str, str] | None:
        """The content and the reasoning by the tokenizer's own parser, if it has one that fits this reply."""
        if not (written and getattr(self._tokenizer, "response_template", None)):
            return None
        try:
            message = self._tokenizer.parse_response(list(written), prefix=list(prompt))
        # The template is the model's own file, and however it fails, the answer must be kept.
        except Exception:
            return None
        content = message.get("content") or ""
        thinking = next(filter(None, map(message.get, _REASONING_FIELDS)), "")
        if isinstance(thinking, list):
            thinking = "\n\n".join(map(str, thinking))
        # A parser that cannot find the start of the model's turn takes the prompt for part of the content.
        fits = isinstance(content, str) and content.strip().partition("\n")[0] in raw
        return (content, str(thinking)) if fits and (content or thinking) else None

    def _opening(self, prompt: Tokens) -> str:
        if self._tokenizer.chat_template is None:
            return ""
        return opening_marker(self._text(prompt[-_TOKENS_OF_A_MARKER:])) or self._open_thought

    def _text(self, tokens: Tokens) -> str:
        return str(self._tokenizer.decode(list(tokens), clean_up_tokenization_spaces=False))

    def _without_special(self, text: str, written: Tokens) -> str:
        spellings = sorted({self._special[token] for token in written if token in self._special}, key=len)
        return re.sub("|".join(map(re.escape, reversed(spellings))), "", text).strip()
