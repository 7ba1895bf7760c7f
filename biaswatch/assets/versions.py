"""The versions of study, coder and classifier behind an asset, as its metadata."""

from biaswatch.platform.lake import PLANS, Snapshot
from biaswatch.platform.partitions import Partition
from biaswatch.platform.prompts import LISTING
from biaswatch.platform.provenance import classifier_versions, coder_versions, study_versions
from biaswatch.platform.readings import CODING
from biaswatch.platform.scoring.steps import MASKING
from biaswatch.platform.studies import Catalog
from biaswatch.platform.topics.steps import EMBEDDING, TOPIC_MODELLING

_UNCODED = (PLANS.name, LISTING.name)
_UNSCORED = (*_UNCODED, CODING.name, MASKING.name, EMBEDDING.name, TOPIC_MODELLING.name)


def versions_behind(
    snapshot: Snapshot, catalog: Catalog, partitions: list[Partition], step: str
) -> dict[str, str]:
    # A classifier's own step runs before `classifiers` is gathered, and its asset names its model itself.
    unscored = step in _UNSCORED or step.startswith("scores/")
    versions = {
        "study versions": study_versions(snapshot, catalog, partitions),
        "coder version": [] if step in _UNCODED else coder_versions(snapshot, partitions),
        "classifier versions": [] if unscored else classifier_versions(snapshot, partitions),
    }
    return {name: ", ".join(found) for name, found in versions.items() if found}
