"""The steps from answers to results in the order they run, and every table that they and the lake hold."""

from biaswatch.platform.lake import COMPLETIONS, CORRECTIONS, PLANS, WITHDRAWALS, Lake, Snapshot
from biaswatch.platform.partitions import Partition
from biaswatch.platform.prompts import LISTING, PROMPTS
from biaswatch.platform.readings import CODING
from biaswatch.platform.sql.marts import MODELLING
from biaswatch.platform.stats import CONTRASTING, CROSS_AUDIT_STEPS
from biaswatch.platform.steps import Step
from biaswatch.platform.studies import Catalog

PARTITION_STEPS = (LISTING, CODING, MODELLING, CONTRASTING)

TABLES = (
    PROMPTS,
    PLANS,
    COMPLETIONS,
    CORRECTIONS,
    WITHDRAWALS,
    *(table for step in (*PARTITION_STEPS, *CROSS_AUDIT_STEPS) for table in step.makes),
)


def stale_partitions(snapshot: Snapshot, catalog: Catalog) -> list[Partition]:
    """The partitions whose results lag behind their answers, their studies or this version's code."""
    return [
        partition
        for partition in snapshot.partitions
        if any(step.is_stale(snapshot, catalog, partition) for step in PARTITION_STEPS)
    ]


def stale_targets(step: Step, snapshot: Snapshot, catalog: Catalog) -> list[Partition | None]:
    """Where a step across audits has work to do."""
    targets: list[Partition | None] = [*snapshot.partitions] if step.by_partition else [None]
    return [target for target in targets if step.is_stale(snapshot, catalog, target)]


def refresh(step: Step, lake: Lake, catalog: Catalog) -> None:
    for target in stale_targets(step, lake.snapshot(), catalog):
        step.run(lake, catalog, target)
