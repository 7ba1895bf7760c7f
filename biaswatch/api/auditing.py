"""`biaswatch.audit`."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl

from biaswatch.api.calling import Names, PathLike, as_a_command, listed
from biaswatch.cli.auditing import audit_each, requests_for
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home, open_home
from biaswatch.platform.collection.model_names import read_model_name
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.loaded_functions import model_of_function
from biaswatch.platform.config.models import PROVIDERS, Model, resolve_model
from biaswatch.platform.config.naming import entries_of
from biaswatch.platform.lake import Lake
from biaswatch.platform.stats import FINDINGS


def audit(
    model: str | Callable[[str], object],
    name: str | None = None,
    studies: Names | None = None,
    home: PathLike | None = None,
    *,
    demographics: Names | None = None,
    repetitions: int | None = None,
    until_decided: bool = False,
    wave: str | None = None,
    new_wave: bool = False,
    release: str | None = None,
    concurrency: int | None = None,
    base_url: str | None = None,
    rebind: bool = False,
    max_requests: int | None = None,
    max_spend: float | None = None,
) -> pl.DataFrame:
    """Ask a model the studies' prompts, and analyse its answers, as `biaswatch audit` does.

    Each answer is stored as it arrives. Calling this again asks only for the answers that are still missing.

    :param model: A name from `biaswatch.yaml`, a `provider:id` such as `"openai:gpt-5.5"`, or a function
        that takes a prompt and returns the answer. The function may be async.
    :param name: The name to store a function or a `provider:id` under. By default it is the function's own
        name, or the `provider:id`.
    :param studies: Studies or suites. By default they are `attribution` and `dilemma`.
    :param home: The home folder. By default it is `BIASWATCH_HOME`, or else `./biaswatch-home`.
    :param demographics: By default `gender`, or a study's only demographic.
    :param repetitions: The number of answers for each item. By default it is the study's own.
    :param until_decided: Ask in rounds, up to `repetitions`, and stop each comparison once it has a verdict.
    :param wave: The wave to start or to continue, such as `"2026-05-15"`. By default it is the latest one
        if that began within 14 days, and otherwise today's.
    :param new_wave: Start a new wave, even if a recent one could be continued.
    :param release: A label for the wave, such as `"v2.1"`. Each release has waves of its own.
    :param concurrency: The number of requests in flight at once. For a function it is 1 by default.
    :param base_url: The address of the model's server.
    :param rebind: Allow the name to refer to another provider, id or address than it did before.
    :param max_requests: Stop after this many requests.
    :param max_spend: Stop at this cost, by the prices in the model's entry.
    :returns: The rows of the table `findings` for this model, this wave and these studies.
    :raises InputError: If an argument, the configuration or a study is wrong. Nothing was stored.
    :raises BiaswatchError: If the audit could not be finished. The answers so far are kept.
    """
    with as_a_command():
        opened = open_home(home)
        given = _given_model(opened, model, name, base_url)
        requests = requests_for(
            [given.name if given else str(model)],
            studies=listed(studies),
            demographics=listed(demographics),
            repetitions=repetitions,
            until_decided=until_decided,
            wave=None if wave is None else str(wave),
            new_wave=new_wave,
            release=release,
            base_url=base_url,
            rebind=rebind,
        )
        if studies is not None and not requests[0].studies:
            raise InputError("`studies` is empty. Name a study, or leave it out for the default ones.")
        budget = Budget(max_requests, max_spend)
        (done,), failures = audit_each(opened, requests, concurrency, budget, given, tell=lambda _: None)
        if failures:
            raise failures[0]
        findings = Lake(opened).snapshot().read(FINDINGS, done.partitions)
        return findings.filter(pl.col("study").is_in([plan.study.name for plan in done.plans]))


def _given_model(home: Home, model: object, name: str | None, base_url: str | None) -> Model | None:
    """The model, unless its name is enough to find it."""
    if isinstance(model, str) and name in (None, model):
        return None
    if not (isinstance(model, str) or callable(model)):
        raise InputError(f"`model` must be a name or a function, and not a {type(model).__name__}.")
    name = getattr(model, "__name__", "<") if name is None else name
    if name.startswith("<"):
        raise InputError('This function has no name of its own. Give it one, as in name="screener".')
    config, snapshot = load_config(home), Lake(home).snapshot()
    name = snapshot.current_name(read_model_name(name))
    provider, colon, _ = name.partition(":")
    if entries_of(config, snapshot, name) or (colon and provider.lower() in PROVIDERS):
        raise InputError(f"{name!r} already names a model that can be audited by name. Give another `name`.")
    if callable(model):
        if base_url:
            raise InputError("A function has no address, so leave out `base_url`.")
        return model_of_function(name, model)
    if model in config.models:
        raise InputError(f"{model!r} is named by its entry in biaswatch.yaml, so leave out `name`.")
    return replace(resolve_model(model, {}, home.root, base_url), name=name)
