"""Small audits run through the steps and their suites without Dagster, and ways to spoil them."""

import uuid

from biaswatch.platform.lake import COMPLETIONS
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.pipeline.staleness import refresh
from biaswatch.platform.quality.suites import Suite
from biaswatch.platform.studies import load_catalog
from tests.platform.stats.auditing import DILEMMA, dilemma, store


def small_audit(lake, woman=(7, 7, 6), **where):
    return store(lake, DILEMMA, dilemma(list(woman), [1, 1, 2], [4, 4, 4]), **where)


def analyse(lake, *, checked=True):
    catalog, pipeline = load_catalog(lake.home), Pipeline.of(lake.home)
    for partition in lake.snapshot().partitions:
        while step := next(
            (
                step
                for step in pipeline.steps_due(lake.snapshot(), partition)
                if (checked or not isinstance(step, Suite))
                and step.is_stale(lake.snapshot(), catalog, partition)
            ),
            None,
        ):
            step.run(lake, catalog, partition)
    for step in pipeline.cross_audit_steps:
        refresh(step, lake, catalog)
    return lake.snapshot()


def add_answer(lake, partition, **cells):
    """Store a copy of the partition's first answer, with other cells, as no command would."""
    row = lake.snapshot().read(COMPLETIONS, [partition]).row(0, named=True) | {"answer_id": uuid.uuid4().hex}
    with lake.transaction() as transaction:
        transaction.append(COMPLETIONS, partition, COMPLETIONS.frame([row | cells]))
    return row["answer_id"]


def alter(lake, partition, table, change):
    """Put other rows in a derived table, as a faulty step would."""
    with lake.transaction() as transaction:
        transaction.replace(table, partition, change(transaction.read(table, partition and [partition])))


def file_of(lake, table, partition):
    return lake.home.lake / lake.snapshot().with_withheld().files(table.name, partition and [partition])[0]
