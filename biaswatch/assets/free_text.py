"""Masked texts, one asset for each classifier, embeddings and topics."""

from collections.abc import Mapping

import dagster as dg

from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC
from biaswatch.assets.steps import specs_of, within_partition
from biaswatch.platform.scoring.classifiers import Classifier
from biaswatch.platform.scoring.steps import MASKING, gathering, own_tables, scoring
from biaswatch.platform.steps import Frames
from biaswatch.platform.topics.steps import EMBEDDING, TOPIC_MODELLING

GROUPS = ("scoring", "topics")


def free_text_assets(classifiers: Mapping[str, Classifier]) -> list[dg.AssetsDefinition]:
    gather = gathering(classifiers)
    scored = [own_tables(name)[0].name for name in classifiers]
    return [
        within_partition(
            MASKING, specs_of(MASKING, ["readings", "completions", "items", "studies"], "scoring", {"polars"})
        ),
        *(_scores(name, classifier) for name, classifier in classifiers.items()),
        within_partition(gather, specs_of(gather, scored, "scoring", {"polars"})),
        within_partition(EMBEDDING, specs_of(EMBEDDING, ["texts"], "topics", {"pytorch"})),
        within_partition(
            TOPIC_MODELLING,
            specs_of(
                TOPIC_MODELLING,
                ["embeddings", "texts", "items", "completions", "studies"],
                "topics",
                {"bertopic"},
            ),
        ),
    ]


def _scores(name: str, classifier: Classifier) -> dg.AssetsDefinition:
    step = scoring(name, classifier)
    _, status = step.makes
    spec = specs_of(step, ["texts"], "scoring", {"huggingface"})[0].merge_attributes(
        metadata={"model": classifier.model, "revision": classifier.revision or "the latest"}
    )
    check = dg.AssetCheckSpec(
        "polarity",
        asset=spec.key,
        description="The classifier loads, and scores its known sentences the right way round.",
        partitions_def=AUDIT_BY_DEMOGRAPHIC,
    )

    def polarity(frames: Frames) -> dg.AssetCheckResult:
        problems = frames[status]["problem"].drop_nulls()
        return dg.AssetCheckResult(
            asset_key=spec.key,
            check_name=check.name,
            passed=problems.is_empty(),
            description=" ".join(problems),
        )

    return within_partition(step, [spec], [(check, polarity)])
