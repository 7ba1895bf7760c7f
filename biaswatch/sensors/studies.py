"""Marking what an edited study has made stale."""

import dagster as dg

from biaswatch.assets.sources import changes_in_sources
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.lake import Lake
from biaswatch.platform.studies import load_catalog
from biaswatch.sensors.ticks import failing_plainly


@dg.sensor(
    description="Marks the assets that an edited study makes stale. refresh_results makes them again.",
    minimum_interval_seconds=30,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
@failing_plainly
def notice_edited_studies(
    context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]
) -> dg.SensorResult:
    snapshot, catalog = lake.snapshot(), load_catalog(lake.home)
    declared = fingerprint([study.version for study in catalog.values()])
    changes = [
        observation
        for partition in (snapshot.admitted if declared != context.cursor else ())
        for observation in changes_in_sources(context.instance, snapshot, catalog, partition)
    ]
    return dg.SensorResult(asset_events=[*changes], cursor=declared)
