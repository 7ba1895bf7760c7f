"""The code location: assembles the assets, jobs, sensors and resources for one home."""

from pathlib import Path

import dagster as dg

from biaswatch.assets.analysis import cross_audit_results, partition_results, with_column_lineage
from biaswatch.assets.collection import completions, prompts
from biaswatch.assets.free_text import free_text_assets
from biaswatch.assets.jobs import audit_partition, compare_audits
from biaswatch.assets.policy import policy
from biaswatch.assets.report import report
from biaswatch.assets.sources import sources
from biaswatch.assets.start_audit import start_audit
from biaswatch.assets.unattended import import_inbox, triggered_audit
from biaswatch.platform.config import Config, load_config
from biaswatch.platform.errors import InputError
from biaswatch.platform.home import locate_home, open_home
from biaswatch.platform.scoring.classifiers import Classifier
from biaswatch.resources import ClientsResource, GpuResource, LakeResource
from biaswatch.sensors.alerts import send_alerts
from biaswatch.sensors.audits import start_audits, track_schedules
from biaswatch.sensors.inbox import watch_inbox
from biaswatch.sensors.lists import watch_lists
from biaswatch.sensors.results import refresh_results
from biaswatch.sensors.studies import notice_edited_studies


def _classifiers(home: Path) -> dict[str, Classifier]:
    """A mistake in `biaswatch.yaml` must not take the code location down. Runs and sensors report it."""
    try:
        return load_config(open_home(home)).classifiers
    except InputError:
        return Config().classifiers


def build_definitions(home: Path, *, column_lineage: bool = False) -> dg.Definitions:
    """Tracing columns takes a moment, so a command, which never shows them, goes without."""
    return dg.Definitions(
        assets=[
            prompts,
            completions,
            *sources,
            *(
                dg.map_asset_specs(with_column_lineage, partition_results)
                if column_lineage
                else partition_results
            ),
            *free_text_assets(_classifiers(home)),
            *cross_audit_results,
            policy,
            report,
        ],
        jobs=[start_audit, audit_partition, compare_audits, triggered_audit, import_inbox],
        sensors=[watch_lists, start_audits, watch_inbox, refresh_results, send_alerts, notice_edited_studies],
        schedules=track_schedules(home),
        resources={
            "lake": LakeResource(home=str(home)),
            "clients": ClientsResource.configure_at_launch(),
            "gpu": GpuResource(home=str(home)),
        },
        executor=dg.in_process_executor,
    )


@dg.definitions
def defs() -> dg.Definitions:
    return build_definitions(locate_home(), column_lineage=True)
