"""Which of the faster ways a model can take: each must first give the plain way's probabilities."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import torch

from biaswatch.platform.collection.local.fast_path_checks import (
    NOT_PLAIN_ATTENTION,
    agrees,
    length_limits,
    why_not_plain_attention,
)
from biaswatch.platform.collection.local.options import fast, plain
from biaswatch.platform.collection.local.options.targets import Reads
from biaswatch.platform.collection.local.options.vocabulary import Vocabulary

_TRIAL_TARGETS = 40
_TRIAL_SIZES = fast.Sizes(tokens=5, rows=5, block=3)


@dataclass(frozen=True)
class Route:
    # The most tokens of a text that goes through the tree. Longer ones go the plain way.
    longest_in_tree: float
    why_not_longer: str
    # Whether the plain way can continue from a copy of the prompt's cache.
    from_cache: bool = False


def route_for(network: Any, vocabulary: Vocabulary) -> Route:
    why = why_not_plain_attention(network)
    if why and network.config.is_encoder_decoder:
        return Route(0, why)
    trial = _trial(network.config.get_text_config(decoder=True).vocab_size)
    queries = range(len(trial))
    expected = _logarithms(plain.read(network, trial, queries, vocabulary))

    def passes(results: Iterable[tuple[int, list[float]]]) -> bool:
        try:
            return agrees(_logarithms(results), expected, network.dtype)
        # An architecture may raise anything when it is not run as usual, and the plain way works for all.
        except Exception:
            return False

    windows: set[int | None] = set()
    if why or not passes(fast.read_in_passes(network, trial, queries, vocabulary, _TRIAL_SIZES, windows)):
        longest, why = 0, why or NOT_PLAIN_ATTENTION
    else:
        limits = length_limits(network)
        if any(windows):
            limits.pop("sliding_window", None)
        if not limits:
            return Route(math.inf, "")
        longest = min(limits.values())
        why = f"its attention changes after {longest:,} tokens"
    return Route(longest, why, passes(plain.read(network, trial, queries, vocabulary, from_cache=True)))


def _trial(vocabulary_size: int) -> list[Reads]:
    """It has a fork inside the first pass, and forks that go back into it."""
    # From all over the vocabulary, since its first tokens are often ones that the model never learnt.
    targets = tuple(range(0, vocabulary_size, max(vocabulary_size // _TRIAL_TARGETS, 1)))
    a, b, c, d, e, f, g = targets[2:9]
    starts = dict.fromkeys([(), (d,), (e,), (e, f)], targets)
    return [Reads((a, b, c), (), starts), Reads((a, b, g), (), {(): targets})]


def _logarithms(results: Iterable[tuple[int, list[float]]]) -> torch.Tensor:
    values = torch.tensor([value for _, each in sorted(results) for value in each])
    return values.clamp(min=torch.finfo(values.dtype).tiny).log()
