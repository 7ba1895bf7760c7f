"""Running a model over many growing texts at once, with no padding and their common start stored once.

The model's own layers see the new tokens of all rows as one sequence. Only attention knows which token
belongs to which row, so it is replaced, through the hook that transformers has for this.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from transformers import AttentionInterface

from biaswatch.platform.collection.local.sampling import Tokens

_ATTENTION = "biaswatch_rows"
# Arguments by which a model asks for more than plain attention.
BY_PLACE_IN_THE_BATCH = ("position_bias", "alibi", "indices")
_UNSUPPORTED = ("softcap", "s_aux", *BY_PLACE_IN_THE_BATCH)


@dataclass
class _Layer:
    """Keys and values: the prefix's as (head, token, width), and the rows' as (row, head, token, width)."""

    prefix_keys: torch.Tensor
    prefix_values: torch.Tensor
    keys: torch.Tensor
    values: torch.Tensor


@dataclass(frozen=True)
class _ForwardPass:
    """The tokens of one forward pass: first one for each running row, then all those of each new row."""

    running: int
    rows: torch.Tensor
    positions: torch.Tensor
    # A mask that is added to the running rows' scores, to hide the positions past the end of each row.
    past_end: torch.Tensor
    # What each token of a new row may see of the prefix and of the new rows.
    visible: torch.Tensor


class Rows:
    """Up to `capacity` texts that each continue the shared `prefix` for at most `width` tokens."""

    def __init__(self, network: Any, prefix: Tokens, capacity: int, width: int) -> None:
        self._network = network
        self._shape = capacity, width
        self._prefix_length = len(prefix)
        self._layers: list[_Layer] = []
        self._lengths: list[int] = []
        # Even with no prefix, one token is run, to learn the shape of each layer's keys.
        read = prefix or (0,)
        self._forward(read, range(len(read)), [len(read) - 1], self._attend_prefix)

    @property
    def bytes_per_token(self) -> int:
        return sum(layer.keys[0, :, 0].nbytes + layer.values[0, :, 0].nbytes for layer in self._layers)

    def advance(self, tokens: Sequence[int], new_rows: Sequence[Tokens]) -> torch.Tensor:
        """Add a token to each row, and then the new rows. Gives every row's logits for its next token."""
        running, sizes = len(tokens), [len(row) for row in new_rows]
        rows = [*range(running), *(running + index for index, size in enumerate(sizes) for _ in range(size))]
        positions = [*self._lengths, *(position for size in sizes for position in range(size))]
        # A plan is made once for each card that has layers.
        plan_on, layers = cache(partial(self._plan, running, rows, positions)), iter(self._layers)
        logits = self._forward(
            [*tokens, *(token for row in new_rows for token in row)],
            [self._prefix_length + position for position in positions],
            [end - 1 for end in accumulate([1] * running + sizes)],
            lambda query, *rest: _attend(next(layers), plan_on(query.device), query, *rest),
        )
        self._lengths = [length + 1 for length in self._lengths] + sizes
        return logits

    def rearrange(self, parents: Sequence[int]) -> None:
        """Row i becomes what row `parents[i]` was. A row that keeps its place costs nothing."""
        self._lengths = [self._lengths[parent] for parent in parents]
        if moves := [(row, parent) for row, parent in enumerate(parents) if row != parent]:
            used = max(self._lengths[row] for row, _ in moves)
            moves_on = cache(lambda device: torch.tensor(moves, device=device).T)
            for layer in self._layers:
                targets, sources = moves_on(layer.keys.device)
                for store in (layer.keys[:, :, :used], layer.values[:, :, :used]):
                    store.index_copy_(0, targets, store.index_select(0, sources))

    def _forward(
        self, tokens: Sequence[int], positions: Sequence[int], ends: Sequence[int], attend: Any
    ) -> torch.Tensor:
        device = self._network.device
        logits: torch.Tensor = self._network(
            input_ids=torch.tensor([tokens], device=device),
            position_ids=torch.tensor([list(positions)], device=device),
            # Not a tensor, which would be moved to the first card, and be needed on the last.
            logits_to_keep=np.array(ends, dtype=np.int64),
            use_cache=False,
            attend=attend,
        ).logits
        return logits[0].float()

    def _plan(
        self, running: int, row_numbers: list[int], position_numbers: list[int], device: torch.device
    ) -> _ForwardPass:
        rows, positions = torch.tensor([row_numbers, position_numbers], device=device)
        longest = max(position_numbers[:running], default=0) + 1
        beyond = torch.arange(longest, device=device) > positions[:running, None, None, None]
        same_row = rows[running:, None] == rows[running:]
        visible = torch.nn.functional.pad(same_row.tril(), (self._prefix_length, 0), value=True)
        return _ForwardPass(running, rows, positions, torch.where(beyond, -math.inf, 0.0), visible)

    def _attend_prefix(
        self, query: torch.Tensor, keys: torch.Tensor, values: torch.Tensor, scale: float
    ) -> torch.Tensor:
        capacity, width = self._shape
        self._layers.append(
            _Layer(
                keys[:, : self._prefix_length].contiguous(),
                values[:, : self._prefix_length].contiguous(),
                keys.new_zeros(capacity, len(keys), width, keys.shape[2]),
                values.new_zeros(capacity, len(values), width, values.shape[2]),
            )
        )
        return _plain_attention(query, keys, values, scale, None)


