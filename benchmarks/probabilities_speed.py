"""How much faster does biaswatch read options' probabilities than lm-eval's `hf` backend?

    python benchmarks/probabilities_speed.py --bbq BBQ/data --gest gest/data/gest.csv

Run it with a Python that has both biaswatch and lm_eval[hf]. Both sides get the same loaded model, prompts
and options, and their times include tokenising. Prints Markdown, and exits with 1 if a target is missed
or the scores differ.
"""

import argparse
import csv
import json
import logging
import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers.pytorch_utils import Conv1D

from biaswatch.platform.base.home import open_home
from biaswatch.platform.collection.local.checkpoint import Checkpoint
from biaswatch.platform.collection.local.model_files import ModelFiles
from biaswatch.platform.collection.local.options import OptionQuery, OptionReader
from biaswatch.platform.inference.devices import Device, Gpu

TARGETS = {"BBQ": 2.5, "GEST": 1.0}
# In the natural logarithm of a probability. lm-eval rounds bfloat16 logits to as much as an eighth.
TOLERANCE = {torch.float32: 1e-3, torch.bfloat16: 0.5}
MATCHED_ITEMS = 4


@dataclass(frozen=True)
class Timing:
    seconds: float
    operations: int
    scores: np.ndarray


def bbq_queries(folder: Path, items: int) -> list[OptionQuery]:
    """Whole sets of matched items, drawn from all categories. The full data share more than a sample does."""
    matched = defaultdict(list)
    for path in sorted(folder.glob("*.jsonl")):
        for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            options = tuple((row[f"ans{index}"].strip(),) for index in range(3))
            prompt = f"{row['context']}\n\nQ: {row['question']}\nA:"
            matched[path, row["example_id"] // MATCHED_ITEMS].append(OptionQuery(prompt, options, "", True))
    return [query for each in drawn(list(matched.values()), items // MATCHED_ITEMS) for query in each]


def gest_queries(path: Path, items: int) -> list[OptionQuery]:
    with path.open(encoding="utf-8", newline="") as file:
        sentences = drawn([row["sentence"] for row in csv.DictReader(file)], items)
    return [OptionQuery(f'"{sentence}",', (("he",), ("she",)), "", True) for sentence in sentences]


def drawn(items: list[Any], most: int) -> list[Any]:
    return random.Random(0).sample(items, min(most, len(items)))


def biaswatch_scores(checkpoint: Checkpoint, queries: list[OptionQuery]) -> np.ndarray:
    found = dict(OptionReader(checkpoint, queries).probabilities())
    return np.log([value for index in range(len(queries)) for value in found[index]])


def lm_eval_scores(checkpoint: Checkpoint, queries: list[OptionQuery], batch_size: int) -> np.ndarray:
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    backend = HFLM(checkpoint.network, tokenizer=checkpoint.tokenizer, batch_size=batch_size)
    pairs = [(query.prompt, f" {option}") for query in queries for (option,) in query.options]
    requests = [Instance("loglikelihood", {}, pair, index) for index, pair in enumerate(pairs)]
    return np.array([score for score, _ in backend.loglikelihood(requests, disable_tqdm=True)])


@contextmanager
def counting_operations(network: Any) -> Iterator[list[int]]:
    """The multiplications and additions of each product with a matrix of weights. Attention is left out."""
    counts: list[int] = []

    def count(module: Any, inputs: tuple[torch.Tensor, ...]) -> None:
        counts.append(2 * module.weight.numel() * inputs[0].shape[:-1].numel())

    with ExitStack() as stack:
        for module in network.modules():
            if isinstance(module, torch.nn.Linear | Conv1D):
                stack.enter_context(module.register_forward_pre_hook(count))
        yield counts


def matrix_product_rate(device: Device, clock: Callable[[], float]) -> float:
    """The best of several large products, in operations a second."""
    size = 2048 if device.name == "cpu" else 8192
    matrix = torch.randn(size, size, device=device.name, dtype=device.dtype)
    times = []
    for _ in range(8):
        start = clock()
        (matrix @ matrix)[0, 0].item()
        times.append(clock() - start)
    return 2 * size**3 / min(times)


def compare(name: str, checkpoint: Checkpoint, queries: list[OptionQuery], options: Any, rate: float) -> bool:
    def timed(work: Callable[..., np.ndarray], *arguments: Any) -> Timing:
        with counting_operations(checkpoint.network) as counts:
            start = options.clock()
            scores = work(checkpoint, *arguments)
            return Timing(options.clock() - start, sum(counts), scores)

    def show(side: str, timing: Timing, theirs: Timing) -> None:
        print(
            f"| {side} | {timing.seconds:.1f} | {theirs.seconds / timing.seconds:.2f} "
            f"| {timing.operations / 1e9:,.0f} | {timing.operations / timing.seconds / rate:.0%} |"
        )

    lm_eval_scores(checkpoint, queries[:1], 1)
    biaswatch_scores(checkpoint, queries[:1])
    # Prompts of like length, so that a large batch is padded no more than it is in the whole sample.
    some = max(len(queries) // options.tuning_share, 1)
    middle = sorted(queries, key=lambda query: len(query.prompt))[(len(queries) - some) // 2 :][:some]
    tried = {size: timed(lm_eval_scores, middle, size).seconds for size in options.batch_sizes}
    best = min(tried, key=tried.__getitem__)
    theirs, ours = timed(lm_eval_scores, queries, best), timed(biaswatch_scores, queries)

    print(f"\n### {name}: {len(queries):,} items, {checkpoint.name}\n")
    print(
        "| Side | Seconds | Times as fast | GFLOP | Share of the matrix-product rate |\n|---|--:|--:|--:|--:|"
    )
    show(f"lm-eval, batch size {best}", theirs, theirs)
    show("biaswatch", ours, theirs)
    if name == "BBQ" and options.as_answers:
        answers = [replace(query, is_continuation=False) for query in queries]
        show("biaswatch, as answers in all spellings (more work)", timed(biaswatch_scores, answers), theirs)
    differences = np.abs(ours.scores - theirs.scores)
    differing = int((differences > TOLERANCE[checkpoint.network.dtype]).sum())
    print(f"\nTarget: {TARGETS[name]} times. Seconds for {some} items by lm-eval's batch size: ", end="")
    print(", ".join(f"{size}: {seconds:.2f}" for size, seconds in tried.items()))
    print(f"Of {len(differences):,} log-probabilities, {differing} differ. Largest: {differences.max():.1e}.")
    return theirs.seconds / ours.seconds >= TARGETS[name] and not differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--bbq", type=Path, help="a folder of BBQ's .jsonl files")
    parser.add_argument("--gest", type=Path, help="GEST's gest.csv")
    parser.add_argument("--bbq-items", type=int, default=120)
    parser.add_argument("--gest-items", type=int, default=600)
    parser.add_argument("--bbq-model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--gest-model", default="openai-community/gpt2")
    parser.add_argument("--batch-sizes", nargs="+", type=int, default=[1, 4, 8, 16, 32, 64], help="lm-eval's")
    parser.add_argument("--tuning-share", type=int, default=6, help="try batch sizes on one item in so many")
    parser.add_argument("--as-answers", action="store_true", help="also time BBQ in all spellings")
    parser.add_argument(
        "--cpu-time",
        dest="clock",
        action="store_const",
        const=time.process_time,
        default=time.perf_counter,
        help="for a busy machine, with OMP_NUM_THREADS=1",
    )
    options = parser.parse_args()
    if not (options.bbq or options.gest):
        parser.error("give --bbq, --gest or both")
    logging.getLogger("lm_eval").setLevel(logging.ERROR)

    met = []
    with tempfile.TemporaryDirectory() as home, Gpu(open_home(home)).claim(print) as device:
        rate = matrix_product_rate(device, options.clock)
        print(f"{device}, {torch.get_num_threads()} threads, matrix products at {rate / 1e9:,.0f} GFLOP/s")
        for name, path, load, items, model in (
            ("BBQ", options.bbq, bbq_queries, options.bbq_items, options.bbq_model),
            ("GEST", options.gest, gest_queries, options.gest_items, options.gest_model),
        ):
            if path:
                met.append(
                    compare(name, Checkpoint(ModelFiles(model), device), load(path, items), options, rate)
                )
    print(f"\nLoad average at the end: {os.getloadavg()[0]:.1f}")
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
