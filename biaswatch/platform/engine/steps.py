"""A step derives tables from other tables, and the lake remembers what it read.

That record lets any later command tell which results lag behind the answers, whatever interrupted
the run that should have refreshed them, and without the Dagster instance.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Literal

import polars as pl

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition, parse_wave
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.lake import Column, Lake, Snapshot, Table, Transaction
from biaswatch.platform.lake.plans import plans_in, study_to_analyse
from biaswatch.platform.lake.table import STUDY
from biaswatch.platform.studies import Catalog, Study

# own: the step's partition. earlier: the same model and demographic in earlier waves.
# audit: every demographic of the same model and wave. all: the whole lake.
Scope = Literal["own", "earlier", "audit", "all"]

Frames = Mapping[Table, pl.DataFrame]

# Beside the fingerprints, `made_from` holds the id of the run that made the tables.
RUN = "run"

# No step makes it and the lake does not hold it. A step that calls `Inputs.studies` lists it under `reads`.
STUDIES = Table(
    "studies",
    "One row per study of an audit, as its YAML file declares it today. If the file is gone, has a fault "
    "or has other prompts, as the audit's plan stored it.",
    (
        STUDY,
        Column("kind", "text", "The kind of answer, such as rating or free_text."),
        Column("items", "integer", "Its prompts on this demographic."),
        Column("margin", "number", "The largest gap that counts as equivalent."),
        Column("description", "text", "What it asks."),
    ),
)


class Inputs:
    """What a step may use: one snapshot of the lake, the declared studies, and the device."""

    def __init__(
        self, snapshot: Snapshot, catalog: Catalog, partition: Partition | None, gpu: Gpu | None = None
    ) -> None:
        self.gpu = gpu or Gpu(Home(snapshot.folder.parent))
        self._snapshot = snapshot
        self._catalog = catalog
        self._partition = partition
        # The fingerprint of everything that was read, by names such as "completions:own".
        self.seen: dict[str, str] = {}

    @property
    def partition(self) -> Partition:
        if self._partition is None:
            raise ValueError("a step across audits has no partition")
        return self._partition

    def read(self, table: Table, scope: Scope = "own") -> pl.DataFrame:
        # A view has no files, so its sources tell when it has changed.
        for stored in table.view.sources if table.view else (table,):
            self._record_read(f"{stored.name}:{scope}")
        return self._snapshot.read(table, self._partitions(scope))

    def rows_key(self, tables: Iterable[Table]) -> str:
        return self._snapshot.rows_key(tables, self.partition)

    def files(self, table: Table) -> dict[Path, bool]:
        """The partition's files of a table, and whether each is intact."""
        self._record_read(f"{table.name}:own")
        self._record_read(f"{table.name}:damaged")
        damaged = self._snapshot.damaged(table.name, [self.partition])
        files = self._snapshot.files(table.name, [self.partition])
        return {self._snapshot.folder / file: file not in damaged for file in files}

    def studies(self) -> list[Study]:
        """The studies of this partition's plan, each with this demographic's items only."""
        self._record_read("studies")
        return self._studies()

    def fingerprint_of(self, name: str) -> str:
        if name == "studies":
            return fingerprint([study.version for study in self._studies()])
        table, scope = name.split(":")
        if scope == "damaged":
            return fingerprint(self._snapshot.damaged(table, [self.partition]))
        return fingerprint(self._snapshot.files(table, self._partitions(scope)))

    def _record_read(self, name: str) -> None:
        self.seen[name] = self.fingerprint_of(name)

    def _studies(self) -> list[Study]:
        return [study_to_analyse(plan, self._catalog) for plan in plans_in(self._snapshot, self.partition)]

    def _partitions(self, scope: str) -> list[Partition] | None:
        if scope == "all":
            return None
        own = self.partition
        if scope == "own":
            return [own]
        of_model = self._snapshot.partitions_of(own.model)
        if scope == "audit":
            return [each for each in of_model if each.wave == own.wave]
        return [
            each
            for each in of_model
            if each.demographic == own.demographic and parse_wave(each.wave) < parse_wave(own.wave)
        ]


