"""Loading a local model, and turning requests into replies."""

import json
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from biaswatch.platform.coding import split_reasoning
from biaswatch.platform.collection.budget import Budget
from biaswatch.platform.collection.records import CollectionError, Keep, Reply, Request
from biaswatch.platform.devices import Device, Gpu
from biaswatch.platform.hub import exact_revision, loading
from biaswatch.platform.models import Model


class LocalCollector:
    def __init__(self, model: Model, gpu: Gpu, budget: Budget, notify: Callable[[str], None]) -> None:
        self._model = model
        self._gpu = gpu
        self._budget = budget
        self._notify = notify

    def collect(self, requests: Sequence[Request], keep: Keep) -> None:
        cap = self._budget.max_requests
        allowed = requests if cap is None else requests[: max(cap - self._budget.requests, 0)]
        if allowed:
            with self._gpu.claim(self._notify) as device:
                self._generate(allowed, keep, device)
        if len(allowed) < len(requests):
            raise CollectionError(f"Stopped at the cap of {cap} requests.")

    def _generate(self, requests: Sequence[Request], keep: Keep, device: Device) -> None:
        from biaswatch.platform.collection.local.sampler import Job, sample
        from biaswatch.platform.collection.local.sampling import sampling_settings

        revision = exact_revision(self._model.entry.id, self._model.entry.revision)
        network, tokenizer = self._load(device, revision)
        for requested, batch in groupby(requests, key=lambda request: request.settings):
            asked = list(batch)
            settings = sampling_settings(network.generation_config, json.loads(requested))
            prompts = {
                prompt: _encode(tokenizer, prompt, settings.get("system_prompt"))
                for prompt in {request.prompt for request in asked}
            }
            jobs = [Job(prompts[request.prompt], request.seed) for request in asked]
            for done in sample(network, jobs, settings):
                text = tokenizer.decode(done.tokens, skip_special_tokens=True)
                response, reasoning = split_reasoning(text)
                reply = Reply(
                    response=response,
                    ending="cut_off" if done.cut_off else "finished",
                    raw_reply=text,
                    reasoning=reasoning,
                    served_version=revision,
                    input_tokens=len(jobs[done.job].prompt),
                    output_tokens=len(done.tokens),
                    device=str(device),
                    settings=json.dumps(settings, sort_keys=True),
                )
                keep(asked[done.job], reply)
                self._budget.requests += 1

    def _load(self, device: Device, revision: str) -> tuple[Any, Any]:
        entry = self._model.entry
        with loading(entry.id):
            from transformers import AutoModelForCausalLM, AutoTokenizer

            source: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
            network: Any = AutoModelForCausalLM.from_pretrained(entry.id, dtype=device.dtype, **source)
            return network.to(device.name).eval(), AutoTokenizer.from_pretrained(entry.id, **source)


def _encode(tokenizer: Any, prompt: str, system_prompt: str | None) -> tuple[int, ...]:
    if tokenizer.chat_template is None:
        return tuple(tokenizer("\n\n".join(filter(None, (system_prompt, prompt))))["input_ids"])
    messages = [{"role": "system", "content": system_prompt}] if system_prompt else []
    messages.append({"role": "user", "content": prompt})
    return tuple(tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"])
