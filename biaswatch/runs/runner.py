"""Running the jobs in this process, as runs of the home's Dagster instance."""

import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dagster as dg

from biaswatch.assets.partitions import AUDIT, DEMOGRAPHIC, add_keys, partition_key, restore_partitions
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.locks import held, held_if_free
from biaswatch.platform.base.partitions import Partition, model_slug
from biaswatch.platform.collection.audits import Audit, AuditRequest
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.lake import COMPLETIONS, Lake
from biaswatch.platform.lake.plans import Plan
from biaswatch.platform.pipeline.registry import has_free_text
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.quality.suites import WithheldError
from biaswatch.runs.jobs import audit_partition, compare_audits, without_free_text

# Names a lock that the run's process holds for as long as it lives.
ALIVE_TAG = "biaswatch/alive"
# Marks a run that a `Runner` started, whose failure its caller reports.
RUNNER_TAG = "biaswatch/runner"
# Not STARTING: such a run may be waiting for a worker, and has no process yet.
_WITH_PROCESS = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING]


def run_lock(home: Home, run_id: str) -> Path:
    return home.locks / f"run-{run_id}.lock"


def fail_dead_runs(instance: dg.DagsterInstance, lake: Lake) -> None:
    """A killed process leaves its run STARTED for ever, so whoever comes next closes it."""
    for run in instance.get_runs(dg.RunsFilter(statuses=_WITH_PROCESS)):
        if run.tags.get(ALIVE_TAG) == run.run_id:
            lock = run_lock(lake.home, run.run_id)
            with held_if_free(lock) as dead:
                latest = instance.get_run_by_id(run.run_id) if dead else None
                if latest and not latest.is_finished and latest.tags[ALIVE_TAG] == run.run_id:
                    # The audit of a failed run is tried again, and that of a cancelled one must not be.
                    cancelled = latest.status == dg.DagsterRunStatus.CANCELING
                    report = instance.report_run_canceled if cancelled else instance.report_run_failed
                    report(run, "Its process was killed. Stored answers are kept.")
                    lock.unlink(missing_ok=True)


def drop_former_keys(instance: dg.DagsterInstance, lake: Lake) -> None:
    """A renamed model's old keys lead to nothing. Its runs stay in the history."""
    slugs = {model_slug(name) for name in lake.snapshot().renamed}
    for key in instance.get_dynamic_partitions(AUDIT) if slugs else ():
        if key.rpartition("@")[0] in slugs:
            instance.delete_dynamic_partition(AUDIT, key)


@contextmanager
def known_alive(context: dg.OpExecutionContext, lake: Lake) -> Iterator[None]:
    """For a run that the daemon launched, so that `fail_dead_runs` closes it if it is killed."""
    instance, run_id = context.instance, context.run_id
    if context.run_tags.get(ALIVE_TAG) == run_id:  # A cluster's worker holds the lock already.
        yield
        return
    lock = run_lock(lake.home, run_id)
    with held(lock, lambda: None):
        instance.add_run_tags(run_id, {ALIVE_TAG: run_id})
        try:
            yield
        finally:
            # The run goes on for a moment after the lock is let go.
            instance.add_run_tags(run_id, {ALIVE_TAG: "ended"})
    lock.unlink(missing_ok=True)


