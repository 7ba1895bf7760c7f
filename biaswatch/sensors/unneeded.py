"""Keeping the UI's count of missing partitions to those that really are."""

from itertools import islice

import dagster as dg

from biaswatch.assets.partitions import AUDIT, DEMOGRAPHIC
from biaswatch.assets.unneeded import unrecorded
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.lake import Lake
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.sensors.ticks import EVERY_OTHER_ROUND, failing_plainly

# The daemon stores events one by one, and the other sensors' ticks should not wait long for the database.
_MOST_EVENTS = 500


@dg.sensor(
    description="Records as empty each asset that has nothing to make in a partition, because the audit does "
    "not cover that demographic or has no free text. It starts no run.",
    **EVERY_OTHER_ROUND,
)
@failing_plainly
def skip_uncovered_partitions(
    context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]
) -> dg.SensorResult | dg.SkipReason:
    instance, pipeline, snapshot = context.instance, Pipeline.of(lake.home), lake.snapshot()
    state = fingerprint(
        [instance.get_dynamic_partitions(name) for name in (AUDIT, DEMOGRAPHIC)],
        [partition.key for partition in snapshot.partitions],
        [step.name for step in pipeline.steps],
    )
    if state == context.cursor:
        return dg.SkipReason("No partition is new.")
    events = list(islice(unrecorded(instance, pipeline, snapshot), _MOST_EVENTS))
    return dg.SensorResult(asset_events=[*events], cursor=state if len(events) < _MOST_EVENTS else None)
