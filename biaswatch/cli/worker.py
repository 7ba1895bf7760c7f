"""`biaswatch worker`."""

import os
import sys
from enum import StrEnum
from typing import Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.platform.base.errors import InputError


class Queue(StrEnum):
    API = "api"
    GPU = "gpu"


def worker(
    queues: Annotated[list[Queue], typer.Argument(metavar="QUEUE...", help="api, gpu, or both.")],
    runs: Annotated[int, typer.Option(min=1, help="Runs at once, each in a process of its own.")] = 1,
    home: HomeOption = None,
) -> None:
    """Carry out the runs on a cluster's queues."""
    from biaswatch.cli.instance import using_instance
    from biaswatch.platform.base.home import open_home
    from biaswatch.runs.instance_settings import (
        is_cluster,
        ready_settings,
        service_environment,
        settings_file,
    )

    opened = open_home(home)
    if not is_cluster(ready_settings(opened, for_service=True)):
        raise InputError(
            f"{opened.root} is not a cluster's home. Name the shared one with --home, "
            f"or copy biaswatch's deploy/dagster.yaml to {settings_file(opened)}."
        )
    # This makes the database's tables, one process at a time, or says why it cannot.
    with using_instance(opened):
        pass
    environment = service_environment(opened)
    # Dagster's own `dagster-celery worker start` would write the broker's password into the home.
    command = [
        *(sys.executable, "-m", "celery", "--quiet", "--app", "biaswatch.cluster.worker", "worker"),
        *("--queues", ",".join(queues), "--concurrency", str(runs)),
        *("--hostname", f"{'-'.join(queues)}-{os.getpid()}@%h"),
        # Workers have nothing to tell each other.
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
    # The folder that `biaswatch ui` loads the code from.
    os.chdir(opened.dagster)
    # A new process, since this one has loaded libraries that are not safe to fork.
    os.execve(sys.executable, command, environment)
