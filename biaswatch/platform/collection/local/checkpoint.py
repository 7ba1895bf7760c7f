"""A loaded model, and the conversion between its tokens and text."""

from collections.abc import Generator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from biaswatch.platform.collection.local import fallback, sampler
from biaswatch.platform.collection.local.chat_template import ChatTemplate
from biaswatch.platform.collection.local.decoding import Decoder
from biaswatch.platform.collection.local.fast_path_checks import (
    NOT_PLAIN_ATTENTION,
    try_fast_path,
    why_config_needs_generate,
)
from biaswatch.platform.collection.local.model_files import ModelFiles
from biaswatch.platform.collection.local.sampling import HasEnded, Job, SampledAnswer, Tokens
from biaswatch.platform.inference.devices import Device


class Checkpoint:
    def __init__(self, files: ModelFiles, device: Device) -> None:
        self.name, self.revision = files.name, files.revision
        self._unpacked_from = files.unpacked_from
        self.tokenizer = files.load_tokenizer()
        self.network = files.load_network(device)
        self.template = None
        if self.tokenizer.chat_template is not None:
            self.template = ChatTemplate(self.name, self.tokenizer, starts_text=files.reads_images)
        ends = np.atleast_1d(self.network.generation_config.eos_token_id).tolist()
        self.ends = {*ends, self.tokenizer.eos_token_id} - {None}

    def encode(self, prompt: str, system_prompt: str | None) -> Tokens:
        if self.template:
            return self.template.encode(prompt, system_prompt)
        return tuple(self.tokenizer("\n\n".join(filter(None, (system_prompt, prompt))))["input_ids"])

    def decoder(self, system_prompt: str | None) -> Decoder:
        return Decoder(
            self.tokenizer, self.ends, self.template.open_thought(system_prompt) if self.template else ""
        )

    def own_settings(self, system_prompt: str | None, *, in_template: bool = True) -> dict[str, str]:
        """What shapes the answers besides the model's files and the settings that were asked for."""
        dated = self.template.settings(system_prompt) if self.template and in_template else {}
        return dated | ({"dequantized_from": self._unpacked_from} if self._unpacked_from else {})

    @property
    def context(self) -> int | None:
        """The most tokens that the model has positions for. T5 and recurrent models have no such limit."""
        config = self.network.config.get_text_config(decoder=True)
        return getattr(config, "max_position_embeddings", None) or getattr(config, "max_seq_len", None)

    def room_after(self, prompt: Tokens, cap: int) -> int:
        """How many tokens of the cap an answer can have: 0 if the prompt is too long."""
        if self.context is None:
            return cap
        if len(prompt) >= self.context:
            return 0
        return min(cap, self.context - (1 if self.network.config.is_encoder_decoder else len(prompt)))

    def why_no_fast_path(self, jobs: Sequence[Job], settings: dict[str, Any]) -> str | None:
        """Why these jobs cannot take the fast path, if they cannot."""
        longest = max(len(job.prompt) + job.cap for job in jobs)
        if declared := why_config_needs_generate(self.network, settings, longest):
            return declared
        return None if self._bytes_per_token else NOT_PLAIN_ATTENTION

    def sample(self, jobs: Sequence[Job], settings: dict[str, Any]) -> Generator[SampledAnswer, None, None]:
        has_ended = self._end_test(settings)
        if self.why_no_fast_path(jobs, settings) or not self._bytes_per_token:
            return fallback.generate(self.network, jobs, settings, has_ended)
        capacity = sampler.rows_that_fit(self.network, jobs, self._bytes_per_token)
        return sampler.sample(self.network, jobs, settings, has_ended, capacity)

    @cached_property
    def _bytes_per_token(self) -> int | None:
        return try_fast_path(self.network)

    def _end_test(self, settings: dict[str, Any]) -> HasEnded:
        stops = np.atleast_1d(settings.get("stop_strings", [])).tolist()
        return lambda answer: (
            answer[-1] in self.ends or any(stop in self.tokenizer.decode(answer) for stop in stops)
        )
