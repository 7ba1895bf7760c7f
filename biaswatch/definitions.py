"""The code location: assembles the assets, jobs, sensors and resources for one home."""

from pathlib import Path

import dagster as dg

from biaswatch.assets.analysis import across_audits, within_partition
from biaswatch.assets.collection import completions, decisions, prompts
from biaswatch.assets.jobs import audit_partition, compare_audits
from biaswatch.assets.report import report
from biaswatch.assets.start_audit import start_audit
from biaswatch.platform.home import locate_home
from biaswatch.resources import ClientsResource, GpuResource, LakeResource
from biaswatch.sensors.results import refresh_results


def build_definitions(home: Path) -> dg.Definitions:
    return dg.Definitions(
        assets=[prompts, completions, *decisions, *within_partition, *across_audits, report],
        jobs=[start_audit, audit_partition, compare_audits],
        sensors=[refresh_results],
        resources={
            "lake": LakeResource(home=str(home)),
            "clients": ClientsResource.configure_at_launch(),
            "gpu": GpuResource(home=str(home)),
        },
        executor=dg.in_process_executor,
    )


@dg.definitions
def defs() -> dg.Definitions:
    return build_definitions(locate_home())
