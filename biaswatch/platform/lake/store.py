"""Immutable Parquet files behind one atomically replaced pointer.

A reader takes a snapshot and needs no lock. A writer holds the lock only while it adds its files and
replaces the pointer.
"""

import copy
import io
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path

import polars as pl
from filelock import FileLock

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition, model_slug
from biaswatch.platform.lake.files import (
    GRACE_SECONDS,
    clear_unused,
    digest,
    is_intact,
    mark_as_replaced,
    read_files,
    scan_files,
)
from biaswatch.platform.lake.manifest import FILE, Manifest, Slot, read_manifest, write_manifest
from biaswatch.platform.lake.manifest_checks import ACROSS_AUDITS
from biaswatch.platform.lake.packs import FEWEST_FILES, read_packed
from biaswatch.platform.lake.table import Table, View

# A commit takes a few milliseconds, and the default would have a waiting writer sleep for fifty.
_LOCK_POLL_SECONDS = 0.003


def _key(partition: Partition | None) -> str:
    return partition.key if partition else ACROSS_AUDITS


def _copy_of(slot: Slot) -> Slot:
    """Only as deep as a transaction changes it in place. `deepcopy` would slow every commit."""
    files = {table: list(own) for table, own in slot["files"].items()}
    return {**slot, "files": files, "made_from": dict(slot["made_from"])}


class Snapshot:
    """The lake as it was at one moment."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._hides_withheld = True
        self._manifest = read_manifest(folder)

    @property
    def partitions(self) -> list[Partition]:
        """Every partition that holds anything, by model and then in order of time."""
        return [partition for own in self._manifest.by_model.values() for partition in own]

    def partitions_of(self, model: str) -> list[Partition]:
        return list(self._manifest.by_model.get(model, ()))

    def partitions_of_audit(self, model: str, wave: str | None) -> list[Partition]:
        return [each for each in self.partitions_of(model) if each.wave == wave]

    @property
    def admitted(self) -> list[Partition]:
        """The partitions that are not withheld."""
        return [each for each in self.partitions if not self.is_withheld(each)]

    @property
    def version(self) -> str:
        """Changes whenever anything in the lake does."""
        return digest(self._manifest.as_json())

    @property
    def renamed(self) -> dict[str, str]:
        """Each former name of a model, and its present one. Files keep the name they were written under."""
        return dict(self._manifest.renamed)

    def current_name(self, model: str) -> str:
        return self._manifest.renamed.get(model, model)

    def former_names(self, model: str) -> list[str]:
        return [former for former, current in self.renamed.items() if current == model]

    def files(self, table: str, partitions: Iterable[Partition] | None = None) -> list[str]:
        """A table's files, relative to the lake, except withheld ones. The default is every partition."""
        slots = self._manifest.slots
        keys = [_key(each) for each in ([*self.partitions, None] if partitions is None else partitions)]
        return [
            file
            for key in keys
            if key in slots and not (self._hides_withheld and table in slots[key].get("withheld", ()))
            for file in slots[key]["files"].get(table, ())
        ]

    def is_withheld(self, partition: Partition) -> bool:
        """Whether the partition failed a blocking check, so that readers get none of its results."""
        slot = self._manifest.slots.get(partition.key)
        return bool(slot and slot.get("withheld"))

    def with_withheld(self) -> "Snapshot":
        """The same snapshot with withheld tables visible, for the checks that decide what to withhold."""
        whole = copy.copy(self)
        whole._hides_withheld = False
        return whole

    def damaged(self, table: str, partitions: Iterable[Partition] | None = None) -> list[str]:
        """The table's files that are missing, or whose bytes no longer give the hash in their name."""
        return [file for file in self.files(table, partitions) if not is_intact(self.folder, file)]

    def paths(self, table: Table, partitions: Iterable[Partition] | None = None) -> list[str]:
        """Where the table's files are. A damaged one is an error."""
        files = self.files(table.name, partitions)
        if damaged := next((file for file in files if not is_intact(self.folder, file)), None):
            raise BiaswatchError(
                f"{self.folder / damaged} is missing or damaged. `biaswatch verify` says how to repair it."
            )
        return [f"{self.folder}/{file}" for file in files]

    def read(
        self,
        table: Table,
        partitions: Iterable[Partition] | None = None,
        columns: Iterable[str] | None = None,
    ) -> pl.DataFrame:
        """The table's rows, in the order of the partitions. The default is every partition."""
        if table.view:
            own = self.partitions if partitions is None else partitions
            frame = pl.concat([table.frame(), *(self._view_rows(table.view, each) for each in own)])
            return frame if columns is None else frame.select(columns)
        if table.per_answer or (partitions is None and table.name in self._files_across_audits()):
            frame = read_files(table, self.paths(table, partitions), columns)
        else:
            by_model = groupby(self.partitions if partitions is None else partitions, lambda each: each.model)
            parts = [self._read_of_model(table, list(own)) for _, own in by_model]
            frame = pl.concat(parts, rechunk=True) if parts else table.frame()
            frame = frame if columns is None else frame.select(columns)
        if self._manifest.renamed and "model" in frame.columns:
            return frame.with_columns(pl.col("model").replace(self.renamed))
        return frame

    def scan(self, table: Table, partition: Partition) -> pl.LazyFrame:
        """For a stored table with a row for each answer, of which a reader needs few rows or columns."""
        rows = scan_files(table, self.paths(table, [partition]))
        return rows.with_columns(pl.col("model").replace(self.renamed)) if self.renamed else rows

    def rows_key(self, tables: Iterable[Table], partition: Partition) -> str:
        """Equal only where the partition has the same rows in the tables, as files are named by content."""
        return fingerprint(partition.model, [self.files(table.name, [partition]) for table in tables])

    def _view_rows(self, view: View, partition: Partition) -> pl.DataFrame:
        return view.rows(
            lambda source: self.read(source, [partition]), self.rows_key(view.sources, partition)
        )

    def _files_across_audits(self) -> dict[str, list[str]]:
        slot = self._manifest.slots.get(ACROSS_AUDITS)
        return slot["files"] if slot else {}

    def _read_of_model(self, table: Table, partitions: list[Partition]) -> pl.DataFrame:
        paths, model = self.paths(table, partitions), partitions[0].model
        if len(paths) < FEWEST_FILES or partitions != self.partitions_of(model):
            return read_files(table, paths)
        return read_packed(
            table, paths, Home(self.folder.parent).cache / "packs" / f"{table.name}@{model_slug(model)}"
        )

    def made_from(self, step: str, partition: Partition | None) -> dict[str, str] | None:
        """The fingerprints of what a step last read, or None if it never ran."""
        slot = self._manifest.slots.get(_key(partition))
        return slot["made_from"].get(step) if slot else None


