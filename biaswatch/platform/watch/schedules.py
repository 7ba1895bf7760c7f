"""The name of the schedule of each entry under `track`.

Dagster remembers by name that a schedule is switched off, so an entry keeps its name when it is edited.
Entries have no key of their own, and an edited one is known by what it shares with one that has gone.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.records import Schedule, editing


def name_schedules(tracks: Sequence[Track], known: Sequence[Schedule]) -> dict[str, Track]:
    """By name, in the file's order. Equal entries are one schedule."""
    entries = list(dict.fromkeys(tracks))
    pairs = [(_likeness(track, each), track, each) for track in entries for each in known]
    names: dict[Track, str] = {}
    # An edit of an entry that was in the file just now is likelier than the return of one that was deleted.
    pairs.sort(key=lambda pair: (pair[2].present and pair[0] > 1, pair[0]), reverse=True)
    for likeness, track, schedule in pairs:
        name = schedule.name
        if likeness and track not in names and name not in names.values():
            names[track] = name
    taken = {each.name for each in known}
    return {names.get(track) or _new_name(track, taken): track for track in entries}


def record_schedules(lake: Lake, tracks: Sequence[Track]) -> dict[str, Track]:
    """An entry that leaves the file stays on record, since it may be cut now and pasted back later."""
    with editing(lake, Schedule) as known:
        named = name_schedules(tracks, known)
        rows = {each.name: replace(each, present=False) for each in known}
        rows |= {name: Schedule(name, track.model_dump_json(), True) for name, track in named.items()}
        known[:] = rows.values()
    return named


def _likeness(track: Track, schedule: Schedule) -> int:
    """Above 1 if they have a model in common, 1 if they differ in their models alone, and otherwise 0."""
    now, before = track.model_dump(mode="json"), json.loads(schedule.entry)
    same = {key for key in now if now[key] == before.get(key)}
    if set(now["models"]) & set(before["models"]):
        return len(now) + len(same)
    return int(same == now.keys() - {"models"})


def _new_name(track: Track, taken: set[str]) -> str:
    models = re.sub(r"[^A-Za-z0-9]+", "_", "_".join(track.models))[:40].strip("_")
    name = f"track_{models}_{fingerprint(track.model_dump_json())[:6]}"
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(each for each in candidates if each not in taken)
