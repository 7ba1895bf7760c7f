"""A step derives tables from other tables, and the lake remembers what it read.

That record lets any later command tell which results lag behind the answers, whatever interrupted
the run that should have refreshed them, and without the Dagster instance.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import polars as pl

from biaswatch.platform.devices import Gpu
from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.home import Home
from biaswatch.platform.lake import PLANS, Lake, Snapshot, Table
from biaswatch.platform.partitions import Partition, parse_wave
from biaswatch.platform.plans import plans_from, study_to_analyse
from biaswatch.platform.studies import Catalog, Study

# own: the step's partition. earlier: the same model and demographic in earlier waves.
# audit: every demographic of the same model and wave. all: the whole lake.
Scope = Literal["own", "earlier", "audit", "all"]

Frames = Mapping[Table, pl.DataFrame]


class Inputs:
    """What a step may use: one snapshot of the lake, the declared studies, and the device."""

    def __init__(
        self, snapshot: Snapshot, catalog: Catalog, partition: Partition | None, gpu: Gpu | None = None
    ) -> None:
        self.gpu = gpu or Gpu(Home(snapshot.folder.parent))
        self._snapshot = snapshot
        self._catalog = catalog
        self._partition = partition
        self.seen: dict[str, str] = {}

    @property
    def partition(self) -> Partition:
        if self._partition is None:
            raise ValueError("a step across audits has no partition")
        return self._partition

    def read(self, table: Table, scope: Scope = "own") -> pl.DataFrame:
        self._see(f"{table.name}:{scope}")
        return self._snapshot.read(table, self._partitions(scope))

    def studies(self) -> list[Study]:
        """The studies of this partition's plan, each with this demographic's items only."""
        self._see("studies")
        return self._studies()

    def fingerprint_of(self, name: str) -> str:
        if name == "studies":
            return fingerprint([study.model_dump_json() for study in self._studies()])
        table, scope = name.split(":")
        return fingerprint(self._snapshot.files(table, self._partitions(scope)))

    def _see(self, name: str) -> None:
        self.seen[name] = self.fingerprint_of(name)

    def _studies(self) -> list[Study]:
        plans = plans_from(self._snapshot.read(PLANS, [self.partition]))
        return [study_to_analyse(plan, self._catalog) for plan in plans]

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
    # False for a step that runs once over the whole lake.
    by_partition: bool = True
    # Whether stored tables record a failure, such as a download that did not work, that may have passed.
    worth_retrying: Callable[[Frames], bool] = lambda _: False

    def is_stale(self, snapshot: Snapshot, catalog: Catalog, partition: Partition | None) -> bool:
        made_from = snapshot.made_from(self.name, partition)
        files = (
            file
            for table in self.makes
            for file in snapshot.files(table.name, [partition] if partition else None)
        )
        return not (
            self._matches(made_from, Inputs(snapshot, catalog, partition))
            and all((snapshot.folder / file).exists() for file in files)
        )

    def ensure(self, lake: Lake, catalog: Catalog, partition: Partition, gpu: Gpu | None = None) -> Frames:
        """The partition's tables, computed only if the stored ones will not do."""
        snapshot = lake.snapshot()
        if not self.is_stale(snapshot, catalog, partition):
            stored = {table: snapshot.read(table, [partition]) for table in self.makes}
            if not self.worth_retrying(stored):
                return stored
        return self.run(lake, catalog, partition, gpu)

    def run(
        self, lake: Lake, catalog: Catalog, partition: Partition | None, gpu: Gpu | None = None
    ) -> Frames:
        """Compute and store the tables, starting again if another run changed an input meanwhile."""
        while True:
            inputs = Inputs(lake.snapshot(), catalog, partition, gpu)
            made = self.compute(inputs)
            frames = {table: table.conform(made[table]) for table in self.makes}
            made_from = {"version": self.version, **inputs.seen}
            with lake.transaction() as transaction:
                if self._matches(made_from, Inputs(transaction, catalog, partition)):
                    for table, frame in frames.items():
                        transaction.replace(table, partition, frame)
                    transaction.record_made_from(self.name, partition, made_from)
                    return frames

    def _matches(self, made_from: Mapping[str, str] | None, inputs: Inputs) -> bool:
        return made_from is not None and all(
            seen == (self.version if name == "version" else inputs.fingerprint_of(name))
            for name, seen in made_from.items()
        )
