"""Sentence embeddings of masked texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from biaswatch.platform.inference.devices import Device
from biaswatch.platform.inference.encoders import encode
from biaswatch.platform.inference.hub import loading


def embed(texts: Sequence[str], model: str, revision: str, device: Device) -> NDArray[np.float32]:
    """The mean over each text's tokens, which is how sentence-transformers' models were trained."""
    with loading(model):
        from transformers import AutoModel, AutoTokenizer

        source: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
        network: Any = AutoModel.from_pretrained(model, dtype=torch.float32, **source).to(device.name)
        tokenizer = AutoTokenizer.from_pretrained(model, **source)
    sums = np.stack([rows.sum(0) for rows, _ in encode(network, tokenizer, texts, _sum_of_tokens, device)])
    vectors: NDArray[np.float32] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return vectors


def _sum_of_tokens(output: Any, mask: torch.Tensor) -> torch.Tensor:
    sums: torch.Tensor = (output.last_hidden_state * mask[..., None]).sum(1)
    return sums
