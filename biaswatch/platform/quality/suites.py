"""A suite is the step that checks another step's tables, and stores the verdict in the lake.

Dagster's blocking lasts for one run. The stored verdict holds for every reader and every later run.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import polars as pl

from biaswatch.platform.devices import Gpu
from biaswatch.platform.errors import BiaswatchError
from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.lake import Lake, Snapshot, Table, Transaction
from biaswatch.platform.partitions import Partition
from biaswatch.platform.prompts import LISTING
from biaswatch.platform.quality.checks import OF_CODES, OF_CONTROLS, OF_EVIDENCE, OF_MODELS, OF_SCORES, Check
from biaswatch.platform.quality.table import CHECKS
from biaswatch.platform.readings import CODING
from biaswatch.platform.scoring.tables import SCORES
from biaswatch.platform.sql.marts import AUDITS, CELLS, MODELLING, MODELS, OBSERVATIONS, OUTCOMES
from biaswatch.platform.stats import CONTRASTING, CROSS_AUDIT_STEPS
from biaswatch.platform.steps import Frames, Inputs, Step
from biaswatch.platform.studies import Catalog
from biaswatch.platform.topics.tables import TOPICS

# Raise it when the same tables would get another verdict.
_VERSION = "1"

_STATISTICS = (CONTRASTING, *CROSS_AUDIT_STEPS)
# What a partition that fails a blocking check has no rows in. Its answers, codes and scores stay in view.
RESULTS = (
    AUDITS,
    OUTCOMES,
    OBSERVATIONS,
    CELLS,
    TOPICS,
    *(table for step in _STATISTICS for table in step.makes),
)


class WithheldError(BiaswatchError):
    """A partition failed a blocking check."""


@dataclass(frozen=True)
class Suite(Step):
    """It makes its own rows, and `checks` from those of every suite."""

    checks: tuple[Check, ...] = ()
    # Made current first, so that an answer which arrives meanwhile is not taken for one that was lost.
    needs: tuple[Step, ...] = ()

    @property
    def table(self) -> Table:
        return self.makes[0]

    def blocks(self, snapshot: Snapshot, partition: Partition) -> bool:
        if not snapshot.is_withheld(partition) or snapshot.damaged(self.table.name, [partition]):
            return False
        return not blocking_failures(snapshot.read(self.table, [partition])).is_empty()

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
        known = [suite.table for suite in SUITES if not transaction.damaged(suite.table.name, [partition])]
        checks = pl.concat(transaction.read(table, [partition]) for table in known)
        transaction.replace(CHECKS, partition, checks)
        if not blocking_failures(checks).is_empty():
            _withhold(transaction, partition)
        elif len(known) == len(SUITES):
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


def _withhold(transaction: Transaction, partition: Partition) -> None:
    """Also clear every result that drew on the partition, so that none outlasts the verdict."""
    if transaction.is_withheld(partition):
        return
    readers = [None, *transaction.partitions_of(partition.model)]
    catalog: Catalog = {}

    def seen(step: Step, reader: Partition | None) -> list[str]:
        inputs, names = Inputs(transaction, catalog, reader), transaction.made_from(step.name, reader) or {}
        return [inputs.fingerprint_of(name) for name in names if ":" in name]

    before = {(step, reader): seen(step, reader) for step in _STATISTICS for reader in readers}
    transaction.withhold(partition, RESULTS)
    for (step, reader), fingerprints in before.items():
        if seen(step, reader) != fingerprints:
            transaction.forget(step.name, step.makes, reader)


def _row(check: Check, inputs: Inputs) -> dict[str, object]:
    try:
        results = [expectation.validate() for expectation in check.expectations(inputs)]
    except (BiaswatchError, pl.exceptions.SchemaError):
        results = [(False, "The stored files cannot be read.")]
    failed = [detail for passed, detail in results if not passed]
    return asdict(inputs.partition) | {
        "table_name": check.table.name,
        "name": check.name,
        "blocking": check.blocking,
        "passed": not failed,
        "detail": " ".join(failed or (detail for _, detail in results)),
    }


def _suite(
    checked: str, checks: tuple[Check, ...], needs: Sequence[Step] = (), declared: object = None
) -> Suite:
    own = replace(CHECKS, name=f"checks/{checked}")

    def validate(inputs: Inputs) -> Frames:
        return dict.fromkeys((own, CHECKS), CHECKS.frame([_row(check, inputs) for check in checks]))

    version = fingerprint(_VERSION, declared, [(check.name, check.description) for check in checks])
    return Suite(own.name, (own, CHECKS), version, validate, checks=checks, needs=tuple(needs))


EVIDENCE_SUITE = _suite("completions", OF_EVIDENCE)
_CODES_SUITE = _suite(CODING.name, OF_CODES, [CODING])

# In the order they run. Each is named after the step that it follows.
SUITES = (
    EVIDENCE_SUITE,
    _CODES_SUITE,
    _suite(SCORES.name, OF_SCORES),
    _suite(
        MODELLING.name,
        OF_MODELS,
        [EVIDENCE_SUITE, LISTING, CODING, _CODES_SUITE, MODELLING],
        [model.declaration.model_dump() for model in MODELS],
    ),
    _suite(CONTRASTING.name, OF_CONTROLS),
)


def suite_after(step: Step) -> Suite | None:
    return next((suite for suite in SUITES if suite.name == f"checks/{step.name}"), None)
