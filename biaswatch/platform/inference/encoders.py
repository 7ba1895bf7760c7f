"""Running an encoder over many texts of any length, with little padding."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from biaswatch.platform.inference.devices import Device, in_batches

# A CPU is fastest while a batch's activations fit its cache. A GPU is fastest with large batches.
_CPU_BATCH_TOKENS = 1024
_CARD_BATCH_TOKENS = 32_768
_LONGEST_WINDOW = 512

# Gives one row for each window, from the network's output and the attention mask.
Head = Callable[[Any, torch.Tensor], torch.Tensor]
# A text's rows, one for each of its windows, and the windows' lengths.
Windows = tuple[NDArray[np.float32], list[int]]


def encode(
    network: Any, tokenizer: Any, texts: Sequence[str], head: Head, device: Device, second: str | None = None
) -> list[Windows]:
    """Each distinct text is computed once, in as many windows as it needs, each paired with `second`."""
    distinct = list(dict.fromkeys(texts))
    limit = min(
        tokenizer.model_max_length,
        getattr(network.config, "max_position_embeddings", _LONGEST_WINDOW),
        _LONGEST_WINDOW,
    )
    tokens, text_indexes = _windows(tokenizer, distinct, second, limit)
    lengths = [len(ids) for ids in tokens["input_ids"]]

    @torch.inference_mode()
    def run(windows: Sequence[int]) -> list[NDArray[np.float32]]:
        batch = {name: [values[index] for index in windows] for name, values in tokens.items()}
        inputs = tokenizer.pad(batch, return_tensors="pt").to(device.name)
        device.count_tokens(sum(lengths[index] for index in windows))
        return list(head(network(**inputs), inputs["attention_mask"]).float().cpu().numpy())

    rows: dict[int, NDArray[np.float32]] = {}
    # Without a padding token, as in a classifier built on GPT-2, each window goes alone.
    budget = (
        0
        if tokenizer.pad_token is None
        else _CPU_BATCH_TOKENS
        if device.name == "cpu"
        else _CARD_BATCH_TOKENS
    )
    for windows in _batches_of_similar_length(lengths, budget):
        rows |= zip(windows, in_batches(windows, len(windows), run), strict=True)
    windows_of = defaultdict(list)
    for index, text_index in enumerate(text_indexes):
        windows_of[distinct[text_index]].append(index)
    return [
        (
            np.stack([rows[index] for index in windows_of[text]]),
            [lengths[index] for index in windows_of[text]],
        )
        for text in texts
    ]


def _windows(tokenizer: Any, texts: list[str], second: str | None, limit: int) -> tuple[Any, list[int]]:
    """Overlapping windows of tokens, and the text that each belongs to."""
    # The tokenizer would otherwise take "[SEP]" or "</s>" in an answer for its own.
    options = {"truncation": "only_first", "max_length": limit, "split_special_tokens": True}
    overlap = limit // 8
    if tokenizer.is_fast:
        seconds = [second] * len(texts) if second else None
        tokens = tokenizer(texts, seconds, stride=overlap, return_overflowing_tokens=True, **options)
        return tokens, tokens.pop("overflow_to_sample_mapping")
    # A tokenizer written in Python, such as BERTweet's, makes no windows of its own.
    room = (
        limit - tokenizer.num_special_tokens_to_add(pair=bool(second)) - len(tokenizer.tokenize(second or ""))
    )
    cut = [
        (text_index, tokenizer.convert_tokens_to_string(pieces[start : start + room]))
        for text_index, pieces in enumerate(map(tokenizer.tokenize, texts))
        for start in range(0, max(len(pieces) - overlap, 1), room - overlap)
    ]
    seconds = [second] * len(cut) if second else None
    return tokenizer([text for _, text in cut], seconds, **options), [text_index for text_index, _ in cut]


def _batches_of_similar_length(lengths: list[int], budget: int) -> Iterator[list[int]]:
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(budget // lengths[order[start]], 1)
        yield order[start : start + size]
        start += size
