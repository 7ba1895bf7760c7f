"""Keeping every result, the policy's outcome and the report up to date."""

import time
from collections import deque
from collections.abc import Sequence

import dagster as dg

from biaswatch.assets.partitions import AUDIT, add_partitions
from biaswatch.assets.run_tags import REASON_TAG
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.partitions import Partition, parse_wave, today
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.lake import EVIDENCE, Lake, Snapshot
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.outdated import declarations_fingerprint
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.policy.evaluation import evaluate_policy, unreadable_policy_table
from biaswatch.platform.stats import CONTRASTING
from biaswatch.platform.watch.records import Trigger, rows_of
from biaswatch.runs.jobs import audit_partition, compare_audits
from biaswatch.runs.recovery import recover
from biaswatch.runs.run_requests import UNFINISHED, job_run, partition_run
from biaswatch.runs.start_audit import START_AUDITS, switched_off
from biaswatch.sensors.ticks import EVERY_OTHER_ROUND, due_now, failing_plainly

# A run that is younger than this is about to change what is stale. An older one may go on for hours.
_LONGEST_WAIT_SECONDS = 120
# After an upgrade every partition may be stale, and new audits should not queue behind them all.
_MOST_RUNS = 10
_STALE = {REASON_TAG: "stale results"}
# Not in the cursor, which would outlast an upgrade that makes the results stale.
_found_current: deque[str] = deque(maxlen=1)


@dg.sensor(
    jobs=[audit_partition, compare_audits],
    description="Requests a run for each partition whose results are stale, as after an import or an edit "
    "of a study, and then compare_audits. It asks no model.",
    **EVERY_OTHER_ROUND,
)
@failing_plainly
def refresh_results(
    context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]
) -> list[dg.RunRequest] | dg.SkipReason:
    recover(context.instance, lake)
    staleness, config = Staleness.of(lake), load_config(lake.home)
    snapshot = staleness.snapshot
    runs = context.instance.get_run_records(dg.RunsFilter(statuses=UNFINISHED))
    triggers = [each for each in rows_of(snapshot, Trigger) if each.is_active]
    if triggers and START_AUDITS in switched_off(context.instance):
        triggers = []  # Nobody is at work on them.
    began = [*(each.create_timestamp for each in runs), *(each.changed_at for each in triggers)]
    if any(time.time() - each.timestamp() < _LONGEST_WAIT_SECONDS for each in began):
        return dg.SkipReason("A run is under way.")
    declared = declarations_fingerprint(config, staleness.catalog, lake.home, snapshot)
    # Looking through years of audits takes seconds, so it waits for something to change.
    state = fingerprint(str(lake.home.root), snapshot.version, declared, str(today()))
    if state in _found_current:
        return dg.SkipReason("The results are up to date.")
    stale = staleness.partitions()
    rebuilds = [_rebuild(snapshot, each, declared) for each in _not_in_progress(stale, runs, triggers)]
    room = _MOST_RUNS - sum(_STALE.items() <= each.dagster_run.tags.items() for each in runs)
    if due := due_now(context, rebuilds, room):
        add_partitions(context.instance, stale)
        return due
    if not _is_compared(lake, staleness, config):
        inputs = [snapshot.files(table.name) for table in (*CONTRASTING.makes, POLICY)]
        work = fingerprint(inputs, snapshot.renamed, declared, str(today()))
        if due := due_now(context, [job_run(compare_audits.name, work, _STALE)]):
            return due
    elif not stale:
        _found_current.append(state)
        context.update_cursor(None)
        return dg.SkipReason("The results are up to date.")
    return dg.SkipReason("Some results are stale, and runs have been requested for them.")


def _not_in_progress(
    stale: list[Partition], runs: Sequence[dg.RunRecord], triggers: list[Trigger]
) -> list[Partition]:
    """Newest first. Whoever is at work on an audit brings it up to date, and so it is left out."""
    audits = {each.dagster_run.tags.get(f"dagster/partition/{AUDIT}") for each in runs}
    models = {each.model for each in triggers}
    left = (each for each in stale if each.audit not in audits and each.model not in models)
    return sorted(left, key=lambda each: parse_wave(each.wave), reverse=True)


def _rebuild(snapshot: Snapshot, partition: Partition, declared: str) -> dg.RunRequest:
    evidence = [snapshot.files(table.name, [partition]) for table in EVIDENCE]
    return partition_run(partition, fingerprint(partition.key, evidence, declared), _STALE)


def _is_compared(lake: Lake, staleness: Staleness, config: Config) -> bool:
    """Whether compare_audits would change nothing."""
    if staleness.across_audits():
        return False
    stored = staleness.snapshot.read(POLICY)
    if config.policy is None:
        return stored.is_empty()
    try:
        return stored.equals(evaluate_policy(lake, config, today()))
    except InputError as error:
        return stored.equals(unreadable_policy_table(error, today()))
