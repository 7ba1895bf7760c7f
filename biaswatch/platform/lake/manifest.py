"""The manifest: for each partition its files, and what each step made them from.

Years of audits make it megabytes long, so it is stored in two parts:

- The checkpoint, `manifest-<hash>.json`, has every partition's entry as it was at some commit. It never
  changes, and is named by the hash of its bytes. A small lake has none.
- The pointer, `manifest.json`, names the checkpoint and has the entries that changed since. A commit replaces
  it atomically, and writes a new checkpoint first if too many have changed.

The hash and the pointer's checksum cover both parts, so that no wrong byte is acted on or written onward.

A command takes a hundred snapshots. So a process parses each file once, and its snapshots share the result,
which only a `Transaction`'s own copy may change.
"""

import zlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from pydantic_core import from_json, to_json

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.home import FORMAT_VERSION
from biaswatch.platform.base.migrations import stored_format
from biaswatch.platform.base.partitions import Partition, parse_wave
from biaswatch.platform.lake.evidence import COMPLETIONS
from biaswatch.platform.lake.files import digest
from biaswatch.platform.lake.manifest_checks import checked_by_content, parse_strictly

FILE = "manifest.json"
# More would make every commit slower, and fewer would make checkpoints more frequent.
MOST_CHANGED_SLOTS = 32

_FORMAT = 2
_CHECKPOINTS = f"manifest-{'[0-9a-f]' * 32}.json"


class Slot(TypedDict):
    """The manifest's entry for one partition."""

    # None for the slot of the tables that belong to no partition.
    partition: dict[str, str] | None
    # By table.
    files: dict[str, list[str]]
    # By step, the fingerprints of what it read.
    made_from: dict[str, dict[str, str]]
    # The tables that readers do not get, because the partition failed a blocking check.
    withheld: NotRequired[list[str]]


@dataclass(frozen=True)
class _Checkpoint:
    name: str | None = None
    slots: dict[str, Slot] = field(default_factory=dict)
    # The file's size and time of change when it was read. It is read again if either differs.
    stamp: tuple[int, int] | None = None

    def is_unchanged_in(self, folder: Path) -> bool:
        return self.name is None or self.stamp == _stamp(folder / self.name)


@dataclass
class Manifest:
    slots: dict[str, Slot] = field(default_factory=dict)
    # Each former name of a model, and its present one.
    renamed: dict[str, str] = field(default_factory=dict)
    # When unused files were last cleared away, in seconds since 1970.
    cleared_at: float = 0
    checkpoint: _Checkpoint = field(default_factory=_Checkpoint)
    _by_model: dict[str, list[Partition]] | None = None

    @property
    def by_model(self) -> dict[str, list[Partition]]:
        """The partitions, by model and then in order of time."""
        if self._by_model is None:
            stored = (Partition(**slot["partition"]) for slot in self.slots.values() if slot["partition"])
            found = defaultdict(list)
            for each in sorted(stored, key=lambda one: (one.model, parse_wave(one.wave), one.demographic)):
                found[each.model].append(each)
            self._by_model = dict(found)
        return self._by_model

    def partitions_changed(self) -> None:
        """Call it after adding or removing a slot."""
        self._by_model = None

    def changed_slots(self) -> dict[str, Slot]:
        """Those that differ from the checkpoint's. Most are the same object, which is quick to tell."""
        old = self.checkpoint.slots
        return {
            key: slot for key, slot in self.slots.items() if slot is not old.get(key) and slot != old.get(key)
        }

    def as_json(self) -> bytes:
        """What the pointer holds. It identifies the whole manifest, since it has the checkpoint's hash."""
        return to_json(
            {
                "checkpoint": self.checkpoint.name,
                "slots": self.changed_slots(),
                "renamed": self.renamed,
                "cleared_at": self.cleared_at,
            }
        )


class _BadCheckpointError(Exception):
    """Its argument is the checkpoint's name."""


# The bytes of the pointer that this process last read or wrote, and the manifest parsed from them.
_latest = b"", Manifest()