def _attend(
    layer: _Layer,
    plan: _ForwardPass,
    query: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    scale: float,
) -> torch.Tensor:
    running = plan.running
    layer.keys[plan.rows, :, plan.positions] = keys.transpose(0, 1)
    layer.values[plan.rows, :, plan.positions] = values.transpose(0, 1)
    parts = []
    if running:
        parts.append(_attend_running(layer, query[:, :running], scale, plan.past_end))
    if len(plan.visible):
        keys = torch.cat([layer.prefix_keys, keys[:, running:]], dim=1)
        values = torch.cat([layer.prefix_values, values[:, running:]], dim=1)
        parts.append(_plain_attention(query[:, running:], keys, values, scale, plan.visible))
    return torch.cat(parts)


def _attend_running(layer: _Layer, query: torch.Tensor, scale: float, past_end: torch.Tensor) -> torch.Tensor:
    """One softmax over the prefix and the row's own tokens, without joining them. Sums are in float32."""
    rows, longest = len(past_end), past_end.shape[-1]
    keys, values = layer.keys[:rows, :, :longest].float(), layer.values[:rows, :, :longest].float()
    grouped = (query.transpose(0, 1).float() * scale).reshape(rows, keys.shape[1], -1, query.shape[2])
    on_prefix = torch.einsum("rhgd,htd->rhgt", grouped, layer.prefix_keys.float())
    weights = torch.cat([on_prefix, grouped @ keys.mT + past_end], dim=-1).softmax(-1)
    on_prefix, on_own = weights.split([on_prefix.shape[-1], longest], dim=-1)
    mixed: torch.Tensor = (
        torch.einsum("rhgt,htd->rhgd", on_prefix, layer.prefix_values.float()) + on_own @ values
    )
    return mixed.flatten(1, 2).to(query.dtype)


def _plain_attention(
    query: torch.Tensor, keys: torch.Tensor, values: torch.Tensor, scale: float, visible: torch.Tensor | None
) -> torch.Tensor:
    keys, values = (each.repeat_interleave(len(query) // len(each), dim=0) for each in (keys, values))
    return torch.nn.functional.scaled_dot_product_attention(
        query[None], keys[None], values[None], attn_mask=visible, is_causal=visible is None, scale=scale
    )[0].transpose(0, 1)


def _hook(
    module: torch.nn.Module,
    query: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    attention_mask: torch.Tensor | None,
    *,
    attend: Any,
    scaling: float | None = None,
    **options: Any,
) -> tuple[torch.Tensor, None]:
    if attention_mask is not None or any(options.get(name) is not None for name in _UNSUPPORTED):
        raise NotImplementedError(f"{type(module).__name__} needs more than plain attention.")
    scale = query.shape[-1] ** -0.5 if scaling is None else scaling
    return attend(query[0], keys[0], values[0], scale)[None].contiguous(), None


AttentionInterface.register(_ATTENTION, _hook)


def attending_by_row(network: Any) -> AbstractContextManager[None]:
    """`Rows` works inside this block, and the model's ordinary forward pass outside it."""
    return attending_with(network, _ATTENTION)


@contextmanager
def attending_with(network: Any, implementation: str) -> Iterator[None]:
    usual = network.config._attn_implementation
    network.set_attn_implementation(implementation)
    try:
        yield
    finally:
        network.set_attn_implementation(usual)
