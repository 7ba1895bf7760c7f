"""Which of a cluster's two queues a run belongs on. A run stays whole, so any use of the device decides."""

from contextlib import suppress
from typing import Any, Literal, Protocol, runtime_checkable

import dagster as dg
from pydantic import ValidationError

from biaswatch.assets.buying import CollectionConfig, audit_to_collect
from biaswatch.assets.judge import JUDGE_JOB
from biaswatch.assets.partitions import AUDIT, DEMOGRAPHIC, partition_with
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.yaml_files import validated
from biaswatch.platform.judging.judge import configured_judge
from biaswatch.platform.lake import COMPLETIONS, JUDGEMENTS, Lake
from biaswatch.platform.pipeline.registry import has_free_text

Queue = Literal["api", "gpu"]


@runtime_checkable
class WorkerQueues(Protocol):
    """A cluster's run launcher, as seen by code that must load without the cluster's libraries."""

    def resend_lost_runs(self) -> None: ...


def queue_for(lake: Lake, run: dg.DagsterRun) -> Queue:
    # A run that cannot be worked out here meets the same fault on its worker, and reports it there.
    with suppress(BiaswatchError, OSError, ValidationError):
        if _needs_device(lake, run):
            return "gpu"
    return "api"


def _needs_device(lake: Lake, run: dg.DagsterRun) -> bool:
    # By its tags, since the UI materializes a selection of assets under a job of its own.
    audit, demographic = (run.tags.get(f"dagster/partition/{name}") for name in (AUDIT, DEMOGRAPHIC))
    if audit is None or demographic is None:
        return False
    snapshot, keys = lake.snapshot(), (audit, demographic)
    stored = partition_with(keys, snapshot)
    selection = run.asset_selection or ()
    if run.job_name == JUDGE_JOB or dg.AssetKey(JUDGEMENTS.name) in selection:
        is_local = (judge := configured_judge(lake.home)) is not None and judge.model.is_local
        if is_local or run.job_name == JUDGE_JOB:
            return is_local
    if stored and has_free_text(snapshot, stored):
        return True
    ops: Any = run.run_config.get("ops") or {}
    given = (ops.get(COMPLETIONS.name) or {}).get("config") or {}
    config = validated(CollectionConfig, given, "The run's config")
    selected = run.asset_selection is None or dg.AssetKey(COMPLETIONS.name) in run.asset_selection
    if not (config.buy and selected) or not (wanted := audit_to_collect(lake, config.order, stored, keys)):
        return False
    own = (plan for plan in wanted.plans if plan.partition.demographic == demographic)
    return wanted.model.is_local or any(plan.study.is_scored for plan in own)
