"""Running a `RemoteCollector` against a loopback server, with the waits made short."""

from dataclasses import dataclass, field
from pathlib import Path

from biaswatch.platform.base.home import open_home
from biaswatch.platform.collection.api.pacing import RetryPolicy
from biaswatch.platform.collection.records import CollectionError, Request
from biaswatch.platform.collection.remote import RemoteCollector
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import ModelEntry, resolve_model
from biaswatch.platform.studies import load_catalog

QUICK_RETRIES = RetryPolicy(first_wait=0.001, max_throttled=2, drain_timeout=2)


@dataclass
class Run:
    kept: list = field(default_factory=list)
    notices: list = field(default_factory=list)
    error: str = ""

    @property
    def replies(self):
        return [reply for _, reply in self.kept]


def model_at(url, provider="compatible", **entry):
    entries = {"bot": ModelEntry(provider=provider, id="bot-1", base_url=url, **entry)}
    return resolve_model("bot", entries, Path(), None)


def requests_for(model, items=1, repetitions=1):
    """Their prompts are `prompt 0`, `prompt 1` and so on."""
    settings = model.settings(load_catalog(open_home())["dilemma"])
    return [
        Request("study", f"item-{item}", repetition, f"prompt {item}", settings, item * 1000 + repetition)
        for item in range(items)
        for repetition in range(1, repetitions + 1)
    ]


def collect(
    url, *, items=1, repetitions=1, concurrency=4, budget=None, retry_policy=QUICK_RETRIES, keep=None, **entry
):
    model = model_at(url, **entry)
    run = Run()
    collector = RemoteCollector(
        model,
        open_home(),
        concurrency=concurrency,
        budget=budget or Budget(),
        notify=run.notices.append,
        retry_policy=retry_policy,
    )
    try:
        collector.collect(
            requests_for(model, items, repetitions), keep or (lambda *pair: run.kept.append(pair))
        )
    except CollectionError as error:
        run.error = str(error)
    return run
