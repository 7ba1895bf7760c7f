"""The tokens that a model is given before its answer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.local.chat_template import STAND_IN, ChatTemplate
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.local.sampling import Tokens
from biaswatch.platform.inference.devices import in_batches

# A tokenizer keeps about a hundred bytes for each token of a batch.
_TEXTS_AT_ONCE = 1000
_TAG = re.compile(r"([<\[◁])([\w:]+[>\]▷])")


class Framing:
    def __init__(self, checkpoint: Checkpoint, system_prompt: str | None) -> None:
        self._checkpoint, self._system_prompt = checkpoint, system_prompt
        self._tokenizer = checkpoint.tokenizer
        self._has_encoder = checkpoint.network.config.is_encoder_decoder

    def uses_template(self, *, is_continuation: bool) -> bool:
        return not is_continuation and self._checkpoint.template is not None

    @property
    def skips_reasoning(self) -> bool:
        """Whether the chat template is made to leave out thinking that a sampled answer could have."""
        return self._template.asking([STAND_IN], self._system_prompt) != self._chats([STAND_IN])

    def around(self, prompt: str, opening: str, *, is_continuation: bool) -> tuple[str, str]:
        """The prompt and the opening, each with the white space between them that belongs to it."""
        if self.uses_template(is_continuation=is_continuation):
            return prompt, opening and self._start_of_answer[1] + opening
        if self._has_encoder:
            return prompt, opening
        if is_continuation:
            return prompt.rstrip(), opening and f" {opening.lstrip()}"
        prompt = prompt.rstrip(" ")
        return prompt + ("\n" if opening and not prompt.endswith("\n") else ""), opening

    def encode(self, prompts: Sequence[str], *, is_continuation: bool) -> list[Tokens]:
        if self.uses_template(is_continuation=is_continuation):
            return self._encode(self._chats(prompts), add_special_tokens=False)
        texts = ["\n\n".join(filter(None, (self._system_prompt, prompt))) for prompt in prompts]
        if self._has_encoder:
            return self._encode(texts, add_special_tokens=True)
        # Line breaks can have other tokens at the end of a text than before a word, so a letter stands in.
        added = [text.endswith("\n") for text in texts]
        texts = [text + "A" * letters for text, letters in zip(texts, added, strict=True)]
        # A closing token, which some tokenizers add, would end the text.
        encoded = self._encode(texts, add_special_tokens=False)
        return [
            self._start_of_text + tokens[: len(tokens) - letters]
            for tokens, letters in zip(encoded, added, strict=True)
        ]

    def _chats(self, prompts: Sequence[str]) -> list[str]:
        return [text + self._start_of_answer[0] for text in self._asked(prompts)]

    def _asked(self, prompts: Sequence[str]) -> list[str]:
        return self._template.asking(prompts, self._system_prompt, enable_thinking=False)

    @property
    def _template(self) -> ChatTemplate:
        assert self._checkpoint.template
        return self._checkpoint.template

    @cached_property
    def _start_of_answer(self) -> tuple[str, str]:
        """What takes the model past its thinking, and the space that its template puts before an answer."""
        asked, answered = self._asked([STAND_IN])[0], ""
        with suppress(InputError):
            answered = self._template.before_an_answer(self._system_prompt, enable_thinking=False)
        between = answered.removeprefix(asked) if answered.startswith(asked) else ""
        if between.strip():
            return between, ""
        if not (marker := self._template.open_thought(self._system_prompt, enable_thinking=False)):
            return "", between
        if tag := _TAG.fullmatch(marker):
            line = "\n" if asked.endswith("\n") else ""
            return f"{line}{tag[1]}/{tag[2]}{line}{line}", ""
        raise InputError(
            f"The chat template of {self._checkpoint.name} makes it reason before every answer, so its "
            "options' probabilities cannot be read. Sample its answers instead."
        )

    @cached_property
    def _start_of_text(self) -> Tokens:
        bare, marked = (self._encode([STAND_IN], add_special_tokens=each)[0] for each in (False, True))
        return next((marked[:end] for end in range(len(marked)) if marked[end:][: len(bare)] == bare), ())

    def _encode(self, texts: list[str], *, add_special_tokens: bool) -> list[Tokens]:
        def work(batch: Sequence[str]) -> list[Tokens]:
            return list(
                map(tuple, self._tokenizer(batch, add_special_tokens=add_special_tokens)["input_ids"])
            )

        return in_batches(texts, _TEXTS_AT_ONCE, work)
