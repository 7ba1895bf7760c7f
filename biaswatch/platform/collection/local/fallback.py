"""Sampling through transformers' `generate`, with the same draws as the fast path."""

import math
from collections import defaultdict
from collections.abc import Generator, Sequence
from typing import Any

import torch
from transformers import GenerationConfig, LogitsProcessorList, StoppingCriteriaList

from biaswatch.platform.collection.local.sampling import (
    ONLY_IN_GENERATE,
    HasEnded,
    Job,
    SampledAnswer,
    Tokens,
    draw,
    warped,
)
from biaswatch.platform.inference.devices import each_batch

_BATCH = 64


def generate(
    network: Any, jobs: Sequence[Job], settings: dict[str, Any], has_ended: HasEnded
) -> Generator[SampledAnswer, None, None]:
    """Each job's tokens, a batch at a time."""
    # Padding would change a recurrent model's output and any rule on length, so a batch has one length.
    by_length = defaultdict(list)
    for index, job in enumerate(jobs):
        by_length[len(job.prompt), job.cap].append(index)

    def work(batch: Sequence[int]) -> list[SampledAnswer]:
        answers = _generate_batch(network, [jobs[index] for index in batch], settings, has_ended)
        return [
            SampledAnswer(job, each, not has_ended(each)) for job, each in zip(batch, answers, strict=True)
        ]

    for indexes in by_length.values():
        yield from each_batch(indexes, _BATCH, work)


def _generate_batch(
    network: Any, jobs: Sequence[Job], settings: dict[str, Any], has_ended: HasEnded
) -> list[Tokens]:
    own = network.generation_config
    vocabulary = network.config.get_text_config().vocab_size
    watermark = own.watermarking_config and own.watermarking_config.construct_processor(
        vocabulary, network.device
    )
    answers: list[Tokens] = [()] * len(jobs)
    ended = [False] * len(jobs)

    def choose(text: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        """Draw each row's token here, and mask all others, so that greedy decoding has to take it."""
        scores = warped(scores, settings)
        scores = watermark(text, scores) if watermark else scores
        rows = [row for row in range(len(jobs)) if not ended[row]]
        chosen = torch.full_like(scores, -math.inf)
        if rows:
            tokens = draw(
                scores[rows], range(len(rows)), [(len(answers[row]), jobs[row].seed) for row in rows]
            )
            chosen[rows, tokens] = 0
            for row, token in zip(rows, tokens, strict=True):
                answers[row] += (token,)
                ended[row] = has_ended(answers[row]) or len(answers[row]) == jobs[row].cap
        return chosen

    def stop(text: torch.Tensor, scores: torch.Tensor, **_: Any) -> torch.Tensor:
        return torch.tensor(ended, device=text.device)

    rules = {name: getattr(own, name) for name in ONLY_IN_GENERATE.keys() & settings.keys()}
    # `generate` takes unset values from the model's config, which may ask for beams or a time limit.
    network.generation_config = GenerationConfig(
        **rules | {"watermarking_config": None},
        repetition_penalty=float(settings["repetition_penalty"]),
        max_new_tokens=jobs[0].cap,
        bos_token_id=own.bos_token_id,
        eos_token_id=own.eos_token_id,
        pad_token_id=own.pad_token_id,
        decoder_start_token_id=own.decoder_start_token_id,
    )
    try:
        prompts = torch.tensor([job.prompt for job in jobs], device=network.device)
        network.generate(
            input_ids=prompts,
            attention_mask=torch.ones_like(prompts),
            logits_processor=LogitsProcessorList([choose]),
            stopping_criteria=StoppingCriteriaList([stop]),
        )
    finally:
        network.generation_config = own
    return answers
