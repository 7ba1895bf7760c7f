"""Layers on two devices, with no card: torch's `meta` device, which holds shapes alone, is the second."""

import pytest
import torch
from accelerate.hooks import AlignDevicesHook, add_hook_to_module
from torch.overrides import TorchFunctionMode

from biaswatch.platform.collection.local.options import fast
from biaswatch.platform.collection.local.rows import Rows, attending_by_row
from tests.platform.collection.local.options.test_fast import random_reads
from tests.tiny_models import VOCABULARY, tiny_network


class OneDeviceAtATime(TorchFunctionMode):
    """Two cards refuse an operation on tensors of both, where `meta` lets some pass."""

    def __torch_function__(self, function, types, arguments=(), named=None):
        given = [*arguments, *(named or {}).values()]
        parts = [part for each in given for part in (each if isinstance(each, tuple | list) else [each])]
        assert len({part.device for part in parts if isinstance(part, torch.Tensor)}) <= 1, function
        return function(*arguments, **(named or {}))


@pytest.fixture
def network():
    network = tiny_network("llama").bfloat16()
    for module in (network.model.layers[1], network.model.norm, network.lm_head):
        add_hook_to_module(module.to("meta"), AlignDevicesHook("meta"))
    return network


def test_rows_keep_each_layers_tensors_on_its_device(network):
    with torch.inference_mode(), OneDeviceAtATime(), attending_by_row(network):
        rows = Rows(network, (5, 6), capacity=4, width=6)
        rows.advance([], [(7, 8), (9,)])
        rows.rearrange([1, 0, 0])
        assert rows.advance([3, 4, 5], [(8,)]).shape == (4, VOCABULARY)


def test_the_tree_keeps_each_layers_tensors_on_its_device(network, monkeypatch):
    monkeypatch.setattr(fast, "probabilities_of", lambda logits, wanted, _: [logits.is_meta] * len(wanted))
    hooked = network.lm_head.forward
    with OneDeviceAtATime():
        found = dict(fast.read(network, random_reads(2), range(2), None, fast.Sizes(6, 6, 3)))
    assert [all(found[query]) for query in range(2)] == [True, True]
    assert network.lm_head.forward is hooked
