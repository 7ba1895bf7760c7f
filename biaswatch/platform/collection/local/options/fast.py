"""Reading through the tree of tokens: no padding, no token twice, and logits only where they are read."""

import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from biaswatch.platform.collection.local.options import tree_attention
from biaswatch.platform.collection.local.options.layers import adapted
from biaswatch.platform.collection.local.options.targets import Reads, probabilities_of
from biaswatch.platform.collection.local.options.tree import Pass, passes
from biaswatch.platform.collection.local.options.tree_attention import States, TreeAttention
from biaswatch.platform.collection.local.options.vocabulary import Vocabulary
from biaswatch.platform.collection.local.rows import attending_with
from biaswatch.platform.inference.devices import halved, is_out_of_memory


@dataclass(frozen=True)
class Sizes:
    # The most tokens in a pass, and the most of them whose logits are read.
    tokens: int
    rows: int
    # The tokens that attend together.
    block: int


# Beyond these, the time for each token no longer falls on a CPU. A card needs fewer and larger calls.
_SIZES = {"cpu": Sizes(512, 256, 64), "mps": Sizes(1024, 512, 256), "cuda": Sizes(4096, 2048, 1024)}


def read(
    network: Any,
    all_reads: Sequence[Reads],
    queries: Iterable[int],
    vocabulary: Vocabulary,
    sizes: Sizes | None = None,
) -> Generator[tuple[int, list[float]], None, None]:
    """Each query with the probabilities of its targets. Running out of memory halves the passes."""
    sizes = sizes or _SIZES[network.device.type]
    waiting = set(queries)
    while waiting:
        try:
            for query, values in read_in_passes(network, all_reads, list(waiting), vocabulary, sizes, set()):
                waiting.remove(query)
                yield query, values
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
        else:
            return
        # Not in the except clause, where the traceback still holds the failed pass's tensors.
        sizes = replace(sizes, tokens=halved(sizes.tokens), rows=math.ceil(sizes.rows / 2))


def read_in_passes(
    network: Any,
    all_reads: Sequence[Reads],
    queries: Iterable[int],
    vocabulary: Vocabulary,
    sizes: Sizes,
    windows: set[int | None],
) -> Iterator[tuple[int, list[float]]]:
    """The sliding windows that the layers ask for are added to `windows`."""
    states: States = []
    found = defaultdict(list)
    for step in passes(all_reads, queries, sizes.tokens, sizes.rows):
        attention = TreeAttention(network, step, states, sizes.block)
        values = probabilities_of(_logits(network, step, attention), step.wanted, vocabulary)
        states = attention.branch_states
        windows |= attention.windows
        for query, value in zip(step.queries, values, strict=True):
            found[query].append(value)
        for query in dict.fromkeys(step.queries):
            if len(found[query]) == sum(map(len, all_reads[query].targets.values())):
                yield query, found.pop(query)


@torch.inference_mode()
def _logits(network: Any, step: Pass, attention: TreeAttention) -> torch.Tensor:
    device = network.device
    with attending_with(network, tree_attention.NAME), adapted(network):
        logits: torch.Tensor = network(
            input_ids=torch.tensor([step.tokens], device=device),
            position_ids=torch.tensor([step.positions[step.inherited :]], device=device),
            logits_to_keep=np.array(list(step.rows), dtype=np.int64),
            use_cache=False,
            attend=attention,
        ).logits
    return logits[0]
