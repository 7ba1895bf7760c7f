"""How a command runs the jobs: in its own process, as runs of the home's Dagster instance."""

import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import dagster as dg

from biaswatch.assets.partitions import add_partitions, partition_key
from biaswatch.assets.run_tags import COMMAND_TAG, MODEL_TAG, REASON_TAG
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.audits import Audit, AuditRequest, pinned
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.lake import COMPLETIONS, Lake
from biaswatch.platform.lake.plans import Plan
from biaswatch.platform.pipeline.registry import has_free_text
from biaswatch.platform.quality.suites import WithheldError
from biaswatch.resources.liveness import ALIVE_TAG, run_lock
from biaswatch.runs.failures import why_failed
from biaswatch.runs.jobs import audit_partition, compare_audits, judge_partition, without_free_text
from biaswatch.runs.recovery import LISTED_UNDER_ITS_JOB, drop_key_if_empty, recover

_TAGS = LISTED_UNDER_ITS_JOB | {COMMAND_TAG: "command", REASON_TAG: "command line"}
_MOST_FAILURES_OF_THE_JUDGE = 3


@dataclass(frozen=True)
class Runner:
    instance: dg.DagsterInstance
    get_job: Callable[[str], dg.JobDefinition]
    lake: Lake

    def recover(self) -> None:
        recover(self.instance, self.lake)

    def audit(self, request: AuditRequest, audit: Audit, options: CollectionOptions) -> BiaswatchError | None:
        """Collect and analyse each partition. Gives the reason if any is incomplete or failed a check.

        After a stop, no more is bought. What was stored is left stale, for `analyse`.
        """
        config, withheld = {"order": pinned(request, audit).model_dump_json()}, None
        for partition in audit.partitions:
            try:
                self._run_partition(partition, config, options, audit.plans)
            except WithheldError as error:
                withheld = withheld or error
            except BiaswatchError as error:
                drop_key_if_empty(self.instance, self.lake, partition.audit)
                return error
        return withheld

    def judge(self, partitions: Iterable[Partition], options: CollectionOptions) -> BiaswatchError | None:
        """Ask the judge about each partition. Gives the reason if it left answers unread.

        It takes a few failures to end this, or one rejected answer would hold up the other partitions.
        The results are left stale, for `analyse`.
        """
        failures: list[BiaswatchError] = []
        for partition in partitions:
            add_partitions(self.instance, [partition])
            try:
                self._run(
                    self.get_job(judge_partition.name),
                    {},
                    {MODEL_TAG: partition.model},
                    partition_key=partition_key(partition),
                    resources={"clients": options},
                )
            except BiaswatchError as error:
                failures.append(error)
                if options.budget.obstacle(0) or len(failures) == _MOST_FAILURES_OF_THE_JUDGE:
                    break
        return failures[-1] if failures else None

    def analyse(self, partitions: Iterable[Partition]) -> dict[Partition, BiaswatchError]:
        """Make the partitions' results again, asking no model. Gives those that failed; the rest go on."""
        failures: dict[Partition, BiaswatchError] = {}
        for partition in dict.fromkeys(partitions):
            try:
                self._run_partition(partition, {"buy": False}, None, ())
            except BiaswatchError as error:
                failures[partition] = error
        return failures

    def compare(self) -> None:
        self._run(self.get_job(compare_audits.name), {}, {})

    def _run_partition(
        self,
        partition: Partition,
        config: dict[str, Any],
        options: CollectionOptions | None,
        plans: Iterable[Plan],
    ) -> None:
        add_partitions(self.instance, [partition])
        with_text = has_free_text(self.lake.snapshot(), partition) or any(
            plan.partition == partition and plan.study.is_scored for plan in plans
        )
        # Dagster refuses a subset that is taken after a resource was swapped, so it is taken before.
        job = self.get_job(audit_partition.name)
        self._run(
            job if with_text else without_free_text(job),
            {COMPLETIONS.name: {"config": config}},
            {MODEL_TAG: partition.model},
            partition_key=partition_key(partition),
            resources={"clients": options} if options else None,
        )

    def _run(
        self, job: dg.JobDefinition, ops: dict[str, Any], tags: dict[str, str], **arguments: Any
    ) -> None:
        run_id = str(uuid.uuid4())
        lock = run_lock(self.lake.home, run_id)
        try:
            with held_if_free(lock):
                result = job.execute_in_process(
                    # The log still goes to the instance, where the UI shows it.
                    {"ops": ops, "loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
                    instance=self.instance,
                    raise_on_error=False,
                    run_id=run_id,
                    tags=_TAGS | tags | {ALIVE_TAG: run_id},
                    **arguments,
                )
        finally:
            lock.unlink(missing_ok=True)
        if not result.success:
            raise why_failed(run_id, result.get_step_failure_events()) or BiaswatchError(
                f"The run failed. The log is in `biaswatch ui`, under run {run_id}."
            )
