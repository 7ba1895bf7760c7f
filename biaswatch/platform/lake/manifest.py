"""The lake's pointer, `manifest.json`: for each partition its files, and what each step made them from.

Years of audits make it megabytes long, and a command takes a hundred snapshots. So a process parses each
version once, and its snapshots share the result, which only a `Transaction`'s own copy may change.

A checksum covers the whole content, so that no wrong byte is acted on, or written into the next version.
"""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from pydantic_core import from_json, to_json

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.partitions import Partition, parse_wave
from biaswatch.platform.lake.evidence import COMPLETIONS
from biaswatch.platform.lake.manifest_checks import read_unchecksummed

FILE = "manifest.json"


class Slot(TypedDict):
    # None for the slot of the tables that belong to no partition.
    partition: dict[str, str] | None
    files: dict[str, list[str]]
    made_from: dict[str, dict[str, str]]
    withheld: NotRequired[list[str]]


@dataclass
class Manifest:
    slots: dict[str, Slot] = field(default_factory=dict)
    # Each former name of a model, and its present one.
    renamed: dict[str, str] = field(default_factory=dict)
    # When unused files were last cleared away, in seconds since 1970.
    cleared_at: float = 0

    @cached_property
    def by_model(self) -> dict[str, list[Partition]]:
        """The partitions, by model and then in order of time."""
        stored = (Partition(**slot["partition"]) for slot in self.slots.values() if slot["partition"])
        found = defaultdict(list)
        for each in sorted(stored, key=lambda each: (each.model, parse_wave(each.wave), each.demographic)):
            found[each.model].append(each)
        return dict(found)

    def note_other_partitions(self) -> None:
        vars(self).pop("by_model", None)

    def as_json(self) -> bytes:
        return to_json({"slots": self.slots, "renamed": self.renamed, "cleared_at": self.cleared_at})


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
    if not content or content != known:
        try:
            manifest = Manifest(**_parse(content, folder))
        except ValueError as error:
            raise BiaswatchError(
                f"{pointer} is damaged: {error}. Nothing was changed. "
                'Restore it from a backup, or mend it and delete any "checksum" entry at its end.'
            ) from None
        _latest = content, manifest
    return manifest


def _parse(content: bytes, folder: Path) -> dict[str, Any]:
    stored = from_json(content)
    if not isinstance(stored, dict) or "checksum" not in stored:
        return read_unchecksummed(content, folder)
    # Of the content and not of the file's bytes, so that a manifest that was only indented is sound.
    if stored.pop("checksum") != zlib.crc32(to_json(stored)):
        raise ValueError("it differs from its checksum")
    return stored


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """From here on, snapshots share `manifest`."""
    global _latest
    body = manifest.as_json()
    # Joined on as bytes, since turning megabytes into JSON a second time would slow every commit.
    content = b'%b,"checksum":%d}' % (body[:-1], zlib.crc32(body))
    write_atomically(folder / FILE, content)
    _latest = content, manifest
