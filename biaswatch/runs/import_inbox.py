"""The job that the sensor watch_inbox requests."""

import time

import dagster as dg
from filelock import FileLock

from biaswatch.assets.describe import plain_failures
from biaswatch.platform.lake import Lake
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch import inbox


@dg.op
def import_ready_files(context: dg.OpExecutionContext, lake: dg.ResourceParam[Lake]) -> None:
    with plain_failures(), FileLock(inbox.inbox_lock(lake.home)):
        catalog = load_catalog(lake.home)
        for path in inbox.ready_files(lake.home, time.time()):
            # A file is moved after its answers are stored, so a killed run leaves it for the next.
            file = inbox.take(lake, catalog, path)
            context.log.info("%s: %s", path.name, file.refusal or f"{file.added:,} answers added.")
            inbox.set_aside(file)


@dg.job(executor_def=dg.in_process_executor)
def import_inbox() -> None:
    """Stores the answers of each file in the home's inbox/, then moves it to imported/ or refused/.

    The sensor refresh_results then requests the runs that analyse them.
    """
    import_ready_files()
