"""The job with which the UI's launchpad does what `biaswatch audit` does."""

from collections.abc import Mapping
from datetime import UTC, datetime
from urllib.parse import urlencode

import dagster as dg
from pydantic import Field

from biaswatch.assets.describe import plain_failures
from biaswatch.assets.run_tags import ATTEMPT_TAG, TRIGGER_TAG
from biaswatch.assets.verdicts import FINDINGS_PAGE
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.yaml_files import validated
from biaswatch.platform.collection.audits import AuditRequest
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.lake import Lake
from biaswatch.platform.studies import DEFAULT_STUDIES
from biaswatch.platform.watch.by_request import launch
from biaswatch.platform.watch.records import Trigger
from biaswatch.runs.next_runs import tags_of

START_AUDITS = "start_audits"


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
    until_decided: bool = Field(
        default=False, description="Ask in rounds, and stop each comparison once it has a verdict."
    )
    wave: str | None = Field(default=None, description="The wave to start or continue, such as 2026-05-15.")
    new_wave: bool = Field(default=False, description="Start a new wave even if a recent one could go on.")
    release: str | None = Field(default=None, description="A label such as v2.1. A new one starts a wave.")
    base_url: str | None = Field(default=None, description="The server's address, as --base-url gives it.")
    rebind: bool = Field(
        default=False, description="As --rebind: let the name stand for another id or address than before."
    )


@dg.op
def audit_model(
    context: dg.OpExecutionContext,
    config: StartConfig,
    lake: dg.ResourceParam[Lake],
    clients: dg.ResourceParam[CollectionOptions],
) -> None:
    """Checks the request and puts it in the table triggers, from which the sensor start_audits runs it."""
    with plain_failures():
        request = validated(AuditRequest, config.model_dump(), "The run's config")
        refuse_without_sensor(context.instance)
        # The same for a run and its re-executions, which therefore carry on one wave.
        trigger_id = fingerprint(context.run.root_run_id or context.run_id)[:12]
        trigger = launch(lake, trigger_id, request, clients, datetime.now(UTC))
    point_to_runs(context, trigger)


@dg.job(
    executor_def=dg.in_process_executor,
    config={"ops": {"audit_model": {"config": StartConfig().model_dump()}}},
)
def start_audit() -> None:
    """Start here: name a model in the launchpad, and it is asked, analysed and put in the report.

    This run only requests the audit. Its log links to the runs that carry it out, and then to the verdicts.
    """
    audit_model()


def refuse_without_sensor(instance: dg.DagsterInstance) -> None:
    if START_AUDITS in switched_off(instance):
        raise BiaswatchError(
            f"The sensor {START_AUDITS}, which starts an audit's runs, is switched off. "
            "Switch it on under Automation, and re-execute this run."
        )


def switched_off(instance: dg.DagsterInstance) -> set[str]:
    """The names of the sensors and schedules that someone stopped in the UI."""
    states = instance.all_instigator_state() if instance.schedule_storage else ()
    return {each.instigator_name for each in states if not each.is_running}


def point_to_runs(context: dg.OpExecutionContext, trigger: Trigger) -> None:
    tags: Mapping[str, str] = {key: value for key, value in tags_of(trigger).items() if key != ATTEMPT_TAG}
    context.instance.add_run_tags(context.run_id, tags)
    context.log.info("The audit of %s is requested. Its runs start in a few seconds.", trigger.model)
    query = urlencode({"q[0]": f"tag:{TRIGGER_TAG}={trigger.trigger_id}"})
    links = {"its runs": f"/runs?{query}", "its verdicts, once they have ended": FINDINGS_PAGE}
    context.add_output_metadata({name: dg.MetadataValue.url(link) for name, link in links.items()})
