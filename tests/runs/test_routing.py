"""Which queue a cluster would give each run. It takes none of the cluster's libraries."""

import dagster as dg
import pytest

from biaswatch.platform.base.partitions import today
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch import inbox
from biaswatch.runs.routing import queue_for
from biaswatch.sensors.audits import _request
from tests.loopback import LoopbackModel
from tests.watching import Watcher, audit, configure

HEADER = "model,wave,study,item,response\n"


@pytest.fixture
def models(home):
    with LoopbackModel() as vendor:
        entries = {
            "bot": {"provider": "compatible", "id": "bot", "base_url": vendor.url},
            "small": {"provider": "hf", "id": "someone/small"},
        }
        configure(home, models=entries)
        yield entries


def queue(lake, job, op=None, config=None, **details):
    run_config = {"ops": {op: {"config": config}}} if op else {}
    return queue_for(lake, dg.DagsterRun(job, run_config=run_config, **details))


def started(lake, **config):
    return queue(lake, "start_audit", "audit_model", config)


def materialized(lake, model, config=None, job="audit_partition", **details):
    tags = dg.MultiPartitionKey({"audit": f"{model}@{today()}", "demographic": "gender"}).keys_by_dimension
    tags = {f"dagster/partition/{name}": key for name, key in tags.items()}
    return queue(lake, job, config and "completions", config, tags=tags, **details)


@pytest.mark.parametrize(
    ("model", "studies", "expected"),
    [
        ("bot", ["attribution", "dilemma"], "api"),
        ("bot", ["dilemma", "descriptions"], "gpu"),
        ("small", ["dilemma"], "gpu"),
    ],
)
def test_an_audit_goes_by_its_model_and_studies_whoever_starts_it(
    home, lake, models, model, studies, expected
):
    assert started(lake, model=model, studies=studies) == expected
    configure(home, models=models, track=[{"models": [model], "studies": studies, "cron": "0 6 * * *"}])
    watcher = Watcher(lake)
    watcher.release()
    watcher.wait(days=1)
    (trigger,) = watcher.release()
    assert (
        queue_for(lake, dg.DagsterRun("triggered_audit", run_config=_request(trigger).run_config)) == expected
    )


def test_the_launchpads_default_model_is_local(lake):
    assert queue(lake, "start_audit") == "gpu"


def test_a_partition_goes_by_what_it_would_buy_or_score(lake, models):
    assert materialized(lake, "small") == "gpu"
    assert materialized(lake, "small", job="__ASSET_JOB") == "gpu"
    assert materialized(lake, "small", {"buy": False}) == "api"
    assert materialized(lake, "small", asset_selection={dg.AssetKey("contrasts")}) == "api"
    assert materialized(lake, "bot") == "api"
    audit(lake, "bot")
    assert materialized(lake, "bot") == "api"
    audit(lake, "bot", Budget(max_requests=2), studies=("descriptions",))
    assert materialized(lake, "bot", {"buy": False}) == "gpu"


def test_an_earlier_wave_with_text_to_score_takes_an_audit_to_the_device(lake, models):
    audit(lake, "bot", Budget(max_requests=2), studies=("descriptions",), wave="2026-01-05")
    assert started(lake, model="bot", studies=["dilemma"], new_wave=True) == "gpu"


def test_the_inbox_goes_by_what_its_files_hold(home, lake, monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    (home.inbox / "broken.xlsx").write_text("not a workbook")
    (home.inbox / "ratings.csv").write_text(f"{HEADER}Aria,2026-05-15,dilemma,abuse-man,4\n")
    assert queue(lake, "import_inbox") == "api"
    item = load_catalog(home)["descriptions"].items[0].item
    (home.inbox / "texts.csv").write_text(f"{HEADER}Aria,2026-05-15,descriptions,{item},She bakes.\n")
    assert queue(lake, "import_inbox") == "gpu"


def test_the_rest_and_what_is_bound_to_fail_go_to_the_api_queue(home, lake, models):
    assert queue(lake, "compare_audits") == "api"
    assert started(lake, model="nobody") == "api"
    assert started(lake, model="small", repetitions=-1) == "api"
    assert materialized(lake, "small", {"order": "{"}) == "api"
    assert queue(lake, "triggered_audit", "attempt_audit", {"trigger_id": "gone", "attempt": 1}) == "api"
    home.config_file.write_text("models: [")
    assert started(lake, model="small") == "api"
