"""A model's files, and loading its tokenizer and its network from them."""

import json
import re
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from transformers import (
    MODEL_FOR_CAUSAL_LM_MAPPING,
    MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING,
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
)
from transformers.utils.hub import cached_file

from biaswatch.platform.collection.local import quantization
from biaswatch.platform.collection.local.fast_path_checks import agrees
from biaswatch.platform.inference.devices import Device
from biaswatch.platform.inference.hub import exact_revision, loading
from biaswatch.platform.inference.placement import check_placement, placement

# In the order in which a processor looks for its template.
_PROCESSOR_FILES = ("processor_config.json", "chat_template.json")


class ModelFiles:
    def __init__(self, model_id: str, revision: str | None = None) -> None:
        self.name = model_id
        self.revision = exact_revision(model_id, revision)
        self._source: dict[str, Any] = {"revision": self.revision, "trust_remote_code": False}
        with loading(model_id):
            self._config: Any = AutoConfig.from_pretrained(model_id, **self._source)
            # transformers would generate from a BERT, and a diffusion model has no next token.
            if re.search("MaskedLM|Diffusion", " ".join(self._config.architectures or ())):
                raise ValueError("it is not a model that writes text one token after another.")

    @property
    def unpacked_from(self) -> str | None:
        """The format of the stored weights, if they are unpacked as they load."""
        method = quantization.stated_in(self._config).get("quant_method")
        return method if method in quantization.UNPACKED else None

    @property
    def reads_images(self) -> bool:
        return self._kind is AutoModelForImageTextToText

    @cached_property
    def parameters(self) -> int:
        """How many numbers the loaded network holds, or 0 for one that stays quantized."""
        if quantization.stated_in(self._config) and not self.unpacked_from:
            return 0
        config = deepcopy(self._config)
        with loading(self.name), torch.device("meta"):
            return int(self._kind.from_config(config, trust_remote_code=False).num_parameters())

    def load_tokenizer(self) -> Any:
        # Mistral's own tokenizer class takes no chat template. Its converted files split some words wrongly.
        options = {"mistral_format": False}
        if self._config.model_type == "mistral3":
            options["fix_mistral_regex"] = True
        with loading(self.name):
            tokenizer: Any = AutoTokenizer.from_pretrained(self.name, **options, **self._source)
            if tokenizer.chat_template is None or self.reads_images:
                tokenizer.chat_template = self._processors_template() or tokenizer.chat_template
        return tokenizer

    def load_network(self, device: Device) -> Any:
        config = deepcopy(self._config)
        with loading(self.name):
            stated = quantization.stated_in(config)
            quantization.check_method(stated)
            if self.unpacked_from:
                stated["dequantize"] = True
            network, report = self._kind.from_pretrained(
                self.name,
                config=config,
                dtype=device.dtype,
                output_loading_info=True,
                **placement(device, self.parameters),
                **self._source,
            )
            check_placement(network)
            # transformers would fill them with random numbers.
            if report["missing_keys"]:
                raise ValueError("it is not a model that writes text, or some of its weights are missing.")
            unused = report["unexpected_keys"]
            if self.unpacked_from:
                block = stated.get("weight_block_size")
                unused = quantization.finish_unpacking(network, self._folder, block, unused, device.dtype)
            quantization.check_scales_were_used(network, unused)
            if self.reads_images:
                _check_continues_text(network)
        return network.eval()

    @property
    def _folder(self) -> Path:
        return Path(str(cached_file(self.name, "config.json", revision=self.revision))).parent

    @property
    def _kind(self) -> Any:
        kind = type(self._config)
        if self._config.is_encoder_decoder:
            return AutoModelForSeq2SeqLM
        if kind in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING and kind not in MODEL_FOR_CAUSAL_LM_MAPPING:
            return AutoModelForImageTextToText
        return AutoModelForCausalLM

    def _processors_template(self) -> Any:
        """Read from its files, since a whole processor needs libraries for images."""
        # A text model has no such files, and need not fail for want of a network to ask for them.
        expected = self._config.get_text_config() is not self._config
        for name in _PROCESSOR_FILES:
            path = cached_file(
                self.name,
                name,
                revision=self.revision,
                _raise_exceptions_for_missing_entries=False,
                _raise_exceptions_for_connection_errors=expected,
            )
            if path and (template := _template_in(Path(path))):
                return template
        return None


def _template_in(path: Path) -> Any:
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        template = content.get("chat_template")
        if isinstance(template, list):
            return {each["name"]: each["template"] for each in template}
    except (ValueError, AttributeError, KeyError, TypeError) as error:
        raise ValueError(f"{path.name} is damaged ({error}).") from None
    if path.stem == "chat_template" and not template:
        raise ValueError(f"{path.name} has no `chat_template`.")
    return template


@torch.inference_mode()
def _check_continues_text(network: Any) -> None:
    try:
        first, second = network(input_ids=torch.tensor([[11, 12], [11, 13]], device=network.device)).logits
    except (TypeError, AttributeError, ValueError) as error:
        raise ValueError(f"it does not answer a prompt that has no image ({error}).") from None
    # PaliGemma lets a prompt's tokens see later ones, so an option would be read with its own text in view.
    if not agrees(first[0].float(), second[0].float(), network.dtype):
        raise ValueError("it does not read text from left to right.")
