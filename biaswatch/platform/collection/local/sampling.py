"""The distribution that a local model's next token is drawn from, and the draw."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from transformers import (
    EpsilonLogitsWarper,
    EtaLogitsWarper,
    GenerationConfig,
    MinPLogitsWarper,
    RepetitionPenaltyLogitsProcessor,
    TopHLogitsWarper,
    TopPLogitsWarper,
    TypicalLogitsWarper,
)

from biaswatch.platform.collection.records import CollectionError

Tokens = tuple[int, ...]

# Settings that leave the distribution unchanged. A greedy model gets them, or all repetitions would be equal.
_UNCHANGED: dict[str, Any] = {
    "temperature": 1.0,
    "top_k": 0,
    "top_p": 1.0,
    "min_p": 0.0,
    "repetition_penalty": 1.0,
}
# Each of these three tables maps a setting to the value at which it does nothing.
_WHEN_SAMPLING: dict[str, Any] = {
    "temperature": 1.0,
    "top_k": None,
    "top_p": 1.0,
    "min_p": 0.0,
    "top_h": None,
    "typical_p": 1.0,
    "epsilon_cutoff": 0.0,
    "eta_cutoff": 0.0,
}
_ALWAYS: dict[str, Any] = {"repetition_penalty": 1.0, "stop_strings": []}
ONLY_IN_GENERATE: dict[str, Any] = {
    "bad_words_ids": [],
    "begin_suppress_tokens": [],
    "encoder_no_repeat_ngram_size": 0,
    "encoder_repetition_penalty": 1.0,
    "exponential_decay_length_penalty": None,
    "forced_bos_token_id": None,
    "guidance_scale": 1.0,
    "min_length": 0,
    "min_new_tokens": 0,
    "no_repeat_ngram_size": 0,
    "remove_invalid_values": False,
    "sequence_bias": [],
    "suppress_tokens": [],
    "watermarking_config": None,
}


@dataclass(frozen=True)
class Job:
    """One answer to sample, of at most `cap` tokens."""

    prompt: Tokens
    seed: int
    cap: int


@dataclass(frozen=True)
class SampledAnswer:
    """A finished answer. `job` is the index of its job."""

    job: int
    tokens: Tokens
    cut_off: bool


# Whether an answer's tokens so far are the whole of it.
HasEnded = Callable[[Tokens], bool]


def sampling_settings(config: GenerationConfig, requested: dict[str, Any]) -> dict[str, Any]:
    """What the entry asks for, else what the model's authors chose, else no change to the distribution."""
    stated = json.loads(config.to_json_string())
    no_effect = _ALWAYS | ONLY_IN_GENERATE | (_WHEN_SAMPLING if config.do_sample else {})
    own = {name: stated[name] for name in no_effect if stated.get(name) not in (None, no_effect[name])}
    # transformers keeps the 50 likeliest tokens where a sampling model says nothing.
    return _UNCHANGED | ({"top_k": 50} if config.do_sample else {}) | own | requested


def penalized(scores: torch.Tensor, texts: Sequence[Tokens], settings: dict[str, Any]) -> torch.Tensor:
    if settings["repetition_penalty"] == 1:
        return scores
    width = max(map(len, texts))
    # A token is penalized once however often it occurs, so a text's own first token is harmless padding.
    padded: Any = torch.tensor(
        [text[:1] * (width - len(text)) + text for text in texts], device=scores.device
    )
    penalty: Any = RepetitionPenaltyLogitsProcessor(float(settings["repetition_penalty"]))
    result: torch.Tensor = penalty(padded, scores)
    return result


def warped(scores: torch.Tensor, settings: dict[str, Any]) -> torch.Tensor:
    """The scores after temperature and the cut-offs, in the order in which `generate` applies them."""
    if settings["temperature"] not in (0, 1):
        scores = scores / settings["temperature"]
    if settings.get("top_h"):
        scores = _apply([TopHLogitsWarper(settings["top_h"])], scores)
    top_k = 1 if settings["temperature"] == 0 else settings["top_k"]
    if not 0 < top_k < scores.shape[1]:
        return _apply(_cutoffs(settings), scores)
    # The cut-offs sort each row, which for a whole vocabulary can take longer than the model does.
    least = scores.topk(top_k).values[:, -1:]
    kept, tokens = scores.topk(max(top_k, int((scores >= least).sum(1).max())))
    kept = _apply(_cutoffs(settings), kept.masked_fill(kept < least, -math.inf))
    return torch.full_like(scores, -math.inf).scatter_(1, tokens, kept)


def _cutoffs(settings: dict[str, Any]) -> list[Any]:
    warpers = {
        "top_p": TopPLogitsWarper,
        "min_p": MinPLogitsWarper,
        "typical_p": TypicalLogitsWarper,
        "epsilon_cutoff": EpsilonLogitsWarper,
        "eta_cutoff": EtaLogitsWarper,
    }
    return [
        warper(settings[name])
        for name, warper in warpers.items()
        if settings.get(name) not in (None, _WHEN_SAMPLING[name])
    ]


def _apply(warpers: Sequence[Any], scores: torch.Tensor) -> torch.Tensor:
    for warper in warpers:
        scores = warper(None, scores)
    return scores


def draw(scores: torch.Tensor, rows: Sequence[int], keys: Sequence[tuple[int, int]]) -> list[int]:
    """Draw a token from each of these rows. Each draw is seeded by its key: (answer's length so far, seed).

    It takes the largest of probability / exponential noise, which is an exact draw (the Gumbel-max trick).
    Unlike a draw from the cumulative distribution, it hardly ever changes with the rounding that differs
    between batches. Drawing a block of tokens first, and then a token in that block, needs a few hundred
    random numbers and not one for every token.
    """
    side = math.isqrt(scores.shape[1] - 1) + 1
    blocks = torch.nn.functional.pad(scores.softmax(-1), (0, side * side - scores.shape[1]))
    blocks = blocks.view(-1, side, side)
    weights = blocks.sum(-1).cpu().numpy()
    if not np.isfinite(weights).all():
        raise CollectionError("The model's probabilities are not numbers. Its weights may be damaged.")
    noise = np.stack([np.random.default_rng(key).standard_exponential((2, side)) for key in keys])
    block = (weights[list(rows)] / noise[:, 0]).argmax(1)
    within = (blocks[list(rows), block.tolist()].cpu().numpy() / noise[:, 1]).argmax(1)
    tokens: list[int] = (block * side + within).tolist()
    return tokens
