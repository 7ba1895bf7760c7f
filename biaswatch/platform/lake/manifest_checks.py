"""Finding damage in a manifest that has no checksum: the first release's, or one that was mended by hand.

Such a manifest is checked for consistency, and against the files in the lake. That is slow, but lasts only
until the next commit, which writes a checksum.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, FiniteFloat, ValidationError

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition, parse_wave
from biaswatch.platform.lake.evidence import EVIDENCE

# Where the manifest lists the tables that belong to no partition.
ACROSS_AUDITS = "all"

_FILE = re.compile(r"(.*)-[0-9a-f]{32}\.parquet")
_INPUT = re.compile(r"version|run|studies|([^:]+):(?:own|earlier|audit|all|damaged)")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Partition(_Strict):
    model: str
    wave: str
    demographic: str


class _Slot(_Strict):
    partition: _Partition | None
    files: dict[str, list[str]]
    made_from: dict[str, dict[str, str]]
    withheld: list[str] = []


class _Manifest(_Strict):
    slots: dict[str, _Slot]
    renamed: dict[str, str]
    cleared_at: FiniteFloat


def parse_strictly(content: bytes) -> Any:
    """JSON in which no object has a key twice."""
    return json.loads(content, object_pairs_hook=_without_repeats)


def checked_by_content(stored: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The manifest's JSON, or a `ValueError` that says where it is damaged."""
    try:
        manifest = _Manifest.model_validate(stored)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(f"at {'.'.join(map(str, fault['loc']))!r}: {fault['msg']}") from None
    tables = {table.name for table in EVIDENCE}.union(*(slot.files for slot in manifest.slots.values()))
    for key, slot in manifest.slots.items():
        _check_files(slot, _keys_ever_used(key, slot, manifest.renamed), folder)
        if wrong := [table for table in slot.withheld if _is_misspelt(table, tables)]:
            raise ValueError(f"{key!r} withholds {wrong[0]!r}, which is no table")
        # A step whose record is dropped only runs again.
        stored["slots"][key]["made_from"] = {
            step: inputs for step, inputs in slot.made_from.items() if _are_known(inputs, tables)
        }
    models = {slot.partition.model for slot in manifest.slots.values() if slot.partition}
    if unknown := set(manifest.renamed.values()) - models:
        raise ValueError(f"a model was renamed {min(unknown)!r}, and none has that name")
    return stored


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """One wrong digit can give a wave the key of another, which would then take its place unseen."""
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError(f"{Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is listed twice")
    return found


def _keys_ever_used(key: str, slot: _Slot, renamed: dict[str, str]) -> set[str]:
    """Files keep the name of the model that they were written under."""
    named = slot.partition
    if key != (Partition(**named.model_dump()).key if named else ACROSS_AUDITS):
        raise ValueError(f"{key!r} is not the key of the partition listed under it")
    if named is None:
        return {key}
    try:
        parse_wave(named.wave)
    except InputError:
        raise ValueError(f"{key!r} has no valid wave") from None
    former = (name for name, now in renamed.items() if now == named.model)
    return {key, *(Partition(name, named.wave, named.demographic).key for name in former)}


def _check_files(slot: _Slot, keys: set[str], folder: Path) -> None:
    for table, files in slot.files.items():
        for file in files:
            named = _FILE.fullmatch(file)
            if not named or named[1] not in {f"{table}/{key}" for key in keys}:
                raise ValueError(f"{file!r} does not belong where it is listed, under {table!r}")
            if (folder / file).exists():
                continue
            nearby = (path for key in keys for path in (folder / table / key).parent.glob("*.parquet"))
            if _is_misspelt(file, {path.relative_to(folder).as_posix() for path in nearby}):
                raise ValueError(f"it lists {file!r}, and the file's name differs from that by one character")


def _are_known(inputs: Iterable[str], tables: set[str]) -> bool:
    return all(
        (found := _INPUT.fullmatch(name)) and not _is_misspelt(found[1] or "", tables) for name in inputs
    )


def _is_misspelt(name: str, known: set[str]) -> bool:
    return name not in known and any(
        len(other) == len(name) and sum(map(str.__ne__, name, other)) == 1 for other in known
    )
