"""Which queue a cluster would give each run. It takes none of the cluster's libraries."""

from datetime import UTC, datetime

import dagster as dg
import pytest

from biaswatch.platform.base.partitions import today
from biaswatch.platform.collection.audits import AuditRequest
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.watch.by_request import launch
from biaswatch.runs.next_runs import advance
from biaswatch.runs.routing import queue_for
from tests.loopback import LoopbackModel
from tests.watching import Watcher, audit, configure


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


def requested(lake, trigger):
    """By demographic, the queues of the runs that a trigger needs next."""
    queues = {}
    for each in advance(dg.DagsterInstance.ephemeral(), lake, trigger, trigger.changed_at):
        tags = {
            f"dagster/partition/{name}": key for name, key in each.partition_key.keys_by_dimension.items()
        }
        run = dg.DagsterRun(each.job_name, run_config=each.run_config, tags=tags)
        queues[each.partition_key.keys_by_dimension["demographic"]] = queue_for(lake, run)
    return queues


def started(lake, **config):
    return requested(
        lake, launch(lake, "launched", AuditRequest(**config), CollectionOptions(None), datetime.now(UTC))
    )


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
    assert started(lake, model=model, studies=studies) == {"gender": expected}
    watcher = Watcher(lake)
    watcher.end(watcher.triggers[0], cancelled=True)
    configure(home, models=models, track=[{"models": [model], "studies": studies, "cron": "0 6 * * *"}])
    watcher.release()
    watcher.wait(days=1)
    (trigger,) = watcher.release()
    assert requested(lake, trigger) == {"gender": expected}


def test_each_partition_of_an_audit_goes_to_its_own_queue(home, lake, models):
    (home.studies / "ages.yaml").write_text("extends: descriptions\ndemographics: [age]\n")
    queues = started(lake, model="bot", studies=["dilemma", "ages"])
    assert queues == {"gender": "api", "age": "gpu"}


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


def test_the_rest_and_what_is_bound_to_fail_go_to_the_api_queue(home, lake, models):
    for job in ("compare_audits", "start_audit", "triggered_audit", "import_inbox"):
        assert queue(lake, job) == "api"
    assert materialized(lake, "nobody") == "api"
    assert materialized(lake, "small", {"order": "{"}) == "api"
    home.config_file.write_text("models: [")
    assert materialized(lake, "small") == "api"
