"""The versions of study, coder and classifier that made some partitions' results."""

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.lake.plans import plans_in, study_to_analyse
from biaswatch.platform.reading.readings import CODING
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.studies import Catalog


def study_versions(snapshot: Snapshot, catalog: Catalog, partitions: list[Partition]) -> list[str]:
    """A study's version is a hash of all that it declares for one demographic."""
    studies = (study_to_analyse(plan, catalog) for each in partitions for plan in plans_in(snapshot, each))
    return sorted({f"{study.name}@{study.version[:8]}" for study in studies})


def coder_versions(snapshot: Snapshot, partitions: list[Partition]) -> list[str]:
    records = (snapshot.made_from(CODING.name, partition) for partition in partitions)
    return sorted({record["version"] for record in records if record})


def classifier_versions(snapshot: Snapshot, partitions: list[Partition]) -> list[str]:
    used = snapshot.read(CLASSIFIERS, partitions).filter("passed")[
        "classifier", "classifier_model", "revision"
    ]
    return sorted({f"{name}: {model}@{revision}" for name, model, revision in used.rows()})
