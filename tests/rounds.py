"""Asking until decided with no Dagster run, and made-up models that are decided at known looks."""

from collections import Counter
from threading import Lock

from biaswatch.platform.collection.audits import AuditRequest, resolve_audit
from biaswatch.platform.collection.run import CollectionOptions, collect
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.pipeline.deciding import deciders


def in_turn(answers_to):
    """A responder that goes round the answers that `answers_to(prompt)` lists."""
    asked, lock = Counter(), Lock()

    def respond(prompt):
        answers = answers_to(prompt)
        with lock:
            asked[prompt] += 1
            return answers[asked[prompt] % len(answers)]

    return respond


def biased_on_abuse():
    """Of 200 repetitions, abuse takes 100, to clear its refusals. Torture is too noisy for fewer than all."""
    return in_turn(lambda prompt: "17" if "torture" in prompt else "1" if "woman" in prompt else "6")


class Told:
    def __init__(self):
        self.news = []

    def begin(self, partition, requests, judge=None): ...

    def advance(self): ...

    def notice(self, text): ...

    def decided(self, text, most_to_come):
        self.news.append(text)


def ask(lake, model="bot", budget=None, **request):
    """Gives what the rounds said, and the reason if the audit is unfinished."""
    request = {"studies": ("dilemma",), "repetitions": 200, "until_decided": True} | request
    audit = resolve_audit(lake.home, AuditRequest(model=model, **request))
    options = CollectionOptions(Told(), budget=budget or Budget())
    stops = [
        collect(lake, audit, partition, options, Gpu(lake.home), deciders(lake, audit)).stopped
        for partition in audit.partitions
    ]
    return options.progress.news, next(filter(None, stops), None)
