"""The steps from answers to results in the order they run, and every table that they and the lake hold."""

from collections.abc import Iterator

import polars as pl

from biaswatch.platform.config import Config, load_config
from biaswatch.platform.lake import (
    COMPLETIONS,
    CORRECTIONS,
    PLANS,
    WITHDRAWALS,
    WITHDRAWN_PLANS,
    Lake,
    Snapshot,
)
from biaswatch.platform.partitions import Partition
from biaswatch.platform.plans import plans_in
from biaswatch.platform.policy.table import POLICY
from biaswatch.platform.prompts import LISTING, PROMPTS, list_prompts
from biaswatch.platform.quality.suites import EVIDENCE_SUITE, suite_after
from biaswatch.platform.quality.table import CHECKS
from biaswatch.platform.readings import CODING
from biaswatch.platform.scoring.steps import MASKING, gathering, scoring
from biaswatch.platform.scoring.tables import CLASSIFIERS, SCORES, TEXTS
from biaswatch.platform.sql.marts import MODELLING, STAGING
from biaswatch.platform.stats import CONTRASTING, CROSS_AUDIT_STEPS, MARGIN_CHANGES
from biaswatch.platform.steps import Step
from biaswatch.platform.studies import Catalog, load_catalog
from biaswatch.platform.topics.steps import EMBEDDING, TOPIC_MODELLING
from biaswatch.platform.watch.tables import ALERTS, SIGHTINGS, TRIGGERS

PARTITION_STEPS = (LISTING, CODING, MODELLING, CONTRASTING)

TABLES = (
    PROMPTS,
    PLANS,
    COMPLETIONS,
    CORRECTIONS,
    WITHDRAWALS,
    WITHDRAWN_PLANS,
    MARGIN_CHANGES,
    *(
        table
        for step in (*PARTITION_STEPS, *CROSS_AUDIT_STEPS)
        for table in step.makes
        if table not in STAGING
    ),
    *(TEXTS, SCORES, CLASSIFIERS, *EMBEDDING.makes, *TOPIC_MODELLING.makes),
    CHECKS,
    POLICY,
    SIGHTINGS,
    TRIGGERS,
    ALERTS,
)


def free_text_steps(config: Config) -> tuple[Step, ...]:
    """They run after coding and before the SQL models, in a partition that `has_free_text`."""
    scorings = (scoring(name, classifier) for name, classifier in config.classifiers.items())
    return MASKING, *scorings, gathering(config.classifiers), EMBEDDING, TOPIC_MODELLING


def has_free_text(snapshot: Snapshot, partition: Partition) -> bool:
    """Also if it once had, since results from withdrawn text must be cleared."""
    if snapshot.made_from(MASKING.name, partition) is not None:
        return True
    # Damaged plans are for the first check to report.
    plans = [] if snapshot.damaged(PLANS.name, [partition]) else plans_in(snapshot, partition)
    return any(plan.study.kind == "free_text" for plan in plans)


def steps_due(snapshot: Snapshot, partition: Partition, for_text: tuple[Step, ...]) -> Iterator[Step]:
    """A partition's steps and suites in the order they run, as far as a suite that it fails."""
    yield EVIDENCE_SUITE
    if EVIDENCE_SUITE.blocks(snapshot, partition):
        return
    for step in (
        LISTING,
        CODING,
        *(for_text if has_free_text(snapshot, partition) else ()),
        MODELLING,
        CONTRASTING,
    ):
        yield step
        if suite := suite_after(step):
            yield suite
            if suite.blocks(snapshot, partition):
                return


def stale_partitions(lake: Lake) -> list[Partition]:
    """The partitions whose results lag behind their answers, their studies or this version's code."""
    snapshot, catalog, for_text = (
        lake.snapshot(),
        load_catalog(lake.home),
        free_text_steps(load_config(lake.home)),
    )
    return [
        partition
        for partition in snapshot.partitions
        if any(
            step.is_stale(snapshot, catalog, partition) for step in steps_due(snapshot, partition, for_text)
        )
    ]


def failed_partitions(lake: Lake) -> list[Partition]:
    """Those in which a classifier or the embedding model could not be used when it was last tried."""
    snapshot, steps = lake.snapshot(), free_text_steps(load_config(lake.home))
    return [
        partition
        for partition in snapshot.partitions
        if has_free_text(snapshot, partition) and any(step.has_failed(snapshot, partition) for step in steps)
    ]


def stale_targets(step: Step, snapshot: Snapshot, catalog: Catalog) -> list[Partition | None]:
    """Where a step across audits has work to do."""
    admitted = (partition for partition in snapshot.partitions if not snapshot.is_withheld(partition))
    targets: list[Partition | None] = [*admitted] if step.by_partition else [None]
    return [target for target in targets if step.is_stale(snapshot, catalog, target)]


def refresh(step: Step, lake: Lake, catalog: Catalog, run: str = "") -> None:
    for target in stale_targets(step, lake.snapshot(), catalog):
        step.run(lake, catalog, target, run=run)


def store_prompts(lake: Lake) -> pl.DataFrame:
    frame = list_prompts(load_catalog(lake.home))
    with lake.transaction() as transaction:
        transaction.replace(PROMPTS, None, frame)
    return frame
