"""A suite is the step that checks another step's tables, and stores the verdict in the lake.

Dagster's blocking lasts for one run. The stored verdict holds for every reader and every later run.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import islice

import polars as pl

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.engine.steps import Frames, Inputs, Step
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.lake import COMPLETIONS, Lake, Snapshot, Table, Transaction
from biaswatch.platform.lake.checks_table import CHECKS
from biaswatch.platform.quality.checks import Check
from biaswatch.platform.quality.expectations import Expectation, validate_all
from biaswatch.platform.studies import Catalog


class WithheldError(BiaswatchError):
    """A partition failed a blocking check."""


@dataclass(frozen=True)
class Withholding:
    """What a partition loses by failing a blocking check. Its answers, codes and scores stay in view."""

    results: tuple[Table, ...]
    # The steps that read any of the results.
    readers: tuple[Step, ...]


@dataclass(frozen=True, kw_only=True)
class Suite(Step):
    """It stores its results in a table of its own, and joins those of every suite into `checks`."""

    checks: tuple[Check, ...]
    # Steps that are brought up to date first. Otherwise a new answer would look like one that a step lost.
    needs: tuple[Step, ...]
    # The table of results of every suite, this one included.
    result_tables: tuple[Table, ...]
    withholding: Withholding

    @property
    def table(self) -> Table:
        return self.makes[0]

    def blocks(self, snapshot: Snapshot, partition: Partition) -> bool:
        if not snapshot.is_withheld(partition) or snapshot.damaged(self.table.name, [partition]):
            return False
        return not blocking_failures(snapshot.read(self.table, [partition])).is_empty()

    def _refuse_undeclared(self, seen: Iterable[str]) -> None:
        """A check may read any table that is made before it runs."""

    def _snapshot(self, lake: Lake, catalog: Catalog, partition: Partition | None, run: str) -> Snapshot:
        while True:
            snapshot = lake.snapshot()
            lagging = next((step for step in self.needs if step.is_stale(snapshot, catalog, partition)), None)
            if lagging is None:
                return snapshot
            lagging.run(lake, catalog, partition, run=run)

    def _inputs(
        self, snapshot: Snapshot, catalog: Catalog, partition: Partition | None, gpu: Gpu | None = None
    ) -> Inputs:
        return Inputs(snapshot.with_withheld(), catalog, partition, gpu)

    def _store(self, transaction: Transaction, partition: Partition | None, frames: Frames) -> Frames:
        assert partition is not None
        transaction.replace(self.table, partition, frames[self.table])
        # A suite whose rows are damaged is stale. Until it has run again, a verdict against the data holds.
        intact = [table for table in self.result_tables if not transaction.damaged(table.name, [partition])]
        checks = pl.concat(transaction.read(table, [partition]) for table in intact)
        transaction.replace(CHECKS, partition, checks)
        if not blocking_failures(checks).is_empty():
            _withhold(transaction, partition, self.withholding)
        elif len(intact) == len(self.result_tables):
            transaction.withhold(partition, ())
        return {**frames, CHECKS: checks}


def blocking_failures(checks: pl.DataFrame) -> pl.DataFrame:
    return checks.filter(pl.col("blocking") & ~pl.col("passed"))


def why_withheld(snapshot: Snapshot, partition: Partition) -> str:
    """The failed checks by name, with what they found."""
    checks = (
        CHECKS.frame() if snapshot.damaged(CHECKS.name, [partition]) else snapshot.read(CHECKS, [partition])
    )
    failed = blocking_failures(checks)["table_name", "name", "detail"].rows()
    return " ".join(
        [
            f"{partition.model}, wave {partition.wave}, {partition.demographic} is kept out of the results.",
            *(f"It failed the check {table}.{name}: {detail}" for table, name, detail in failed),
        ]
    )


def _withhold(transaction: Transaction, partition: Partition, withholding: Withholding) -> None:
    """Also clear every result that drew on the partition, so that no reader sees its numbers."""
    if transaction.is_withheld(partition):
        return
    readers = [None, *transaction.partitions_of(partition.model)]
    catalog: Catalog = {}

    def seen(step: Step, reader: Partition | None) -> list[str]:
        inputs, names = Inputs(transaction, catalog, reader), transaction.made_from(step.name, reader) or {}
        return [inputs.fingerprint_of(name) for name in names if ":" in name]

    before = {(step, reader): seen(step, reader) for step in withholding.readers for reader in readers}
    transaction.withhold(partition, withholding.results)
    for (step, reader), fingerprints in before.items():
        if seen(step, reader) != fingerprints:
            transaction.forget(step.name, step.makes, reader)


def _rows(checks: tuple[Check, ...], inputs: Inputs) -> list[dict[str, object]]:
    expected: dict[Check, list[Expectation]] = {}
    for check in checks:
        with suppress(BiaswatchError, pl.exceptions.SchemaError):
            expected[check] = list(check.expectations(inputs))
    results = iter(validate_all([each for own in expected.values() for each in own]))
    found = {check: list(islice(results, len(own))) for check, own in expected.items()}
    unreadable = [(False, "The stored files cannot be read.")]
    return [_row(check, inputs, found.get(check, unreadable)) for check in checks]


def _row(check: Check, inputs: Inputs, results: list[tuple[bool, str]]) -> dict[str, object]:
    failed = [detail for passed, detail in results if not passed]
    return asdict(inputs.partition) | {
        "table_name": check.table.name,
        "name": check.name,
        "blocking": check.blocking,
        "passed": not failed,
        "detail": " ".join(failed or (detail for _, detail in results)),
    }


def _own_table(checked: Step | None) -> Table:
    return replace(CHECKS, name=f"checks/{checked.name if checked else COMPLETIONS.name}")


def suite_of(
    checked: Step | None,
    checks: tuple[Check, ...],
    needs: Iterable[Step],
    all_checked: Iterable[Step | None],
    withholding: Withholding,
) -> Suite:
    """The suite that follows a step. With no step, the one that checks the stored evidence."""
    own = _own_table(checked)

    def validate(inputs: Inputs) -> Frames:
        return dict.fromkeys((own, CHECKS), CHECKS.frame(_rows(checks, inputs)))

    version = fingerprint([(check.name, check.description, check.version) for check in checks])
    return Suite(
        own.name,
        (own, CHECKS),
        version,
        validate,
        reads=(),
        checks=checks,
        needs=tuple(needs),
        result_tables=tuple(map(_own_table, all_checked)),
        withholding=withholding,
    )
