"""One asset for each classifier, with the check that it scores its known sentences the right way round."""

import dagster as dg

from biaswatch.assets.partitions import AUDIT_BY_DEMOGRAPHIC
from biaswatch.assets.steps import specs_of, within_partition
from biaswatch.platform.engine.steps import Frames
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.scoring.steps import scoring


def classifier_asset(pipeline: Pipeline, name: str) -> dg.AssetsDefinition:
    classifier = pipeline.classifiers[name]
    step = scoring(name, classifier)
    _, status = step.makes
    spec = specs_of(step)[0].merge_attributes(
        metadata={"model": classifier.model, "revision": classifier.revision or "the latest"}
    )
    check = dg.AssetCheckSpec(
        "polarity",
        asset=spec.key,
        description="The classifier reads the answers' language, and scores known sentences the right way.",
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

    return within_partition(pipeline, step, [spec], [(check, polarity)])