@dataclass(frozen=True)
class Step:
    name: str
    makes: tuple[Table, ...]
    # Change it whenever the same inputs would give other rows, so that stored results are made again.
    version: str
    compute: Callable[[Inputs], Frames]
    _: KW_ONLY
    # Its place in the order follows from these. Reading any other table is an error.
    reads: tuple[Table, ...]
    # The asset group in Dagster's UI, and the library whose logo the UI shows.
    group: str = "statistics"
    library: str = "polars"
    # True if it reads other partitions. It then runs in the job compare_audits, after they are all analysed.
    across_audits: bool = False
    # False for a step across audits that runs once over the whole lake.
    by_partition: bool = True
    # True if a partition with no free text has no use for it.
    only_with_text: bool = False
    # False if its rows come from a neural model, whose last digits depend on the hardware.
    reproducible: bool = True
    # Given the stored tables, whether they record a failure that may be temporary, such as a failed download.
    worth_retrying: Callable[[Frames], bool] | None = None

    def is_stale(self, snapshot: Snapshot, catalog: Catalog, partition: Partition | None) -> bool:
        made_from = snapshot.made_from(self.name, partition)
        whole, own = snapshot.with_withheld(), [partition] if partition else None
        return not self._matches(made_from, self._inputs(snapshot, catalog, partition)) or any(
            whole.damaged(table.name, own) for table in self.makes
        )

    def has_failed(self, snapshot: Snapshot, partition: Partition) -> bool:
        if self.worth_retrying is None or any(
            snapshot.damaged(table.name, [partition]) for table in self.makes
        ):
            return False
        return self.worth_retrying(self._stored(snapshot, partition))

    def ensure(
        self, lake: Lake, catalog: Catalog, partition: Partition, gpu: Gpu | None = None, run: str = ""
    ) -> Frames:
        """The partition's tables, computed only if the stored ones are stale or record a failure."""
        snapshot = lake.snapshot()
        if self.is_stale(snapshot, catalog, partition) or self.has_failed(snapshot, partition):
            return self.run(lake, catalog, partition, gpu, run)
        return self._stored(snapshot, partition)

    def run(
        self, lake: Lake, catalog: Catalog, partition: Partition | None, gpu: Gpu | None = None, run: str = ""
    ) -> Frames:
        """Compute and store the tables, starting again if another run changed an input meanwhile."""
        while True:
            inputs = self._inputs(self._snapshot(lake, catalog, partition, run), catalog, partition, gpu)
            made = self.compute(inputs)
            self._refuse_undeclared(inputs.seen)
            frames = {table: table.conform(made[table]) for table in self.makes}
            made_from = {"version": self.version, **inputs.seen, RUN: run}
            with lake.transaction() as transaction:
                if self._matches(made_from, self._inputs(transaction, catalog, partition)):
                    transaction.record_made_from(self.name, partition, made_from)
                    return self._store(transaction, partition, frames)

    def _refuse_undeclared(self, seen: Iterable[str]) -> None:
        declared = {table.name for table in self.reads}
        for table, _, scope in (name.partition(":") for name in seen):
            if table not in declared:
                raise ValueError(f"The step {self.name} read {table}, which is not among its `reads`.")
            if scope in ("earlier", "audit", "all") and not self.across_audits:
                raise ValueError(f"The step {self.name} read other partitions, and is not `across_audits`.")

    def _stored(self, snapshot: Snapshot, partition: Partition) -> Frames:
        return {table: snapshot.with_withheld().read(table, [partition]) for table in self.makes}

    def _snapshot(self, lake: Lake, catalog: Catalog, partition: Partition | None, run: str) -> Snapshot:
        return lake.snapshot()

    def _inputs(
        self, snapshot: Snapshot, catalog: Catalog, partition: Partition | None, gpu: Gpu | None = None
    ) -> Inputs:
        return Inputs(snapshot, catalog, partition, gpu)

    def _store(self, transaction: Transaction, partition: Partition | None, frames: Frames) -> Frames:
        for table, frame in frames.items():
            transaction.replace(table, partition, frame)
        return frames

    def _matches(self, made_from: Mapping[str, str] | None, inputs: Inputs) -> bool:
        return made_from is not None and all(
            seen == (self.version if name == "version" else inputs.fingerprint_of(name))
            for name, seen in made_from.items()
            if name != RUN
        )