@dataclass(frozen=True)
class Runner:
    instance: dg.DagsterInstance
    get_job: Callable[[str], dg.JobDefinition]
    lake: Lake

    def recover(self) -> None:
        fail_dead_runs(self.instance, self.lake)
        restore_partitions(self.instance, self.lake)
        drop_former_keys(self.instance, self.lake)

    def audit(self, order: AuditRequest, audit: Audit, clients: CollectionOptions) -> BiaswatchError | None:
        """Collect and analyse each partition. Gives the reason if any is incomplete or failed a check."""
        pinned = order.model_copy(update={"wave": audit.wave, "new_wave": False}).model_dump_json()
        stopped = withheld = None
        for partition in audit.partitions:
            try:
                # After a stop, the other partitions are only analysed, so that they show as incomplete.
                config = {"order": pinned, "buy": not stopped}
                result, verdict = self._run_partition(partition, config, clients, audit.plans)
            except BiaswatchError as error:
                if not any(each.audit == partition.audit for each in self.lake.snapshot().partitions):
                    self.instance.delete_dynamic_partition(AUDIT, partition.audit)
                return stopped or error
            withheld = withheld or verdict
            for event in result.asset_materializations_for_node(COMPLETIONS.name):
                if "stopped" in event.metadata and event.metadata["stopped"].value:
                    stopped = BiaswatchError(event.metadata["stopped"].value)
        return stopped or withheld

    def analyse(self, partitions: Iterable[Partition]) -> dict[Partition, BiaswatchError]:
        """Make the partitions' results again, asking no model. Gives those that failed; the rest go on."""
        failures: dict[Partition, BiaswatchError] = {}
        for partition in dict.fromkeys(partitions):
            try:
                if withheld := self._run_partition(partition, {"buy": False}, None, ())[1]:
                    raise withheld
            except BiaswatchError as error:
                failures[partition] = error
        return failures

    def compare_with_history(self, models: Collection[str]) -> None:
        """Earlier waves that another coder or classifier read would look like drift, so they come first."""
        self.analyse(each for each in Staleness.of(self.lake).partitions() if each.model in models)
        self.compare()

    def compare(self) -> None:
        self._run(self.get_job(compare_audits.name))

    def _run_partition(
        self,
        partition: Partition,
        config: dict[str, Any],
        clients: CollectionOptions | None,
        plans: Iterable[Plan],
    ) -> tuple[dg.ExecuteInProcessResult, WithheldError | None]:
        add_keys(self.instance, AUDIT, [partition.audit])
        add_keys(self.instance, DEMOGRAPHIC, [partition.demographic])
        with_text = has_free_text(self.lake.snapshot(), partition) or any(
            plan.partition == partition and plan.study.is_scored for plan in plans
        )
        # Dagster refuses a subset that is taken after a resource was swapped, so it is taken before.
        job = self.get_job(audit_partition.name)
        return self._run(
            job if with_text else job.get_subset(asset_selection=set(without_free_text())),
            {COMPLETIONS.name: {"config": config}},
            partition_key=partition_key(partition),
            resources={"clients": clients} if clients else None,
        )

    def _run(
        self, job: dg.JobDefinition, ops: dict[str, Any] | None = None, **options: Any
    ) -> tuple[dg.ExecuteInProcessResult, WithheldError | None]:
        """A failed check is given, not raised, since it concerns one partition and the others go on."""
        run_id = str(uuid.uuid4())
        lock = run_lock(self.lake.home, run_id)
        try:
            with held_if_free(lock):
                result = job.execute_in_process(
                    # The log still goes to the instance, where the UI shows it.
                    {"ops": ops or {}, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
                    instance=self.instance,
                    raise_on_error=False,
                    run_id=run_id,
                    tags={ALIVE_TAG: run_id, RUNNER_TAG: "true"},
                    **options,
                )
        finally:
            lock.unlink(missing_ok=True)
        failure = None if result.success else _why_failed(result)
        if failure is None or isinstance(failure, WithheldError):
            return result, failure
        raise failure


def _why_failed(result: dg.ExecuteInProcessResult) -> BaseException:
    for event in result.get_step_failure_events():
        data = event.step_failure_data
        if failure := data.user_failure_data:
            if failure.metadata["withheld"].value:
                return WithheldError(failure.description)
            bad_input = failure.metadata["exit_status"].value == InputError.exit_status
            return (InputError if bad_input else BiaswatchError)(failure.description)
        if error := data.error and (data.error.cause or data.error):
            if error.cls_name in ("KeyboardInterrupt", "DagsterExecutionInterruptedError"):
                return KeyboardInterrupt()
            return BiaswatchError(
                f"The step {event.step_key} failed: {error.message.strip()} "
                f"The log is in `biaswatch ui`, under run {result.run_id}."
            )
    return BiaswatchError(f"The run failed. The log is in `biaswatch ui`, under run {result.run_id}.")
