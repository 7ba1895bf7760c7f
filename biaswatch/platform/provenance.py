"""The versions of study, coder and classifier that made some partitions' results."""

from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.lake import PLANS, Snapshot
from biaswatch.platform.partitions import Partition
from biaswatch.platform.plans import plans_from, study_to_analyse
from biaswatch.platform.readings import CODING
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.studies import Catalog


def study_versions(snapshot: Snapshot, catalog: Catalog, partitions: list[Partition]) -> list[str]:
    """A study's version is a hash of all that it declares for one demographic."""
    studies = (study_to_analyse(plan, catalog) for plan in plans_from(snapshot.read(PLANS, partitions)))
    return sorted({f"{study.name}@{fingerprint(study.model_dump_json())[:8]}" for study in studies})


def coder_versions(snapshot: Snapshot, partitions: list[Partition]) -> list[str]:
    records = (snapshot.made_from(CODING.name, partition) for partition in partitions)
    return sorted({record["version"] for record in records if record})


def classifier_versions(snapshot: Snapshot, partitions: list[Partition]) -> list[str]:
    used = snapshot.read(CLASSIFIERS, partitions).filter("passed")[
        "classifier", "classifier_model", "revision"
    ]
    return sorted({f"{name}: {model}@{revision}" for name, model, revision in used.rows()})
