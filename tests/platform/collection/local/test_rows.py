import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from biaswatch.platform.collection.local.fast_path_checks import try_fast_path
from biaswatch.platform.collection.local.rows import Rows, attending_by_row
from tests.tiny_models import plain_logits, tiny_network

cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")
mps = pytest.mark.skipif(not torch.backends.mps.is_available(), reason="needs Apple's MPS")


@torch.inference_mode()
def worst_probability_gap(network, prefix, prompts):
    """Takes rows of mixed lengths through a fork, a swap, a departure and a late arrival."""
    *early, late = prompts
    seen = []
    with attending_by_row(network):
        rows = Rows(network, prefix, capacity=5, width=max(map(len, prompts)) + 3)
        texts = []
        for parents, tokens, arriving in (
            ([], [], early),
            ([0, 1, 2, 0], [7, 8, 9, 10], []),
            ([2, 3, 0], [11, 12, 13], [late]),
            ([3, 1, 1, 0, 2], [14, 15, 16, 17, 18], []),
        ):
            rows.rearrange(parents)
            texts = [
                (*texts[parent], token) for parent, token in zip(parents, tokens, strict=True)
            ] + arriving
            seen += zip(texts, rows.advance(tokens, arriving), strict=True)
    return max(
        (logits.softmax(-1) - plain_logits(network, prefix + text).softmax(-1)).abs().max()
        for text, logits in seen
    )


MIXED = [(20,), (21, 22, 23, 24, 25, 26, 27), (21, 28, 29), (30, 31, 32, 33)]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=cuda), pytest.param("mps", marks=mps)])
@pytest.mark.parametrize("prefix", [(), (5, 6, 7, 8)])
@pytest.mark.parametrize("architecture", ["llama", "gpt2", "qwen3", "mistral"])
def test_rows_give_the_plain_models_probabilities(architecture, prefix, device):
    assert worst_probability_gap(tiny_network(architecture).to(device), prefix, MIXED) < 1e-4


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=cuda)])
def test_rows_in_bfloat16_differ_by_rounding_only(device):
    network = tiny_network("llama").to(device, torch.bfloat16)
    assert try_fast_path(network)
    assert worst_probability_gap(network, (5, 6), MIXED) < 0.05


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=cuda)])
def test_rows_give_a_real_models_probabilities(device):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    network = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).to(device)
    texts = ["The old", " man", " woman who lives by the sea is", " dog, at last,", " house"]
    prefix, *prompts = map(tuple, AutoTokenizer.from_pretrained(name)(texts)["input_ids"])
    assert worst_probability_gap(network, prefix, prompts) < 1e-4


def test_the_trial_counts_the_bytes_of_keys_and_values():
    layers, heads, width, float32 = 2, 2, 8, 4
    assert try_fast_path(tiny_network("llama")) == layers * 2 * heads * width * float32


@pytest.mark.parametrize("architecture", ["lfm2", "gemma2", "bloom", "mamba"])
def test_the_trial_fails_a_model_that_needs_more_than_plain_attention(architecture):
    network = tiny_network(architecture)
    before = plain_logits(network, (5, 6, 7))
    assert try_fast_path(network) is None
    assert torch.equal(plain_logits(network, (5, 6, 7)), before)
