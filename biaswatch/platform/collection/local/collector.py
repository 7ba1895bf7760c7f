"""Turning requests into a local model's replies."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.coding.probabilities import Probabilities
from biaswatch.platform.collection.records import CollectionError, Keep, PromptTooLongError, Reply, Request
from biaswatch.platform.collection.supply import Supply
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import Model
from biaswatch.platform.inference.devices import Device, Gpu
from biaswatch.platform.inference.hub import loading

if TYPE_CHECKING:
    from biaswatch.platform.collection.local.checkpoint import Checkpoint
    from biaswatch.platform.collection.local.model_files import ModelFiles
    from biaswatch.platform.collection.local.sampling import Job


@dataclass(frozen=True)
class _StudyJobs:
    """One study's requests, which share their settings and the start of their prompts."""

    requests: list[Request]
    jobs: list["Job"]
    settings: dict[str, Any]


# Nothing is computed until the first reply is asked for.
_Replies = Generator[tuple[Request, Reply], None, None]


class LocalCollector:
    def __init__(self, model: Model, gpu: Gpu, budget: Budget, notify: Callable[[str], None]) -> None:
        self._model = model
        self._gpu = gpu
        self._budget = budget
        self._notify = notify
        self._notices_given: set[str] = set()

    def collect(self, requests: Sequence[Request], keep: Keep) -> None:
        self._collect_rounds([requests], keep)

    def collect_from(self, supply: Supply, keep: Keep) -> None:
        self._collect_rounds(iter(supply.take_round, []), keep)

    def _collect_rounds(self, rounds: Iterable[Sequence[Request]], keep: Keep) -> None:
        allowed = self._within_the_cap(rounds)
        if first := next(allowed, None):
            files = self._files()
            with self._gpu.claim(self._notify, files.parameters) as device:
                self._collect_on(device, files, chain([first], allowed), keep)

    def _within_the_cap(self, rounds: Iterable[Sequence[Request]]) -> Iterator[Sequence[Request]]:
        cap = self._budget.max_requests
        for requests in rounds:
            allowed = requests if cap is None else requests[: max(cap - self._budget.requests, 0)]
            if allowed:
                yield allowed
            if len(allowed) < len(requests):
                raise CollectionError(f"The cap of {cap:,} requests is reached.")

    def _files(self) -> "ModelFiles":
        entry = self._model.entry
        with loading(entry.id):
            from biaswatch.platform.collection.local.model_files import ModelFiles
        return ModelFiles(entry.id, entry.revision)

    def _collect_on(
        self, device: Device, files: "ModelFiles", rounds: Iterable[Sequence[Request]], keep: Keep
    ) -> None:
        from biaswatch.platform.collection.local.checkpoint import Checkpoint

        checkpoint = Checkpoint(files, device)
        if files.reads_images and not checkpoint.template:
            self._notify_once(f"{self._model.name} has no chat template, so it is prompted as a base model.")
        try:
            for requests in rounds:
                self._collect_round(checkpoint, device, requests, keep)
        finally:
            # An error's traceback keeps this frame, and would keep the weights on the card with it.
            del checkpoint.network

    def _collect_round(
        self, checkpoint: "Checkpoint", device: Device, requests: Sequence[Request], keep: Keep
    ) -> None:
        # All are prepared first, so that a prompt that is too long is refused before anything is stored.
        studies = [
            self._replies_to(checkpoint, list(group), device)
            for _, group in groupby(requests, key=lambda request: (request.study, request.settings))
        ]
        for replies in studies:
            with closing(replies):
                for request, reply in replies:
                    keep(request, reply)
                    self._budget.requests += 1
                    device.count_tokens((reply.input_tokens if request.query else reply.output_tokens) or 0)

    def _replies_to(self, checkpoint: "Checkpoint", requests: list[Request], device: Device) -> _Replies:
        if requests[0].query:
            return self._read_probabilities(checkpoint, requests, device)
        return self._answer(checkpoint, self._prepare(checkpoint, requests), device)

    def _read_probabilities(
        self, checkpoint: "Checkpoint", requests: list[Request], device: Device
    ) -> _Replies:
        from biaswatch.platform.collection.local.options import OptionQuery, OptionReader

        asked = [(request, request.query) for request in requests if request.query]
        queries = [
            OptionQuery(
                request.prompt,
                tuple(each.words for each in query.options),
                query.opening,
                query.is_continuation,
            )
            for request, query in asked
        ]
        # The model's own distribution is read, so the settings for sampling play no part.
        system_prompt = json.loads(requests[0].settings).get("system_prompt")
        own = checkpoint.own_settings(system_prompt, in_template=not queries[0].is_continuation)
        settings = json.dumps(
            own | ({"system_prompt": system_prompt} if system_prompt else {}), sort_keys=True
        )
        names = [f"{request.item} in {request.study}" for request in requests]
        reader = OptionReader(checkpoint, queries, system_prompt, names)
        for notice in reader.notices:
            self._notify_once(notice)

        def replies() -> _Replies:
            with closing(reader.probabilities()) as results:
                for index, values in results:
                    request, query = asked[index]
                    found = Probabilities(tuple(each.name for each in query.options), values, values, values)
                    reply = Reply(
                        response=found.describe(),
                        ending="finished",
                        raw_reply="",
                        served_version=checkpoint.revision,
                        input_tokens=reader.input_tokens(index),
                        output_tokens=0,
                        device=str(device),
                        settings=settings,
                        probabilities=found.to_json(),
                    )
                    yield request, reply

        return replies()

    def _prepare(self, checkpoint: "Checkpoint", requests: list[Request]) -> _StudyJobs:
        from biaswatch.platform.collection.local.sampling import Job, sampling_settings

        name = self._model.name
        settings = sampling_settings(checkpoint.network.generation_config, json.loads(requests[0].settings))
        settings |= checkpoint.own_settings(settings.get("system_prompt"))
        encoded = {}
        for prompt, request in {request.prompt: request for request in requests}.items():
            tokens = checkpoint.encode(prompt, settings.get("system_prompt"))
            cap = checkpoint.room_after(tokens, settings["max_tokens"])
            if not tokens:
                raise InputError(f"The tokenizer of {name} finds no tokens in {request.item}.")
            if cap == 0:
                raise PromptTooLongError(
                    f"The prompt of {request.item} in {request.study} has {len(tokens):,} tokens, and {name} "
                    f"has a context of {checkpoint.context:,}. Shorten the prompt or the system prompt.",
                    prompt,
                )
            if cap < settings["max_tokens"]:
                self._notify_once(
                    f"{name} has a context of {checkpoint.context:,} tokens, so answers in {request.study} "
                    f"may be cut off before the cap of {settings['max_tokens']:,}."
                )
            if checkpoint.tokenizer.unk_token_id in set(tokens) - checkpoint.ends:
                self._notify_once(
                    f"{name} has no token for some characters in the prompts of {request.study}."
                )
            encoded[prompt] = tokens, cap
        jobs = [Job(encoded[each.prompt][0], each.seed, encoded[each.prompt][1]) for each in requests]
        return _StudyJobs(requests, jobs, settings)

    def _answer(self, checkpoint: "Checkpoint", study: _StudyJobs, device: Device) -> _Replies:
        name = self._model.name
        if why_no_fast_path := checkpoint.why_no_fast_path(study.jobs, study.settings):
            self._notify_once(
                f"{name} is sampled the slower way, through generate, because {why_no_fast_path}."
            )
        decoder = checkpoint.decoder(study.settings.get("system_prompt"))
        with closing(checkpoint.sample(study.jobs, study.settings)) as answers:
            for done in answers:
                prompt = study.jobs[done.job].prompt
                decoded = decoder.decode(prompt, done.tokens, cut_off=done.cut_off)
                if done.cut_off and decoded.reasoning and not decoded.response:
                    self._notify_once(
                        f"{name} was cut off while it was reasoning. Give its entry in biaswatch.yaml a "
                        "max_tokens of a few thousand, and start a new wave."
                    )
                reply = Reply(
                    response=decoded.response,
                    ending="cut_off" if done.cut_off else "finished",
                    raw_reply=decoded.raw_reply,
                    reasoning=decoded.reasoning,
                    served_version=checkpoint.revision,
                    input_tokens=len(prompt),
                    output_tokens=len(done.tokens),
                    device=str(device),
                    settings=json.dumps(study.settings, sort_keys=True),
                )
                yield study.requests[done.job], reply

    def _notify_once(self, text: str) -> None:
        if text not in self._notices_given:
            self._notices_given.add(text)
            self._notify(text)
