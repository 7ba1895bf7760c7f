"""Immutable Parquet files behind one atomically replaced pointer, `manifest.json`.

A reader takes a snapshot and needs no lock. A writer holds the lock only while it adds its files and
replaces the pointer. A file is named by the hash of its bytes.
"""

import copy
import hashlib
import io
import json
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl
from filelock import FileLock

from biaswatch.platform.durable import write_atomically
from biaswatch.platform.errors import BiaswatchError, InputError
from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.home import Home
from biaswatch.platform.lake.evidence import COMPLETIONS, PLANS
from biaswatch.platform.lake.table import Table
from biaswatch.platform.partitions import Partition, parse_wave

# A replaced file outlives any query that began before the pointer moved.
_GRACE_SECONDS = 24 * 3600
# Where the manifest lists the tables that belong to no partition.
_ACROSS_AUDITS = "all"


def _key(partition: Partition | None) -> str:
    return partition.key if partition else _ACROSS_AUDITS


def _in_order(stored: Iterable[dict[str, str]]) -> list[Partition]:
    partitions = (Partition(**each) for each in stored)
    return sorted(partitions, key=lambda each: (each.model, parse_wave(each.wave), each.demographic))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


@lru_cache(maxsize=100_000)
def _matches_its_name(path: Path, size: int, changed_ns: int) -> bool:
    """The size and the time are the cache's key, so that a file is read again only once it was touched."""
    return path.stem.endswith(_digest(path.read_bytes()))


class Snapshot:
    """The lake as it was at one moment."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._withholding = True
        pointer = folder / "manifest.json"
        self._manifest: dict[str, Any] = {"slots": {}, "superseded": {}}
        # Looked at first, since a writer makes the pointer before it stores any answer.
        has_answers = (folder / COMPLETIONS.name).exists()
        try:
            self._manifest = json.loads(pointer.read_bytes())
        except FileNotFoundError:
            if has_answers:
                raise BiaswatchError(f"{pointer} is missing. Restore it from a backup.") from None
        except ValueError:
            raise BiaswatchError(f"{pointer} is damaged. Restore it from a backup.") from None

    @property
    def partitions(self) -> list[Partition]:
        """Every partition that holds anything, by model and then in order of time."""
        return _in_order(slot["partition"] for slot in self._manifest["slots"].values() if slot["partition"])

    def partitions_of(self, model: str) -> list[Partition]:
        found = (slot["partition"] for slot in self._manifest["slots"].values())
        return _in_order(each for each in found if each and each["model"] == model)

    @property
    def version(self) -> str:
        """Changes whenever anything in the lake does."""
        return fingerprint(self._manifest)

    @property
    def renamed(self) -> dict[str, str]:
        """Each former name of a model, and its present one. Files keep the name they were written under."""
        return dict(self._manifest.get("renamed", {}))

    def current_name(self, model: str) -> str:
        return self.renamed.get(model, model)

    def former_names(self, model: str) -> list[str]:
        return [former for former, current in self.renamed.items() if current == model]

    def files(self, table: str, partitions: Iterable[Partition] | None = None) -> list[str]:
        """A table's files, relative to the lake, but for those withheld. With no partitions, of all."""
        slots = self._manifest["slots"]
        keys = sorted(slots) if partitions is None else [partition.key for partition in partitions]
        return [
            file
            for key in keys
            if key in slots and not (self._withholding and table in slots[key].get("withheld", ()))
            for file in slots[key]["files"].get(table, ())
        ]

    def is_withheld(self, partition: Partition) -> bool:
        """Whether the partition failed a blocking check, so that readers get none of its results."""
        return bool(self._manifest["slots"].get(partition.key, {}).get("withheld"))

    def with_withheld(self) -> "Snapshot":
        """The same moment with nothing withheld, for the checks that decide what is."""
        whole = copy.copy(self)
        whole._withholding = False
        return whole

    def damaged(self, table: str, partitions: Iterable[Partition] | None = None) -> list[str]:
        """The table's files that are missing, or whose bytes no longer give the hash in their name."""
        return [file for file in self.files(table, partitions) if not self._is_intact(file)]

    def _is_intact(self, file: str) -> bool:
        try:
            found = (self.folder / file).stat()
            return _matches_its_name(self.folder / file, found.st_size, found.st_ctime_ns)
        except FileNotFoundError:
            return False

    def read(self, table: Table, partitions: Iterable[Partition] | None = None) -> pl.DataFrame:
        """Rows stored before a column was declared have null in it."""
        partitions = None if partitions is None else list(partitions)
        files = [self.folder / file for file in self.files(table.name, partitions)]
        if not files:
            return table.frame()
        if damaged := self.damaged(table.name, partitions):
            raise BiaswatchError(
                f"{self.folder / damaged[0]} is missing or damaged. `biaswatch verify` says how to mend it."
            )
        frame = pl.scan_parquet(
            files,
            schema=table.schema,
            glob=False,
            hive_partitioning=False,
            missing_columns="insert",
            extra_columns="ignore",
        ).collect()
        if self.renamed and "model" in frame.columns:
            return frame.with_columns(pl.col("model").replace(self.renamed))
        return frame

    def made_from(self, step: str, partition: Partition | None) -> dict[str, str] | None:
        """The fingerprints of what a step last read, or None if it never ran."""
        record: dict[str, str] | None = (
            self._manifest["slots"].get(_key(partition), {}).get("made_from", {}).get(step)
        )
        return record


