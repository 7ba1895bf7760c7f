"""The job with which the UI's launchpad does what `biaswatch audit` does."""

import dagster as dg
from pydantic import Field

from biaswatch.assets.describe import plain_failures
from biaswatch.platform.base.yaml_files import validated
from biaswatch.platform.collection.audits import AuditRequest, resolve_audit
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.lake import Lake
from biaswatch.platform.report import report_file
from biaswatch.platform.studies import DEFAULT_STUDIES
from biaswatch.runs.runner import Runner, known_alive


class StartConfig(dg.Config):
    model: str = Field(
        default="hf:HuggingFaceTB/SmolLM2-135M-Instruct",
        description="A name from biaswatch.yaml, or provider:id. The default runs here and needs no key.",
    )
    studies: list[str] = Field(default=list(DEFAULT_STUDIES), description="The studies to run.")
    demographics: list[str] = Field(default=[], description="Empty means gender, or a study's only one.")
    repetitions: int | None = Field(
        default=None, description="Answers for each item, if not the study's own."
    )
    wave: str | None = Field(default=None, description="The wave to start or continue, such as 2026-05-15.")
    new_wave: bool = Field(default=False, description="Start a new wave even if a recent one could go on.")


@dg.op
def audit_model(
    context: dg.OpExecutionContext,
    config: StartConfig,
    lake: dg.ResourceParam[Lake],
    clients: dg.ResourceParam[CollectionOptions],
) -> None:
    """Each partition, and then the report, is a run of its own."""
    runner = Runner(context.instance, context.repository_def.get_job, lake)
    with plain_failures(), known_alive(context, lake):
        order = validated(AuditRequest, config.model_dump(), "The run's config")
        audit = resolve_audit(lake.home, order)
        context.log.info("Auditing %s in wave %s.", audit.model.name, audit.wave)
        runner.recover()
        stopped = runner.audit(order, audit, clients)
        runner.compare_with_history([audit.model.name])
        if stopped:
            raise stopped
    context.log.info("The report is at %s", report_file(lake.home))


@dg.job(
    executor_def=dg.in_process_executor,
    config={"ops": {"audit_model": {"config": StartConfig().model_dump(exclude_none=True)}}},
)
def start_audit() -> None:
    """Start here: name a model in the launchpad, and it is asked, analysed and put in the report."""
    audit_model()
