"""The runs that sensors ask Dagster for."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from biaswatch.assets.partitions import partition_key
from biaswatch.assets.run_tags import MODEL_TAG, WORK_TAG
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.runs.jobs import audit_partition

UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]
# The terminal of `biaswatch ui` would otherwise show every event of every run. The UI still has them all.
LOGGERS = {"console": {"config": {"log_level": "INFO"}}}


def job_run(job: str, work: str, tags: Mapping[str, str]) -> dg.RunRequest:
    return dg.RunRequest(job_name=job, run_config={"loggers": LOGGERS}, tags={**tags, WORK_TAG: work})


def partition_run(
    partition: Partition,
    work: str,
    tags: Mapping[str, str],
    collection: Mapping[str, Any] | None = None,
    options: Mapping[str, Any] | None = None,
) -> dg.RunRequest:
    """With no `collection` config, the run asks no model."""
    config: dict[str, Any] = {"ops": {COMPLETIONS.name: {"config": collection or {"buy": False}}}}
    if options:
        config["resources"] = {"clients": {"config": options}}
    return dg.RunRequest(
        job_name=audit_partition.name,
        partition_key=partition_key(partition),
        run_config=config | {"loggers": LOGGERS},
        tags={**tags, MODEL_TAG: partition.model, WORK_TAG: work},
    )