class Transaction(Snapshot):
    """Changes that readers see all at once or not at all. Its own reads see them at once."""

    def append(self, table: Table, partition: Partition, frame: pl.DataFrame) -> None:
        self._slot(partition)["files"].setdefault(table.name, []).extend(self._write(table, partition, frame))

    def replace(self, table: Table, partition: Partition | None, frame: pl.DataFrame) -> None:
        if table.evidence:
            raise ValueError(f"{table.name} is append-only")
        files = self._slot(partition)["files"]
        if table != PLANS:  # Earlier plans are part of the record, so their files are never cleared away.
            self._manifest["superseded"] |= dict.fromkeys(files.get(table.name, ()), time.time())
        files[table.name] = self._write(table, partition, frame)

    def record_made_from(self, step: str, partition: Partition | None, inputs: dict[str, str]) -> None:
        self._slot(partition)["made_from"][step] = inputs

    def forget(self, step: str, tables: Iterable[Table], partition: Partition | None) -> None:
        """As if the step had never run."""
        for table in tables:
            self.replace(table, partition, table.frame())
        self._slot(partition)["made_from"].pop(step, None)

    def withhold(self, partition: Partition, tables: Iterable[Table]) -> None:
        """From now on readers get no rows of the partition from exactly these tables."""
        self._slot(partition)["withheld"] = [table.name for table in tables]

    def rename(self, old: str, new: str) -> None:
        """Hand the model's files, as they are, to partitions of the new name. Those must not exist yet."""
        names = {former: new if now == old else now for former, now in self.renamed.items()} | {old: new}
        self._manifest["renamed"] = {former: now for former, now in names.items() if former != now}
        for partition in self.partitions_of(old):
            slot = self._manifest["slots"].pop(partition.key)
            del slot["partition"]
            self._slot(replace(partition, model=new)).update(slot)
        # Results across audits name models in their text.
        self._slot(None)["made_from"].clear()

    def _slot(self, partition: Partition | None) -> dict[str, Any]:
        if partition and (current := self.current_name(partition.model)) != partition.model:
            raise InputError(f"The model {partition.model!r} was renamed {current!r}. Use that name.")
        empty = {"partition": partition and asdict(partition), "files": {}, "made_from": {}}
        slot: dict[str, Any] = self._manifest["slots"].setdefault(_key(partition), empty)
        if slot["partition"] != empty["partition"]:
            raise BiaswatchError(
                f"{partition} would share a folder with {slot['partition']}. Use another name."
            )
        return slot

    def _write(self, table: Table, partition: Partition | None, frame: pl.DataFrame) -> list[str]:
        if frame.is_empty():
            return []
        buffer = io.BytesIO()
        table.conform(frame).write_parquet(buffer)
        content = buffer.getvalue()
        file = f"{table.name}/{_key(partition)}-{_digest(content)}.parquet"
        if not self._is_intact(file):
            write_atomically(self.folder / file, content)
        self._manifest["superseded"].pop(file, None)
        return [file]

    def commit(self) -> None:
        superseded = self._manifest["superseded"]
        for file in [file for file, since in superseded.items() if time.time() - since > _GRACE_SECONDS]:
            (self.folder / file).unlink(missing_ok=True)
            del superseded[file]
        write_atomically(self.folder / "manifest.json", json.dumps(self._manifest).encode())


class Lake:
    def __init__(self, home: Home) -> None:
        self.home = home

    def snapshot(self) -> Snapshot:
        return Snapshot(self.home.lake)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Commits when the block ends, unless it raises. Other writers wait, so keep the block short."""
        with FileLock(self.home.locks / "lake.lock"):
            transaction = Transaction(self.home.lake)
            if not (self.home.lake / "manifest.json").exists():
                transaction.commit()
            yield transaction
            transaction.commit()