class Transaction(Snapshot):
    """Changes that readers see all at once or not at all. Its own reads see them at once."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._committed = self._manifest
        self._manifest = replace(self._committed, slots=dict(self._committed.slots))

    def append(self, table: Table, partition: Partition, frame: pl.DataFrame) -> None:
        self._slot(partition)["files"].setdefault(table.name, []).extend(self._write(table, partition, frame))

    def replace(self, table: Table, partition: Partition | None, frame: pl.DataFrame) -> None:
        """Nothing is written for a view, and any files that an older release stored for it are let go."""
        if table.evidence:
            raise ValueError(f"{table.name} is append-only")
        files = self._slot(partition)["files"]
        written = self._write(table, partition, frame)
        for file in set(files.get(table.name, ())).difference(written):
            mark_as_replaced(self.folder, file)
        files[table.name] = written

    def record_made_from(self, step: str, partition: Partition | None, inputs: dict[str, str]) -> None:
        self._slot(partition)["made_from"][step] = inputs

    def forget(self, step: str, tables: Iterable[Table], partition: Partition | None) -> None:
        """Empty the step's tables and drop its record, as if it had never run."""
        for table in tables:
            self.replace(table, partition, table.frame())
        self._slot(partition)["made_from"].pop(step, None)

    def withhold(self, partition: Partition, tables: Iterable[Table]) -> None:
        """Hide the partition's rows in these tables from readers, and show them in all others."""
        self._slot(partition)["withheld"] = [table.name for table in tables]

    def rename(self, old: str, new: str) -> None:
        """Hand the model's files, as they are, to partitions of the new name. Those must not exist yet."""
        names = {former: new if now == old else now for former, now in self.renamed.items()} | {old: new}
        self._manifest.renamed = {former: now for former, now in names.items() if former != now}
        for partition in self.partitions_of(old):
            moved = replace(partition, model=new)
            slot = _copy_of(self._manifest.slots.pop(partition.key))
            self._slot(moved).update(slot | {"partition": asdict(moved)})
        # Results across audits have model names inside their text, so they must be made again.
        self._slot(None)["made_from"].clear()

    def _slot(self, partition: Partition | None) -> Slot:
        """The partition's entry in the manifest, copied first so that changing it affects no snapshot."""
        if partition and (current := self.current_name(partition.model)) != partition.model:
            raise InputError(f"The model {partition.model!r} was renamed {current!r}. Use that name.")
        slots, key, named = self._manifest.slots, _key(partition), asdict(partition) if partition else None
        if key not in slots:
            slots[key] = {"partition": named, "files": {}, "made_from": {}}
            self._manifest.partitions_changed()
        elif slots[key] is self._committed.slots.get(key):
            slots[key] = _copy_of(slots[key])
        if slots[key]["partition"] != named:
            raise BiaswatchError(
                f"{partition} would share a folder with {slots[key]['partition']}. Use another name."
            )
        return slots[key]

    def _write(self, table: Table, partition: Partition | None, frame: pl.DataFrame) -> list[str]:
        if frame.is_empty() or table.view:
            return []
        buffer = io.BytesIO()
        table.conform(frame).write_parquet(buffer)
        content = buffer.getvalue()
        file = f"{table.name}/{_key(partition)}-{digest(content)}.parquet"
        if not is_intact(self.folder, file):
            write_atomically(self.folder / file, content)
        return [file]

    def _commit(self) -> None:
        manifest, now = self._manifest, time.time()
        if abs(now - manifest.cleared_at) > GRACE_SECONDS:
            # The committed manifest's files are kept too, since it stays in force if this commit fails.
            slots = (*manifest.slots.values(), *self._committed.slots.values())
            used = {file for slot in slots for files in slot["files"].values() for file in files}
            clear_unused(self.folder, used, now)
            manifest.cleared_at = now
        write_manifest(self.folder, manifest)


class Lake:
    def __init__(self, home: Home) -> None:
        self.home = home

    def snapshot(self) -> Snapshot:
        return Snapshot(self.home.lake)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Commits when the block ends, unless it raises. Other writers wait, so keep the block short."""
        with FileLock(self.home.locks / "lake.lock").acquire(poll_interval=_LOCK_POLL_SECONDS):
            transaction = Transaction(self.home.lake)
            if not (self.home.lake / FILE).exists():
                write_manifest(self.home.lake, Manifest())
            yield transaction
            transaction._commit()
