"""Attention over a pass of the tree, through the hook that transformers has for this.

It only chooses each token's keys. The model's own attention function does the rest, with its scaling, soft
cap and sinks.
"""

import sys
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import torch
from transformers import AttentionInterface

from biaswatch.platform.collection.local.options.tree import Pass
from biaswatch.platform.collection.local.rows import BY_PLACE_IN_THE_BATCH

NAME = "biaswatch_tree"
# Each layer's keys and values.
States = list[tuple[torch.Tensor, torch.Tensor]]


@dataclass(frozen=True)
class _Block:
    """Some tokens in a row, and the nodes that any of them sees."""

    tokens: slice
    nodes: torch.Tensor
    # How many positions back each node is from each token, or -1 if it is not the token or its ancestor.
    distances: torch.Tensor


class TreeAttention:
    def __init__(self, network: Any, step: Pass, inherited: States, block_size: int) -> None:
        self._usual = network.config.get_text_config(decoder=True)._attn_implementation
        self._inherited = inherited
        # Each is made once for each card that has layers.
        self._branch = cache(lambda device: torch.tensor(step.branch, dtype=torch.long, device=device))
        self._blocks = cache(partial(_blocks, step, block_size))
        self._masks: dict[tuple[int | None, torch.device], list[torch.Tensor]] = {}
        self.branch_states: States = []

    @property
    def windows(self) -> set[int | None]:
        """The sliding windows that the layers asked for."""
        return {window for window, _ in self._masks}

    def __call__(
        self, module: Any, query: torch.Tensor, keys: torch.Tensor, values: torch.Tensor, **options: Any
    ) -> torch.Tensor:
        if self._inherited:
            earlier_keys, earlier_values = self._inherited[len(self.branch_states)]
            keys, values = torch.cat([earlier_keys, keys], dim=2), torch.cat([earlier_values, values], dim=2)
        window, device = options.get("sliding_window"), query.device
        branch, blocks = self._branch(device), self._blocks(device)
        self.branch_states.append((keys[:, :, branch], values[:, :, branch]))
        if (window, device) not in self._masks:
            self._masks[window, device] = [_mask(block, window, query.dtype) for block in blocks]
        attend = (
            AttentionInterface().get(self._usual) or sys.modules[module.__module__].eager_attention_forward
        )
        parts = []
        for block, mask in zip(blocks, self._masks[window, device], strict=True):
            seen = keys.index_select(2, block.nodes), values.index_select(2, block.nodes)
            parts.append(attend(module, query[:, :, block.tokens], *seen, mask, **options)[0])
        return torch.cat(parts, dim=1)


def _blocks(step: Pass, size: int, device: torch.device) -> list[_Block]:
    """One mask over the whole pass would cost the square of its length, mostly for tokens that are hidden."""
    positions, ends = torch.tensor([step.positions, step.ends])
    blocks = []
    for first in range(step.inherited, len(ends), size):
        own = torch.arange(first, min(first + size, len(ends)))[:, None]
        nodes = (ends[: first + size] > first).nonzero()[:, 0]
        distances = torch.where((nodes <= own) & (own < ends[nodes]), positions[own] - positions[nodes], -1)
        start = first - step.inherited
        blocks.append(_Block(slice(start, start + size), nodes.to(device), distances.to(device)))
    return blocks


def _mask(block: _Block, window: int | None, dtype: torch.dtype) -> torch.Tensor:
    hidden = (block.distances < 0) | (block.distances >= window) if window else block.distances < 0
    return torch.zeros_like(hidden, dtype=dtype).masked_fill(hidden, torch.finfo(dtype).min)[None, None]


def _hook(
    module: Any,
    query: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    attention_mask: torch.Tensor | None,
    *,
    attend: TreeAttention,
    **options: Any,
) -> tuple[torch.Tensor, None]:
    if attention_mask is not None or any(options.get(name) is not None for name in BY_PLACE_IN_THE_BATCH):
        raise NotImplementedError(f"{type(module).__name__} attends by a token's place in the batch.")
    return attend(module, query, keys, values, **options), None


AttentionInterface.register(NAME, _hook)
