"""The code location: assembles the assets, jobs, sensors and resources for one home."""

from pathlib import Path

import dagster as dg

from biaswatch.assets.failed_checks import in_every_audit
from biaswatch.assets.graph import all_assets
from biaswatch.platform.base.home import locate_home, open_home
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.resources import CollectionOptionsResource, GpuResource, LakeResource
from biaswatch.runs.import_inbox import import_inbox
from biaswatch.runs.jobs import audit_partition, compare_audits, judge_partition
from biaswatch.runs.start_audit import start_audit
from biaswatch.runs.triggered_audit import triggered_audit
from biaswatch.sensors.alerts import send_alerts
from biaswatch.sensors.audits import start_audits
from biaswatch.sensors.inbox import watch_inbox
from biaswatch.sensors.judge import ask_judge
from biaswatch.sensors.lists import watch_lists
from biaswatch.sensors.results import refresh_results
from biaswatch.sensors.schedules import track_schedules
from biaswatch.sensors.studies import notice_edited_studies
from biaswatch.sensors.unneeded import skip_uncovered_partitions


def build_definitions(home: Path, *, column_lineage: bool = False) -> dg.Definitions:
    """Tracing columns takes a moment, so a command, which never shows them, goes without."""
    return dg.Definitions(
        # A mistake in biaswatch.yaml must not take the code location down. Runs and sensors report it.
        assets=all_assets(Pipeline.of_readable(open_home(home)), column_lineage=column_lineage),
        asset_checks=[in_every_audit],
        jobs=[start_audit, audit_partition, judge_partition, compare_audits, triggered_audit, import_inbox],
        sensors=[
            watch_lists,
            start_audits,
            watch_inbox,
            ask_judge,
            refresh_results,
            send_alerts,
            notice_edited_studies,
            skip_uncovered_partitions,
        ],
        schedules=track_schedules(open_home(home)),
        resources={
            "lake": LakeResource(home=str(home)),
            "clients": CollectionOptionsResource.configure_at_launch(),
            "gpu": GpuResource(home=str(home)),
        },
        executor=dg.in_process_executor,
    )


@dg.definitions
def defs() -> dg.Definitions:
    return build_definitions(locate_home(), column_lineage=True)
