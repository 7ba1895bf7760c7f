"""Watching the home's `inbox/`."""

import time

import dagster as dg

from biaswatch.assets.run_tags import REASON_TAG
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.lake import Lake
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch.inbox import inbox_lock, ready_files
from biaswatch.runs.import_inbox import import_inbox
from biaswatch.runs.run_requests import job_run
from biaswatch.sensors.ticks import EVERY_OTHER_ROUND, due_now, failing_plainly


@dg.sensor(
    job_name=import_inbox.name,
    description="Imports the files in the home's inbox/, once nothing is writing to them.",
    **EVERY_OTHER_ROUND,
)
@failing_plainly
def watch_inbox(
    context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]
) -> list[dg.RunRequest] | dg.SkipReason:
    with held_if_free(inbox_lock(lake.home)) as idle:
        files = ready_files(lake.home, time.time()) if idle else {}
    if not files:
        return dg.SkipReason("No file is ready.")
    # A study file with a mistake in it should pause the inbox, and not fail a run.
    load_catalog(lake.home)
    work = fingerprint([[path.name, stamp] for path, stamp in files.items()])
    request = job_run(import_inbox.name, work, {REASON_TAG: "files in the inbox"})
    return due_now(context, [request]) or dg.SkipReason("A run has been requested for these files.")
