"""Watching the home's `inbox/`."""

import time

import dagster as dg

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.lake import Lake
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch.inbox import inbox_lock, ready_files
from biaswatch.runs.unattended import import_inbox
from biaswatch.sensors.ticks import EVERY_OTHER_ROUND, request_for, skipping_on_faults


@dg.sensor(job_name=import_inbox.name, **EVERY_OTHER_ROUND)
@skipping_on_faults
def watch_inbox(
    context: dg.SensorEvaluationContext, lake: dg.ResourceParam[Lake]
) -> dg.RunRequest | dg.SkipReason:
    """Imports the files in the home's inbox/, once nothing is writing to them."""
    with held_if_free(inbox_lock(lake.home)) as idle:
        files = ready_files(lake.home, time.time()) if idle else {}
    if not files:
        return dg.SkipReason("No file is ready.")
    # A study file with a mistake in it should pause the inbox, and not fail a run.
    load_catalog(lake.home)
    return request_for(context, fingerprint([[path.name, stamp] for path, stamp in files.items()]))
