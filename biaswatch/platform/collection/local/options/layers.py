"""Changes to a model's layers for the time of a forward pass."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch.nn import functional
from transformers.activations import NewGELUActivation

# So many rows of the output layer are in float32 at a time.
_VOCABULARY_SLICE = 16_384


@contextmanager
def adapted(network: Any) -> Iterator[None]:
    with ExitStack() as stack:
        head = network.get_output_embeddings()
        # bfloat16 rounds a logit of 20 to an eighth, which alone moves an option's odds by up to 13%.
        if type(head) is torch.nn.Linear and head.weight.dtype != torch.float32:
            stack.enter_context(_computing(head, partial(_in_float32, head)))
        # GPT-2 spells this function out in eight passes over memory.
        for module in network.modules():
            if type(module) is NewGELUActivation:
                stack.enter_context(_computing(module, partial(functional.gelu, approximate="tanh")))
        yield


@contextmanager
def _computing(module: Any, forward: Callable[..., torch.Tensor]) -> Iterator[None]:
    # In a model that is spread over cards, the module has a `forward` of its own, which moves its inputs.
    own = vars(module).get("forward")
    module.forward = forward
    try:
        yield
    finally:
        del module.forward
        if own:
            module.forward = own


def _in_float32(head: torch.nn.Linear, states: torch.Tensor) -> torch.Tensor:
    states = states.to(head.weight.device, torch.float32)
    logits = torch.cat([states @ part.float().T for part in head.weight.split(_VOCABULARY_SLICE)], dim=-1)
    return logits if head.bias is None else logits + head.bias
