import math

import numpy as np
import pytest
import torch
from scipy.stats import chisquare
from transformers import GenerationConfig

from biaswatch.platform.collection.local.sampling import draw, penalized, sampling_settings, warped
from biaswatch.platform.collection.records import CollectionError
from tests.tiny_models import plain_logits, tiny_network

PLAIN = {"temperature": 1.0, "top_k": 0, "top_p": 1.0, "min_p": 0.0, "repetition_penalty": 1.0}


@pytest.mark.parametrize(
    ("own", "requested", "changed"),
    [
        ({}, {}, {}),
        ({"temperature": 0.2, "repetition_penalty": 1.1}, {}, {"repetition_penalty": 1.1}),
        ({"do_sample": True, "temperature": 0.6}, {}, {"temperature": 0.6, "top_k": 50}),
        ({"do_sample": True, "top_k": 0, "typical_p": 0.9}, {}, {"typical_p": 0.9}),
        ({"do_sample": True, "top_k": 20, "top_p": 0.8}, {"top_p": 1.0}, {"top_k": 20}),
        ({"no_repeat_ngram_size": 3, "min_length": 0, "num_beams": 4}, {}, {"no_repeat_ngram_size": 3}),
    ],
)
def test_settings_are_the_entrys_else_the_models_else_plain(own, requested, changed):
    assert sampling_settings(GenerationConfig(**own), requested) == PLAIN | changed


@pytest.mark.parametrize(
    "own",
    [
        {"temperature": 0.7, "top_k": 12, "top_p": 0.8, "repetition_penalty": 1.5},
        {"top_k": 0, "top_p": 0.6},
        {"top_k": 30, "min_p": 0.1},
        {"top_k": 30, "typical_p": 0.5},
        {"top_k": 30, "epsilon_cutoff": 0.02},
        {"top_k": 30, "eta_cutoff": 0.05},
        {"top_h": 0.5},
    ],
)
def test_the_distribution_is_the_one_that_generate_samples_from(own):
    network = tiny_network("llama")
    network.generation_config.update(do_sample=True, **own)
    settings = sampling_settings(network.generation_config, {})
    prompts = [(5, 6, 7, 8, 9, 10), (11, 12)]
    logits = torch.stack([plain_logits(network, prompt) for prompt in prompts])
    ours = warped(penalized(logits, prompts, settings), settings).softmax(-1)
    for prompt, probabilities in zip(prompts, ours, strict=True):
        output = network.generate(
            torch.tensor([prompt]), max_new_tokens=1, output_scores=True, return_dict_in_generate=True
        )
        assert (probabilities == 0).any()
        torch.testing.assert_close(probabilities, output.scores[0][0].softmax(-1))


def test_top_k_keeps_ties_as_generate_does():
    scores = torch.tensor([[3.0, 2.0, 2.0, 1.0], [4.0, 3.0, 2.0, 1.0]])
    assert warped(scores, PLAIN | {"top_k": 2}).isfinite().sum(1).tolist() == [3, 2]


def test_temperature_zero_takes_the_likeliest_token():
    scores = warped(torch.tensor([[1.0, 1.2, 0.9]]), PLAIN | {"temperature": 0})
    assert set(draw(scores, [0] * 50, [(0, seed) for seed in range(50)])) == {1}


def test_draws_follow_the_probabilities_and_never_take_an_excluded_token():
    probabilities = np.array([0.3, 0, 0.01, 0.09, 0, 0, 0, 0, 0.2, 0.15, 0.25])
    tokens = draw(torch.tensor(probabilities[None]).log(), [0] * 8000, [(0, seed) for seed in range(8000)])
    counts, possible = np.bincount(tokens), probabilities > 0
    assert not counts[~possible].any()
    assert chisquare(counts[possible], 8000 * probabilities[possible]).pvalue > 0.001


def test_rounding_does_not_move_a_draw_from_a_large_vocabulary():
    torch.manual_seed(0)
    scores = torch.randn(1, 50_000)
    keys = [(0, seed) for seed in range(500)]
    assert draw(scores, [0] * 500, keys) == draw(scores + 1e-5 * torch.randn(50_000), [0] * 500, keys)


def test_logits_that_are_not_numbers_give_no_answer():
    with pytest.raises(CollectionError, match="not numbers"):
        draw(torch.tensor([[0.0, math.nan]]), [0], [(0, 0)])
