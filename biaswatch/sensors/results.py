"""Keeping the results that span audits, the policy's outcome and the report up to date."""

import time
from collections import deque

import dagster as dg

from biaswatch.assets.partitions import restore_partitions
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import today
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.lake import Lake, Snapshot
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.outdated import declarations_mark
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.policy.evaluation import evaluate_policy, unreadable
from biaswatch.platform.stats import CONTRASTING
from biaswatch.platform.studies import Catalog, load_catalog
from biaswatch.runs.jobs import compare_audits
from biaswatch.runs.runner import drop_former_keys, fail_dead_runs
from biaswatch.sensors.ticks import UNFINISHED, request_for, skipping_on_faults

# Each of these jobs ends by comparing audits, or is about to bring more to compare.
_WORTH_WAITING_FOR = ("audit_partition", "compare_audits", "import_inbox", "start_audit", "triggered_audit")
_LONGEST_WAIT_SECONDS = 120
# Not in the cursor, which would outlast an upgrade that makes the results stale.
_found_current: deque[str] = deque(maxlen=1)


@dg.sensor(job=compare_audits, minimum_interval_seconds=15, default_status=dg.DefaultSensorStatus.RUNNING)
@skipping_on_faults
def refresh_results(
    context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]
) -> dg.RunRequest | dg.SkipReason:
    """Runs compare_audits when contrasts or the policy's outcome change, and restores lost partitions."""
    fail_dead_runs(context.instance, lake)
    restore_partitions(context.instance, lake)
    drop_former_keys(context.instance, lake)
    if _another_run_will(context.instance):
        return dg.SkipReason("A run is under way.")
    snapshot, catalog, config = lake.snapshot(), load_catalog(lake.home), load_config(lake.home)
    declared, day = declarations_mark(config, catalog, lake.home, snapshot), str(today())
    # Judging years of audits takes seconds, so it waits for something to change.
    state = fingerprint(str(lake.home.root), snapshot.version, declared, day)
    if state in _found_current or _is_current(lake, snapshot, catalog, config):
        _found_current.append(state)
        return dg.SkipReason("The results are up to date.")
    inputs = [snapshot.files(table.name) for table in (*CONTRASTING.makes, POLICY)]
    return request_for(context, fingerprint(inputs, snapshot.renamed, declared, day))


def _another_run_will(instance: dg.DagsterInstance) -> bool:
    return any(
        record.dagster_run.job_name in _WORTH_WAITING_FOR
        and time.time() - record.create_timestamp.timestamp() < _LONGEST_WAIT_SECONDS
        for record in instance.get_run_records(dg.RunsFilter(statuses=UNFINISHED))
    )


def _is_current(lake: Lake, snapshot: Snapshot, catalog: Catalog, config: Config) -> bool:
    if Staleness(Pipeline(config.classifiers), snapshot, catalog).across_audits():
        return False
    stored = snapshot.read(POLICY)
    if config.policy is None:
        return stored.is_empty()
    try:
        return stored.equals(evaluate_policy(lake, config, today()))
    except InputError as error:
        return stored.equals(unreadable(error, today()))
