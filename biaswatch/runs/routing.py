"""Which of a cluster's two queues a run belongs on. A run stays whole, so any use of the device decides."""

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal, Protocol, runtime_checkable

import dagster as dg
from pydantic import ValidationError

from biaswatch.assets.collection import CollectionConfig
from biaswatch.assets.partitions import AUDIT, DEMOGRAPHIC
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.yaml_files import validated
from biaswatch.platform.by_hand.import_file import ImportOptions, read_import_file
from biaswatch.platform.by_hand.item_finder import ItemFinder
from biaswatch.platform.collection.audits import (
    Audit,
    AuditRequest,
    request_for_key,
    resolve_audit,
    unfinished,
)
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import COMPLETIONS, Lake
from biaswatch.platform.pipeline.registry import Pipeline, has_free_text
from biaswatch.platform.spreadsheets.rows import Faults
from biaswatch.platform.studies import Study, load_catalog
from biaswatch.platform.watch.errands import Errands
from biaswatch.platform.watch.inbox import ready_files
from biaswatch.platform.watch.records import Trigger, rows_of
from biaswatch.runs.start_audit import StartConfig, audit_model, start_audit
from biaswatch.runs.unattended import attempt_audit, import_inbox, triggered_audit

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
    if run.job_name == triggered_audit.name:
        return _for_trigger(lake, _config_of(run, attempt_audit.name).get("trigger_id"))
    if run.job_name == start_audit.name:
        given = StartConfig().model_dump() | _config_of(run, audit_model.name)
        return _for_audit(lake, resolve_audit(lake.home, validated(AuditRequest, given, "The run's config")))
    if run.job_name == import_inbox.name:
        return _for_inbox(lake)
    # By its tags, since the UI materializes a selection of assets under a job of its own.
    audit, demographic = (run.tags.get(f"dagster/partition/{name}") for name in (AUDIT, DEMOGRAPHIC))
    if audit is None or demographic is None:
        return False
    config = validated(CollectionConfig, _config_of(run, COMPLETIONS.name), "The run's config")
    selected = run.asset_selection is None or dg.AssetKey(COMPLETIONS.name) in run.asset_selection
    return _for_partition(lake, (audit, demographic), config.order, buying=config.buy and selected)


def _config_of(run: dg.DagsterRun, op: str) -> dict[str, Any]:
    ops: Any = run.run_config.get("ops") or {}
    return (ops.get(op) or {}).get("config") or {}


def _for_trigger(lake: Lake, trigger_id: str | None) -> bool:
    errands = Errands(lake, load_config(lake.home))
    for trigger in rows_of(lake.snapshot(), Trigger):
        if trigger.trigger_id == trigger_id and (errand := errands.of(trigger)):
            return _for_audit(lake, resolve_audit(lake.home, errands.order(trigger, errand, trigger.wave)))
    return False


def _for_audit(lake: Lake, audit: Audit) -> bool:
    return _for_collecting(audit) or _has_text_to_score(lake, [audit.model.name])


def _for_collecting(audit: Audit) -> bool:
    return audit.model.is_local or _any_free_text(plan.study for plan in audit.plans)


def _for_partition(lake: Lake, keys: tuple[str, str], order: str | None, *, buying: bool) -> bool:
    snapshot = lake.snapshot()
    stored = next((each for each in snapshot.partitions if (each.audit, each.demographic) == keys), None)
    if stored and has_free_text(snapshot, stored):
        return True
    if not buying:
        return False
    if order:
        return _for_collecting(resolve_audit(lake.home, AuditRequest.model_validate_json(order)))
    audit = (
        unfinished(lake.home, stored)
        if stored
        else resolve_audit(lake.home, request_for_key(lake.home, *keys))
    )
    return audit is not None and _for_collecting(audit)


def _for_inbox(lake: Lake) -> bool:
    finder, models = ItemFinder(load_catalog(lake.home)), set()
    for path in ready_files(lake.home, time.time()):
        # A file that will be refused says nothing of the others.
        with suppress(BiaswatchError, OSError):
            entries = read_import_file(path, finder, ImportOptions(), Faults()).entries
            if _any_free_text(entry.study for entry in entries):
                return True
            models |= {entry.model for entry in entries}
    return _has_text_to_score(lake, models)


def _any_free_text(studies: Iterable[Study]) -> bool:
    return any(study.is_scored for study in studies)


def _has_text_to_score(lake: Lake, models: Iterable[str]) -> bool:
    """A run ends by bringing its models' earlier waves up to date, as after a classifier is added."""
    snapshot, catalog = lake.snapshot(), load_catalog(lake.home)
    pipeline = Pipeline.of(lake.home)
    return any(
        step.is_stale(snapshot, catalog, partition)
        for model in models
        for partition in snapshot.partitions_of(model)
        for step in pipeline.steps_due(snapshot, partition)
        if step.only_with_text
    )