def read_manifest(folder: Path) -> Manifest:
    global _latest
    pointer = folder / FILE
    # Looked at first, since a writer makes the pointer before it stores any answer.
    has_answers = (folder / COMPLETIONS.name).exists()
    try:
        content = pointer.read_bytes()
    except FileNotFoundError:
        if has_answers:
            raise BiaswatchError(f"{pointer} is missing. Restore it from a backup.") from None
        return Manifest()
    known, manifest = _latest
    if content and content == known and manifest.checkpoint.is_unchanged_in(folder):
        return manifest
    try:
        manifest = _parse(content, folder, manifest.checkpoint)
    except _BadCheckpointError as error:
        # Writers may have moved on since the pointer was read, and deleted its checkpoint.
        if pointer.read_bytes() != content:
            return read_manifest(folder)
        raise BiaswatchError(
            f"{folder / str(error)} is missing or damaged, and {FILE} needs it. Nothing was changed. "
            f'Restore it from a backup, or fix it and delete the "checksum" entry at the end of {FILE}.'
        ) from None
    except ValueError as error:
        # A newer release may have migrated the home since this process opened it. That is no damage.
        stored_format(folder.parent, FORMAT_VERSION)
        raise BiaswatchError(
            f"{pointer} is damaged: {error}. Nothing was changed. "
            'Restore it from a backup, or fix it and delete any "checksum" entry at its end.'
        ) from None
    _latest = content, manifest
    return manifest


def _parse(content: bytes, folder: Path, known: _Checkpoint) -> Manifest:
    stored = _unwrapped(from_json(content))
    if "checksum" not in stored:
        return _parse_without_checksum(content, folder)
    # Of the content and not of the file's bytes, so that a manifest that was only indented is sound.
    if stored.pop("checksum") != zlib.crc32(to_json(stored)):
        raise ValueError("it differs from its checksum")
    name = stored.get("checkpoint")
    checkpoint = known if known.name == name and known.is_unchanged_in(folder) else _read(folder, name)
    return Manifest(checkpoint.slots | stored["slots"], stored["renamed"], stored["cleared_at"], checkpoint)


def _unwrapped(stored: object) -> dict[str, Any]:
    """Format 1 has no wrapper. It is read where the home cannot be migrated, or a backup was restored."""
    if isinstance(stored, dict) and stored.keys() == {"format", "manifest"} and stored["format"] == _FORMAT:
        stored = stored["manifest"]
    if not isinstance(stored, dict):
        raise ValueError("it is not a JSON object")
    return stored


def _parse_without_checksum(content: bytes, folder: Path) -> Manifest:
    """The checkpoint may be the part that was mended, so the next commit does not build on it."""
    stored = _unwrapped(parse_strictly(content))
    if (name := stored.pop("checkpoint", None)) is not None:
        try:
            stored["slots"] = parse_strictly((folder / name).read_bytes()) | stored.get("slots")
        except OSError:
            raise _BadCheckpointError(name) from None
        except (TypeError, ValueError):
            raise ValueError(f"its slots, or those of its checkpoint {name!r}, cannot be read") from None
    return Manifest(**checked_by_content(stored, folder))


def _read(folder: Path, name: str | None) -> _Checkpoint:
    if name is None:
        return _Checkpoint()
    stamp = _stamp(folder / name)
    with suppress(OSError):
        content = (folder / name).read_bytes()
        if name == _name_for(content):
            return _Checkpoint(name, from_json(content), stamp)
    raise _BadCheckpointError(name)


def _name_for(checkpoint: bytes) -> str:
    return f"manifest-{digest(checkpoint)}.json"


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_size, found.st_ctime_ns


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """The caller holds the lake's lock. From here on, snapshots share `manifest`."""
    global _latest
    previous = manifest.checkpoint
    # The pointer can add or replace a slot of the checkpoint, but not remove one as a rename does.
    has_removed = not previous.slots.keys() <= manifest.slots.keys()
    if has_removed or len(manifest.changed_slots()) > MOST_CHANGED_SLOTS:
        manifest = replace(manifest, checkpoint=_write_checkpoint(folder, manifest.slots))
    body = manifest.as_json()
    content = b'{"format":%d,"manifest":%b,"checksum":%d}}' % (_FORMAT, body[:-1], zlib.crc32(body))
    write_atomically(folder / FILE, content)
    _latest = content, manifest
    if manifest.checkpoint is not previous:
        _delete_checkpoints(folder, keep={previous.name, manifest.checkpoint.name})


def _write_checkpoint(folder: Path, slots: dict[str, Slot]) -> _Checkpoint:
    content = to_json(slots)
    name = _name_for(content)
    write_atomically(folder / name, content)
    return _Checkpoint(name, slots, _stamp(folder / name))


def _delete_checkpoints(folder: Path, keep: set[str | None]) -> None:
    """At once, since rebuilding a large lake writes hundreds. A snapshot has its checkpoint in memory."""
    for path in folder.glob(_CHECKPOINTS):
        if path.name not in keep:
            # The commit has succeeded, and must not be reported as failed.
            with suppress(OSError):
                path.unlink()
