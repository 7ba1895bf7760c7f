"""From what a list, the configuration or the clock shows to triggers. Nothing is started here."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import is_future
from biaswatch.platform.collection.renaming import rename_model
from biaswatch.platform.collection.weights import planned_settings
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.models import Model, resolve_model
from biaswatch.platform.config.roster import Roster
from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.lake import Lake, Snapshot
from biaswatch.platform.lake.plans import Source, every_plan, stored_plans
from biaswatch.platform.watch.records import CONFIGURED, Sighting, Trigger, editing, new_trigger, rows_of

if TYPE_CHECKING:
    from biaswatch.platform.watch.lists import Listed


def notice_listed(lake: Lake, config: Config, origin: str, listed: Sequence["Listed"], now: datetime) -> int:
    """Gives how many audits the list calls for anew."""
    # Unmatched ids are recorded too, or a wider pattern would make every old model new.
    ids = [each.model_id for each in listed if not each.is_multimodal]
    seen = _record_sightings(lake, origin, "model_id", ids, now)
    if any(watch.origin == origin and watch.lister.is_local for watch in config.watch):
        # Earlier releases did not list these, so they have a first look of their own.
        ids = [each.model_id for each in listed if each.is_multimodal]
        seen = _record_sightings(lake, f"{origin}, multimodal", "model_id", ids, now) | seen
    with editing(lake, Trigger) as triggers:
        handled, known = {each.model_id for each in triggers if each.origin == origin}, len(triggers)
        for each in listed:
            watch = config.watch_of(origin, each.model_id, each.parameters)
            if watch is None or each.model_id in handled:
                continue
            if watch.audit_existing or not seen[each.model_id].existing:
                source = Model("", watch.entry_for(each.model_id)).source
                name = _name_for(source, config, lake.snapshot(), triggers, origin)
                triggers.append(
                    new_trigger(name, origin, now, model_id=each.model_id, parameters=each.parameters)
                )
        return len(triggers) - known


def notice_configured(lake: Lake, config: Config, now: datetime) -> None:
    _follow_renamed_entries(lake, config)
    names = Roster(config, lake.snapshot()).to_audit
    seen = _record_sightings(lake, CONFIGURED, "model", names, now)
    with editing(lake, Trigger) as triggers:
        handled = {each.model for each in triggers if each.origin == CONFIGURED}
        added = (name for name in dict.fromkeys(names) if not seen[name].existing and name not in handled)
        triggers += [new_trigger(name, CONFIGURED, now) for name in added]


def notice_tick(
    lake: Lake, config: Config, track: Track, now: datetime, *, fired: bool = False
) -> list[Trigger]:
    """Call for a wave if the entry's time has come since the last. Any number of missed ticks give one.

    `fired` says that the time has only just come, even if the entry was never seen before.
    Gives the entry's unfinished triggers.
    """
    tick, models = track.latest_tick(now), Roster(config, lake.snapshot()).tracked(track)
    seen = _record_sightings(lake, f"{track.origin} at {track.cron}", "model", models, now)
    with editing(lake, Trigger) as triggers:
        for model in models:
            earlier = [each for each in triggers if (each.model, each.origin) == (model, track.origin)]
            # A wave that is still being collected stands for the ticks that pass meanwhile.
            covered = any(each.is_open or each.changed_at >= tick for each in earlier)
            if not covered and (fired or seen[model].seen_at < tick):
                triggers.append(new_trigger(model, track.origin, now, tick=tick))
        return [
            each for each in triggers if each.origin == track.origin and each.model in models and each.is_open
        ]


def audited_as(snapshot: Snapshot, model: Model, *, in_any_settings: bool) -> list[str]:
    """The names under which this same model has an audit."""
    return list(
        dict.fromkeys(
            plan.partition.model
            for plan in every_plan(snapshot)
            if (plan.source.model_id, plan.source.endpoint) == (model.source.model_id, model.source.endpoint)
            and not is_future(plan.partition.wave)
            and (in_any_settings or plan.settings == planned_settings(snapshot, model, plan.study, [plan]))
        )
    )


def _record_sightings(
    lake: Lake, origin: str, field: Literal["model", "model_id"], names: Iterable[str], now: datetime
) -> dict[str | None, Sighting]:
    """Record the names, and give the earliest sighting of each."""
    with editing(lake, Sighting) as sightings:
        seen = {getattr(each, field): each for each in reversed(sightings) if each.origin == origin}
        first_look = not seen
        # The row with no name marks the first look, which may well find the list empty.
        for name in (None, *names):
            if name not in seen:
                seen[name] = Sighting(origin, now, first_look, **{field: name})
                sightings.append(seen[name])
        return seen


def _name_for(
    source: Source, config: Config, snapshot: Snapshot, triggers: list[Trigger], origin: str
) -> str:
    """The configured name, else the one that the command line would use, if no other model has it."""
    for name, entry in config.models.items():
        if Model(name, entry).source == source:
            return snapshot.current_name(name)
    name = f"{source.provider}:{source.model_id}"
    current = snapshot.current_name(name)
    plans = stored_plans(snapshot, current)
    begun = [plan for plan in plans if not is_future(plan.partition.wave)] or plans
    if begun and begun[-1].source == source:
        return current
    if (
        plans
        or name in config.models
        or any(each.model == name and each.origin != origin for each in triggers)
    ):
        place = urlsplit(source.endpoint or "")
        return f"{name}@{place.netloc}{place.path.removesuffix('/v1')}" if place.netloc else f"{name}@hub"
    return name


def _follow_renamed_entries(lake: Lake, config: Config) -> None:
    """A new name whose entry is that of a name that has left the file is the same model, renamed."""
    snapshot = lake.snapshot()
    seen = {each.model for each in rows_of(snapshot, Sighting) if each.origin == CONFIGURED}
    present = {snapshot.current_name(name) for name in config.models}
    for name in sorted(present - seen) if seen - present - {None} else ():
        # An entry that cannot be used is reported when its audit is tried.
        with suppress(InputError):
            model = resolve_model(name, config.models, lake.home.root, None)
            gone = set(audited_as(lake.snapshot(), model, in_any_settings=False)) & (seen - present)
            if len(gone) == 1:
                rename_model(lake, str(gone.pop()), name)
