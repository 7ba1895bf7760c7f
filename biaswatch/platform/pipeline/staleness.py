"""Which stored results no longer follow from the answers, the studies and this version's code.

Commands, sensors, the policy, the report and `trace` all ask here, so they agree.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.engine.steps import Step
from biaswatch.platform.lake import Lake, Snapshot
from biaswatch.platform.pipeline.registry import Pipeline, has_free_text
from biaswatch.platform.studies import Catalog, load_catalog


@dataclass(frozen=True)
class Staleness:
    pipeline: Pipeline
    snapshot: Snapshot
    catalog: Catalog

    @classmethod
    def of(cls, lake: Lake) -> "Staleness":
        return cls(Pipeline.of(lake.home), lake.snapshot(), load_catalog(lake.home))

    def partitions(self, among: Iterable[Partition] | None = None) -> list[Partition]:
        """Those that need a run of their own."""
        return [
            partition
            for partition in (self.snapshot.partitions if among is None else among)
            if self._any_stale(self.pipeline.steps_due(self.snapshot, partition), partition)
        ]

    def across_audits(self) -> bool:
        """Whether any result that spans audits needs making again."""
        steps = self.pipeline.cross_audit_steps if self.snapshot.partitions else ()
        return any(stale_targets(step, self.snapshot, self.catalog) for step in steps)

    def audits(self, among: Iterable[Partition] | None = None) -> set[tuple[str, str]]:
        """The model and wave of each audit whose results cannot be relied on.

        One stale demographic holds back its whole audit, since p-values are corrected across the audit.
        """
        snapshot = self.snapshot
        wanted = {(each.model, each.wave) for each in (snapshot.partitions if among is None else among)}
        partitions = [each for each in snapshot.partitions if (each.model, each.wave) in wanted]
        across = [step for step in self.pipeline.cross_audit_steps if step.by_partition]
        stale = self.partitions(partitions) + [
            each for each in partitions if not snapshot.is_withheld(each) and self._any_stale(across, each)
        ]
        return {(partition.model, partition.wave) for partition in stale}

    def partitions_worth_retrying(self) -> list[Partition]:
        """Those in which a classifier or the embedding model could not be used when it was last tried."""
        return [
            partition
            for partition in self.snapshot.partitions
            if has_free_text(self.snapshot, partition)
            and any(step.has_failed(self.snapshot, partition) for step in self.pipeline.steps)
        ]

    def _any_stale(self, steps: Iterable[Step], partition: Partition) -> bool:
        return any(step.is_stale(self.snapshot, self.catalog, partition) for step in steps)


def stale_targets(step: Step, snapshot: Snapshot, catalog: Catalog) -> list[Partition | None]:
    """Where a step across audits has work to do."""
    targets: list[Partition | None] = [*snapshot.admitted] if step.by_partition else [None]
    return [target for target in targets if step.is_stale(snapshot, catalog, target)]


def refresh(step: Step, lake: Lake, catalog: Catalog, run: str = "") -> None:
    for target in stale_targets(step, lake.snapshot(), catalog):
        step.run(lake, catalog, target, run=run)
