"""The versions of study, coder and classifier behind an asset, as its metadata."""

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.engine.steps import Step
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.pipeline.provenance import classifier_versions, coder_versions, study_versions
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.readings import CODES
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.studies import Catalog


def versions_behind(
    pipeline: Pipeline, step: Step | None, snapshot: Snapshot, catalog: Catalog, partitions: list[Partition]
) -> dict[str, str]:
    """With no step, those behind the plans."""
    behind = (
        {table for each in (*pipeline.upstream_of(step), step) for table in each.makes} if step else set()
    )
    versions = {
        "study versions": study_versions(snapshot, catalog, partitions),
        "coder version": coder_versions(snapshot, partitions) if CODES in behind else [],
        "classifier versions": classifier_versions(snapshot, partitions) if CLASSIFIERS in behind else [],
    }
    return {name: ", ".join(found) for name, found in versions.items() if found}
