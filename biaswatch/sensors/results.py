"""Keeping the results that span audits, and the report, up to date."""

import dagster as dg

from biaswatch.assets.jobs import compare_audits
from biaswatch.assets.partitions import restore_partitions
from biaswatch.assets.runner import fail_dead_runs
from biaswatch.platform.analysis import stale_targets
from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.lake import Lake
from biaswatch.platform.stats import CONTRASTING, CROSS_AUDIT_STEPS
from biaswatch.platform.studies import load_catalog


@dg.sensor(job=compare_audits, minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
def refresh_results(
    context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]
) -> dg.RunRequest | dg.SkipReason:
    """Runs compare_audits when any partition's contrasts changed, and restores partitions from the lake."""
    fail_dead_runs(context.instance, lake)
    restore_partitions(context.instance, lake)
    snapshot = lake.snapshot()
    state = fingerprint([snapshot.files(table.name) for table in CONTRASTING.makes])
    changed = state != context.cursor and bool(snapshot.partitions)
    context.update_cursor(state)
    catalog = load_catalog(lake.home)
    if changed and any(stale_targets(step, snapshot, catalog) for step in CROSS_AUDIT_STEPS):
        return dg.RunRequest()
    return dg.SkipReason("The results are up to date.")
