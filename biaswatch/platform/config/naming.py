"""The model that a name stands for in one home: a configured, a watched or a renamed one."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import polars as pl

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import is_future
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.models import PROVIDERS, Model, ModelEntry, normal_base_url, resolve_model
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.lake.plans import Plan, Source
from biaswatch.platform.lake.watch_tables import CANCELLED_NOTE, TRIGGERS


def find_model(
    home: Home,
    config: Config,
    snapshot: Snapshot,
    name: str,
    base_url: str | None = None,
    stored_endpoint: str | None = None,
) -> Model:
    """Find a model by its current or a former name. `stored_endpoint` is used if it has no entry."""
    current = snapshot.current_name(name)
    names = [current, *snapshot.former_names(current)]
    if name != current and {name, current} <= config.models.keys():
        raise InputError(f"{name!r} is a former name of {current!r}. Give its entry another name.")
    if configured := [each for each in names if each in config.models]:
        return replace(resolve_model(configured[0], config.models, home.root, base_url), name=current)
    watched = _watched_entry(config, snapshot, current)
    # A watch entry's key is for its own address, so the entry is not used if `base_url` names another.
    if watched and _keeps_address(base_url, Model(current, watched)):
        return resolve_model(current, {current: watched}, home.root, None)
    provider_and_id = next((each for each in names if each.partition(":")[0].lower() in PROVIDERS), current)
    model = resolve_model(provider_and_id, config.models, home.root, base_url or stored_endpoint)
    return replace(model, name=current)


def entries_of(config: Config, snapshot: Snapshot, name: str) -> dict[str, ModelEntry]:
    """What `biaswatch.yaml` says of a model, under its present or former names or through a watched list."""
    names = [name, *snapshot.former_names(name)]
    if configured := {each: config.models[each] for each in names if each in config.models}:
        return configured
    watched = _watched_entry(config, snapshot, name)
    return {name: watched} if watched else {}


def last_source(plans: Iterable[Plan]) -> Source | None:
    """What a model's name is bound to: the source of its latest plan that is not an import."""
    asked = [plan for plan in plans if plan.source.route != "import" and not is_future(plan.partition.wave)]
    return asked[-1].source if asked else None


def _watched_entry(config: Config, snapshot: Snapshot, name: str) -> ModelEntry | None:
    if not config.watch:
        return None
    # The list's entry does not apply to a model that was skipped for having an audit from elsewhere.
    was_asked = (pl.col("status") != "skipped") | (pl.col("note") == CANCELLED_NOTE)
    listed = snapshot.read(TRIGGERS).filter(pl.col("model_id").is_not_null(), was_asked, model=name)
    for origin, model_id, parameters in listed.select("origin", "model_id", "parameters").rows():
        if watch := config.watch_of(origin, model_id, parameters):
            return watch.entry_for(model_id)
    return None


def _keeps_address(base_url: str | None, model: Model) -> bool:
    with suppress(ValueError):
        return not base_url or normal_base_url(base_url) == model.source.endpoint
    return False
