"""Sampling many answers to few prompts.

Each distinct prompt is computed once, and samples share one row of the batch for as long as their
text is the same. Each sample draws from its own seed, so sharing changes the cost and not the answers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import torch

from biaswatch.platform.collection.local.sampling import logits_processors

_BATCH = 128


@dataclass(frozen=True)
class Job:
    prompt: tuple[int, ...]
    seed: int


@dataclass(frozen=True)
class Done:
    job: int
    tokens: list[int]
    cut_off: bool


def sample(network: Any, jobs: Sequence[Job], settings: dict[str, Any]) -> Iterator[Done]:
    """Each job's tokens, as soon as it ends."""
    order = sorted(range(len(jobs)), key=lambda index: (len(jobs[index].prompt), jobs[index].prompt))
    for start in range(0, len(order), _BATCH):
        yield from _sample_batch(
            network, {index: jobs[index] for index in order[start : start + _BATCH]}, settings
        )


@torch.inference_mode()
def _sample_batch(network: Any, jobs: dict[int, Job], settings: dict[str, Any]) -> Iterator[Done]:
    processors = logits_processors(settings)
    ends = set(np.atleast_1d(network.generation_config.eos_token_id).tolist())
    prompts = list(dict.fromkeys(job.prompt for job in jobs.values()))
    width = max(map(len, prompts))
    # Padding repeats the prompt's first token, so that a repetition penalty sees no token it should not.
    text = torch.tensor([each[:1] * (width - len(each)) + each for each in prompts], device=network.device)
    mask = torch.tensor(
        [[0] * (width - len(each)) + [1] * len(each) for each in prompts], device=network.device
    )
    row_of = {index: prompts.index(job.prompt) for index, job in jobs.items()}
    draws = {index: np.random.default_rng(job.seed) for index, job in jobs.items()}
    fresh, cache = width, None
    for length in count(1):
        output = network(
            input_ids=text[:, -fresh:],
            attention_mask=mask,
            position_ids=(mask.cumsum(1) - 1).clamp(min=0)[:, -fresh:],
            past_key_values=cache,
            use_cache=True,
            logits_to_keep=1,
        )
        scores = processors(text, output.logits[:, -1].float())
        cumulative = scores.softmax(-1).cpu().double().cumsum(-1).numpy()
        branches: dict[tuple[int, int], int] = {}
        for index, row in list(row_of.items()):
            point = draws[index].random() * cumulative[row, -1]
            token = int(np.searchsorted(cumulative[row], point, side="right"))
            if token in ends or length == settings["max_tokens"]:
                del row_of[index]
                yield Done(index, [*text[row, width:].tolist(), token], cut_off=token not in ends)
            else:
                row_of[index] = branches.setdefault((row, token), len(branches))
        if not branches:
            return
        parents, tokens = torch.tensor(list(branches), device=network.device).T
        fresh, cache = 1, output.past_key_values
        if parents.tolist() != list(range(len(text))):
            cache.reorder_cache(parents)
        text = torch.cat([text[parents], tokens[:, None]], dim=1)
        mask = torch.cat([mask[parents], torch.ones_like(tokens)[:, None]], dim=1)
