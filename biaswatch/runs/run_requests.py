"""The runs that sensors ask Dagster for."""

from collections.abc import Mapping
from typing import Any

import dagster as dg

from biaswatch.assets.partitions import partition_key
from biaswatch.assets.run_tags import MODEL_TAG, WORK_TAG
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import COMPLETIONS, JUDGEMENTS
from biaswatch.runs.jobs import audit_partition, judge_partition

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
    ops = {COMPLETIONS.name: {"config": collection or {"buy": False}}}
    return _run_of(audit_partition.name, partition, work, tags, ops, options)


def judge_run(
    partition: Partition,
    work: str,
    tags: Mapping[str, str],
    caps: Mapping[str, Any],
    options: Mapping[str, Any] | None = None,
) -> dg.RunRequest:
    return _run_of(judge_partition.name, partition, work, tags, {JUDGEMENTS.name: {"config": caps}}, options)


def _run_of(
    job: str,
    partition: Partition,
    work: str,
    tags: Mapping[str, str],
    ops: Mapping[str, Any],
    options: Mapping[str, Any] | None,
) -> dg.RunRequest:
    config: dict[str, Any] = {"ops": ops}
    if options:
        config["resources"] = {"clients": {"config": options}}
    return dg.RunRequest(
        job_name=job,
        partition_key=partition_key(partition),
        run_config=config | {"loggers": LOGGERS},
        tags={**tags, MODEL_TAG: partition.model, WORK_TAG: work},
    )
