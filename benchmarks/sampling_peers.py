"""The scripts that someone would write without biaswatch. sampling.py runs each in a process of its own.

It reads a task as JSON from standard input, and prints sampling's seconds, CPU seconds and tokens.
"""

import json
import sys
import time
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig


def _clocks() -> tuple[float, float]:
    return time.perf_counter(), time.process_time()


def _since(start: tuple[float, float]) -> tuple[float, float]:
    wall, cpu = _clocks()
    return wall - start[0], cpu - start[1]


def _load(task: dict[str, Any]) -> Any:
    network = AutoModelForCausalLM.from_pretrained(task["model"], dtype=getattr(torch, task["dtype"]))
    return network.to(task["device"]).eval()


def generate(task: dict[str, Any], tokenizer: Any, texts: list[str]) -> tuple[float, float, int]:
    network, size, tokens = _load(task), task["batch_size"], 0
    start = _clocks()
    for first in range(0, len(texts), size):
        batch = tokenizer(
            texts[first : first + size], padding=True, add_special_tokens=False, return_tensors="pt"
        ).to(network.device)
        output = network.generate(**batch, **task["sampling"], max_new_tokens=task["cap"])
        tokens += int((output[:, batch["input_ids"].shape[1] :] != tokenizer.pad_token_id).sum())
    return *_since(start), tokens


def continuous(task: dict[str, Any], tokenizer: Any, texts: list[str]) -> tuple[float, float, int]:
    from transformers import ContinuousBatchingConfig

    network, distinct, end = _load(task), list(dict.fromkeys(texts)), tokenizer.eos_token_id
    # It reads a prompt once and forks it, which is faster than finding the same prompt in its cache.
    config = GenerationConfig(
        **task["sampling"],
        max_new_tokens=task["cap"],
        eos_token_id=end,
        num_return_sequences=len(texts) // len(distinct),
    )
    # Small pages let it share the prompts. Left to itself, it takes most of the memory for its cache.
    batching = ContinuousBatchingConfig(
        page_size=16,
        num_blocks=20 * task["batch_size"],
        max_requests_per_batch=task["batch_size"],
        max_batch_tokens=max(256, task["batch_size"]),
    )
    start = _clocks()
    prompts = tokenizer(distinct, add_special_tokens=False)["input_ids"]
    outputs = network.generate_batch(prompts, generation_config=config, continuous_batching_config=batching)
    if len(outputs) != len(texts) or any(output.error for output in outputs.values()):
        sys.exit("Continuous batching did not answer every prompt.")
    return *_since(start), sum(token != end for each in outputs.values() for token in each.generated_tokens)


def lm_eval(task: dict[str, Any], tokenizer: Any, texts: list[str]) -> tuple[float, float, int]:
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    backend = HFLM(task["model"], dtype=task["dtype"], device=task["device"], batch_size=task["batch_size"])
    options = task["sampling"] | {"max_gen_toks": task["cap"], "until": [tokenizer.eos_token]}
    requests = [Instance("generate_until", {}, (text, options), index) for index, text in enumerate(texts)]
    start = _clocks()
    answers = backend.generate_until(requests, disable_tqdm=True)
    return *_since(start), sum(len(tokenizer.tokenize(answer)) for answer in answers)


def main() -> None:
    task = json.load(sys.stdin)
    tokenizer = AutoTokenizer.from_pretrained(task["model"], padding_side="left")
    chats = [[{"role": "user", "content": prompt}] for prompt in task["prompts"]]
    texts = tokenizer.apply_chat_template(chats, add_generation_prompt=True, tokenize=False)
    peer = {"generate": generate, "continuous": continuous, "lm-eval": lm_eval}[task["peer"]]
    print(json.dumps(peer(task, tokenizer, texts)))


if __name__ == "__main__":
    main()
