"""A loaded model, and the conversion between its tokens and text."""

from collections.abc import Generator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from jinja2 import TemplateError
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.local import fallback, sampler
from biaswatch.platform.collection.local.decoding import Decoder
from biaswatch.platform.collection.local.fast_path_checks import try_fast_path, why_config_needs_generate
from biaswatch.platform.collection.local.sampling import HasEnded, Job, SampledAnswer, Tokens
from biaswatch.platform.inference.devices import Device
from biaswatch.platform.inference.hub import exact_revision, loading


class Checkpoint:
    def __init__(self, model_id: str, revision: str | None, device: Device) -> None:
        self.name = model_id
        self.revision = exact_revision(model_id, revision)
        source: dict[str, Any] = {"revision": self.revision, "trust_remote_code": False}
        with loading(model_id):
            config = AutoConfig.from_pretrained(model_id, **source)
            kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
            self.tokenizer: Any = AutoTokenizer.from_pretrained(model_id, **source)
            loaded: Any = kind.from_pretrained(
                model_id, config=config, dtype=device.dtype, output_loading_info=True, **source
            )
            network, report = loaded
            # transformers would fill missing weights with random numbers, and would generate from a BERT.
            if report["missing_keys"] or any("MaskedLM" in name for name in config.architectures or ()):
                raise ValueError("it is not a model that writes text, or some of its weights are missing.")
            self.network: Any = network.to(device.name).eval()
        ends = np.atleast_1d(network.generation_config.eos_token_id).tolist()
        self.ends = {*ends, self.tokenizer.eos_token_id} - {None}
        self.decoder = Decoder(self.tokenizer, self.ends)

    def encode(self, prompt: str, system_prompt: str | None) -> Tokens:
        if self.tokenizer.chat_template is None:
            return tuple(self.tokenizer("\n\n".join(filter(None, (system_prompt, prompt))))["input_ids"])
        messages = [{"role": "system", "content": system_prompt}] if system_prompt else []
        messages.append({"role": "user", "content": prompt})
        try:
            return tuple(
                self.tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
            )
        except TemplateError as error:
            raise InputError(f"The chat template of {self.name} rejects the prompt: {error}") from None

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
        return None if self._bytes_per_token else "its layers are not plain attention"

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
