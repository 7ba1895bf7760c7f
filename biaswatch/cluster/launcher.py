"""Dagster's Celery launcher, sending each run to the queue that it needs.

A message only wakes a worker. Whether a run is alive is told by its lock in the home, as on one machine,
and whether it is wanted by its status in Postgres. So a message may be lost or repeated.

Each worker's main process loads this module and forks for every run, which the threads of polars do not
survive. The rest of biaswatch is therefore imported late.
"""

import logging
from datetime import UTC, datetime, timedelta
from pathlib import Path

import dagster as dg
from dagster._core.launcher import LaunchRunContext
from dagster_celery.launcher import CeleryRunLauncher
from dagster_celery.tags import DAGSTER_CELERY_QUEUE_TAG
from kombu.exceptions import ChannelError, OperationalError

from biaswatch.platform.base.home import Home

# A run stays STARTING for some seconds after a worker has taken its message.
_TIME_TO_START = timedelta(seconds=30)


def home_of(instance: dg.DagsterInstance) -> Home:
    return Home(Path(instance.root_directory).parent)


class ClusterLauncher(CeleryRunLauncher):
    def app_args(self) -> dict[str, object]:
        # No one reads a task's result.
        return {**super().app_args(), "backend": "disabled"}

    def launch_run(self, context: LaunchRunContext) -> None:
        from biaswatch.platform.lake import Lake
        from biaswatch.resources.liveness import ALIVE_TAG, run_lock
        from biaswatch.runs.routing import queue_for

        run, home = context.dagster_run, home_of(self._instance)
        # Never the tag that came with the run, which the launchpad copies from the run that it was opened on.
        tags = {DAGSTER_CELERY_QUEUE_TAG: queue_for(Lake(home), run), ALIVE_TAG: run.run_id}
        self._instance.add_run_tags(run.run_id, tags)
        run_lock(home, run.run_id).touch()
        try:
            super().launch_run(LaunchRunContext(run.with_tags({**run.tags, **tags}), context.workspace))
        except OperationalError as error:
            said = f"Redis cannot be used: {error} The run will be sent when it can."
            self._instance.report_engine_event(said, run)

    def resend_lost_runs(self) -> None:
        """A run that still waits although its queue is empty was lost, with Redis or with a worker."""
        overdue = datetime.now(UTC) - _TIME_TO_START
        runs = self._instance.get_runs(
            dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTING], updated_before=overdue), ascending=True
        )
        try:
            lost = [run for run in runs if not self._messages_in(run.tags.get(DAGSTER_CELERY_QUEUE_TAG))]
        except OperationalError as error:
            logging.getLogger("dagster").warning("Runs are waiting, and Redis cannot be used: %s", error)
            return
        for run in lost:
            self.launch_run(LaunchRunContext(run, None))

    def terminate(self, run_id: str) -> bool:
        """Through the run's status. Celery's own way would end it as failed, and its audit be tried again."""
        run = self._instance.get_run_by_id(run_id)
        if run is None or run.is_finished or DAGSTER_CELERY_QUEUE_TAG not in run.tags:
            return False
        self._instance.report_run_canceling(run)
        return True

    def dispose(self) -> None:
        self.celery.close()

    def _messages_in(self, queue: str | None) -> int:
        if queue is None:
            return 0
        with self.celery.connection_for_read() as connection:
            connection.ensure_connection(max_retries=0)
            try:
                return int(connection.default_channel.queue_declare(queue, passive=True).message_count)
            except ChannelError:  # Redis keeps no empty list.
                return 0
