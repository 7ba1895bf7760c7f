"""The Celery application that `biaswatch worker` starts, on the broker that the instance names."""

import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import dagster as dg
from celery import Celery, Task
from dagster._grpc.types import ExecuteRunArgs
from dagster._serdes import unpack_value
from dagster._utils.interrupts import capture_interrupts
from dagster_celery.tasks import create_execute_job_task

from biaswatch.cluster.launcher import ClusterLauncher, home_of
from biaswatch.platform.base.locks import held_if_free

_SETTINGS = {
    # A run must see biaswatch.yaml as it is now, and give back its memory, on the device too, when it ends.
    "worker_max_tasks_per_child": 1,
    # A message is taken only when a process is free for it, and acknowledged at once. So no run waits
    # behind another while a worker is idle, and Redis does not deliver a long audit again after an hour.
    "worker_disable_prefetch": True,
    "task_acks_late": False,
    "broker_connection_retry_on_startup": True,
    "broker_connection_max_retries": None,
    # Dagster captures a run's output itself.
    "worker_redirect_stdouts": False,
}
_LOOK_SECONDS = 2
_UNWANTED = (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED, dg.DagsterRunStatus.FAILURE)


class _RunOnce(Task):
    """Dagster's task, under the run's lock, and only while the run is still waiting."""

    def __call__(self, execute_job_args_packed: Any) -> None:
        from biaswatch.resources.liveness import run_lock

        run_id = unpack_value(execute_job_args_packed, ExecuteRunArgs).run_id
        with capture_interrupts(), dg.DagsterInstance.get() as instance:
            home = home_of(instance)
            lock = run_lock(home, run_id)
            # The launcher made the file. Answers stored in another home would be lost to the cluster.
            is_same_home = lock.exists()
            with held_if_free(lock) as free:
                run = instance.get_run_by_id(run_id)
                if free and run and run.status == dg.DagsterRunStatus.STARTING:
                    instance.report_engine_event(f"Taken by {self.request.hostname}.", run)
                    if is_same_home:
                        with _stopping_when_told(instance, run_id):
                            self.run(execute_job_args_packed)
                    else:
                        said = f"That worker's home, {home.root}, is not the shared one."
                        instance.report_run_failed(run, said)
            if free:
                lock.unlink(missing_ok=True)


@contextmanager
def _stopping_when_told(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """When the run is cancelled, or was given up for dead while its machine was cut off."""
    ended = threading.Event()

    def look() -> None:
        while not ended.wait(_LOOK_SECONDS):
            # Dagster's own thread for this ends when the database is once out of reach.
            with suppress(Exception):
                run = instance.get_run_by_id(run_id)
                if run is None or run.status in _UNWANTED:
                    os.kill(os.getpid(), signal.SIGINT)
                    return

    thread = threading.Thread(target=look)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _application() -> Celery:
    with dg.DagsterInstance.get() as instance:
        launcher = instance.run_launcher
        assert isinstance(launcher, ClusterLauncher)
        application = Celery("biaswatch", **launcher.app_args())
    application.conf.update(_SETTINGS)
    create_execute_job_task(application, base=_RunOnce)
    # `--loglevel info` would add a line for every request to a vendor.
    logging.getLogger("celery").setLevel(logging.INFO)
    return application


app = _application()
