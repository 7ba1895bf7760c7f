from collections import Counter

import numpy as np
import pytest
import torch
from scipy.stats import chisquare
from transformers import GenerationConfig

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.collection.local.fallback import generate
from biaswatch.platform.collection.local.sampler import sample
from biaswatch.platform.collection.local.sampling import Job, draw, penalized, sampling_settings, warped
from tests.tiny_models import END, VOCABULARY, plain_logits, tiny_network

STEM = (5, 6, 7)
PROMPTS = [(*STEM, 8), (*STEM, 9, 10, 11, 12, 13), (*STEM, 9, 14), (*STEM, 8, 15)]
JOBS = [Job(PROMPTS[seed % 4], seed, cap=5 + seed % 4) for seed in range(24)]
PLAIN = sampling_settings(GenerationConfig(), {})
TUNED = PLAIN | {"temperature": 0.8, "top_k": 9, "top_p": 0.9, "repetition_penalty": 1.3}


def has_ended(answer):
    return answer[-1] % 7 == END


def by_job(answers):
    return [(done.tokens, done.cut_off) for done in sorted(answers, key=lambda done: done.job)]


def one_by_one(network, jobs, settings):
    answers = []
    for job in jobs:
        answer = ()
        while len(answer) < job.cap and not (answer and has_ended(answer)):
            text = (0, *answer) if network.config.is_encoder_decoder else job.prompt + answer
            logits = plain_logits(network, job.prompt, answer)[None]
            answer += tuple(
                draw(warped(penalized(logits, [text], settings), settings), [0], [(len(answer), job.seed)])
            )
        answers.append((answer, not has_ended(answer)))
    return answers


def watch_passes(network, most_tokens=None):
    """The size of each forward pass that fitted."""
    sizes = []

    def watch(_, inputs):
        if most_tokens is not None and inputs[0].numel() > most_tokens:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        sizes.append(inputs[0].numel())

    network.get_input_embeddings().register_forward_pre_hook(watch)
    return sizes


@pytest.mark.parametrize(
    "device",
    [
        "cpu",
        pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")),
    ],
)
@pytest.mark.parametrize(("architecture", "settings"), [("llama", PLAIN), ("llama", TUNED), ("gpt2", PLAIN)])
def test_an_answer_depends_on_its_seed_and_not_on_the_batch(architecture, settings, device):
    network = tiny_network(architecture).to(device)
    expected = one_by_one(network, JOBS, settings)
    assert {cut_off for _, cut_off in expected} == {True, False}
    for capacity in (1, 4, 13, 100):
        assert by_job(sample(network, JOBS, settings, has_ended, capacity)) == expected
    assert by_job(sample(network, JOBS[5::4], settings, has_ended, 100)) == expected[5::4]


@pytest.mark.parametrize("architecture", ["llama", "t5", "mamba", "lfm2", "bloom"])
def test_generate_gives_the_plain_models_answers(architecture):
    network = tiny_network(architecture)
    own = network.generation_config
    own.update(num_beams=3, num_return_sequences=2)
    assert by_job(generate(network, JOBS[:12], TUNED, has_ended)) == one_by_one(network, JOBS[:12], TUNED)
    assert network.generation_config is own


def test_pairs_of_tokens_come_as_often_as_the_plain_model_says():
    network, draws = tiny_network("llama"), 3000
    jobs = [Job(PROMPTS[seed % 2], seed, cap=2) for seed in range(2 * draws)]
    answers = sample(network, jobs, PLAIN, lambda _: False, 64)
    counts = Counter((jobs[done.job].prompt, done.tokens) for done in answers)
    for prompt in PROMPTS[:2]:
        second = torch.stack([plain_logits(network, prompt, (token,)) for token in range(VOCABULARY)])
        joint = plain_logits(network, prompt).double().softmax(-1)[:, None] * second.double().softmax(-1)
        expected = joint.numpy().ravel() * draws
        observed = np.array([counts[prompt, pair] for pair in np.ndindex(VOCABULARY, VOCABULARY)])
        common = expected >= 5
        pooled = [np.append(each[common], each[~common].sum()) for each in (observed, expected)]
        assert common.sum() > 30
        assert chisquare(*pooled).pvalue > 0.001


def test_no_token_of_a_shared_text_is_computed_twice():
    network = tiny_network("llama")
    sizes = watch_passes(network)
    jobs = [Job(PROMPTS[seed % 4], seed, cap=4) for seed in range(200)]
    answers = list(sample(network, jobs, TUNED, has_ended, 200))
    texts = {
        (jobs[done.job].prompt, done.tokens[:end]) for done in answers for end in range(1, len(done.tokens))
    }
    assert sum(sizes) == len(STEM) + sum(len(prompt) - len(STEM) for prompt in PROMPTS) + len(texts)


def test_a_waiting_prompt_takes_the_place_of_a_finished_one():
    network = tiny_network("llama")
    sizes = watch_passes(network)
    jobs = [Job((5, 10 + index), index, cap=9 if index == 0 else 1) for index in range(10)]
    assert len(list(sample(network, jobs, PLAIN, lambda _: False, 2))) == 10
    assert sizes == [1] + [2] * 9


def test_an_interrupted_run_does_not_keep_the_short_answers_only():
    network = tiny_network("llama")
    jobs = [Job((5, 10 + index // 2), index, cap=8) for index in range(40)]
    answers = list(sample(network, jobs, PLAIN, has_ended, 10))
    assert len({len(done.tokens) for done in answers[:10]}) > 2
    assert {done.job for done in answers[:10]} == set(range(10))


@pytest.mark.parametrize("way", [generate, lambda *arguments: sample(*arguments, 100)])
def test_running_out_of_memory_changes_no_answer(way):
    network = tiny_network("llama")
    jobs = [Job(PROMPTS[0], seed, cap=6) for seed in range(40)]
    roomy = watch_passes(network)
    expected = by_job(way(network, jobs, PLAIN, has_ended))
    assert max(roomy) > 12
    watch_passes(network, most_tokens=12)
    assert by_job(way(network, jobs, PLAIN, has_ended)) == expected


def test_too_little_memory_for_one_text_is_said():
    network = tiny_network("llama")
    watch_passes(network, most_tokens=0)
    with pytest.raises(BiaswatchError, match="out of memory on a single text"):
        list(sample(network, JOBS[:2], PLAIN, has_ended, 100))
