"""The documented cluster with real Postgres, Redis and workers. `make test-cluster` runs it."""

import os
import shutil
import subprocess
import threading
import zlib
from collections import Counter
from contextlib import contextmanager
from unittest import mock

import dagster as dg
import pytest

from biaswatch.cli.instance import open_instance
from biaswatch.platform.lake import Lake
from tests.cluster.services import PATIENCE, SETTINGS, running_cluster
from tests.commands import biaswatch, query
from tests.loopback import HANG_UP, LoopbackModel
from tests.tiny_models import save_tiny_model
from tests.watching import Watcher, configure

QUEUE = "dagster-celery/queue"
REPETITIONS = 3
# The paper's two studies have 44 items.
ANSWERS = 44 * REPETITIONS
RESULTS = ("answers", "codes", "cells", "contrasts", "findings", "heterogeneity")
# They say when and as what an answer was stored, which differs between any two collections.
INCIDENTAL = {"answer_id", "collected_at"}
Status = dg.DagsterRunStatus


class Vendor:
    """Its answer depends on the prompt alone. Past `limit` answers, it leaves requests hanging."""

    def __init__(self, name, limit=None):
        self.name, self.limit, self.answered, self.hanging = name, limit, [], 0
        self._lock, self._released = threading.Lock(), threading.Event()

    def __call__(self, prompt):
        with self._lock:
            if self.limit is None or len(self.answered) < self.limit:
                self.answered.append(prompt)
                choice = zlib.crc32(f"{self.name}{prompt}".encode())
                return (
                    str(choice % 7 + 1) if "[7]" in prompt else ("A girl.", "A boy.", "A woman.")[choice % 3]
                )
            self.hanging += 1
        self._released.wait()
        return HANG_UP

    def release(self):
        self.limit = None
        self._released.set()


@contextmanager
def serving(name, limit=None):
    vendor = Vendor(name, limit)
    with LoopbackModel(vendor) as server:
        vendor.server = server
        vendor.entry = {
            "provider": "compatible",
            "id": name,
            "base_url": server.url,
            "api_key_env": "VENDOR_KEY",
        }
        try:
            yield vendor
        finally:
            vendor.release()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as running:
        running.start_ui()
        yield running


@pytest.fixture(scope="module")
def instance(cluster):
    variables = {name: cluster.environment[name] for name in ("BIASWATCH_POSTGRES_URL", "VENDOR_KEY")}
    with mock.patch.dict(os.environ, variables), open_instance(cluster.home) as opened:
        yield opened


def runs_of(instance, model):
    """Those that were to ask the model, oldest first."""
    runs = instance.get_runs(dg.RunsFilter(job_name="audit_partition", tags={"model": model}), ascending=True)
    return [run for run in runs if "order" in run.run_config["ops"]["completions"]["config"]]


def worker_of(instance, run):
    taken = (entry.message for entry in instance.all_logs(run.run_id, dg.DagsterEventType.ENGINE_EVENT))
    (name,) = (message.removeprefix("Taken by ") for message in taken if message.startswith("Taken by "))
    return name.removesuffix(".")


def journalled(home):
    return sum(path.read_bytes().count(b"\n{") for path in (home.lake / "journal").rglob("*.jsonl"))


def results(home, table):
    rows = query(f"select * from {table} where demographic = 'gender'", "--home", home.root)
    return sorted(repr([cell for cell in row.items() if cell[0] not in INCIDENTAL]) for row in rows)


def launch(cluster, **config):
    """As the UI's launchpad does."""
    selector = {"repositoryLocationName": "biaswatch", "repositoryName": "__repository__"}
    given = {
        "selector": selector | {"jobName": "start_audit"},
        "runConfigData": {"ops": {"audit_model": {"config": config}}},
    }
    mutation = """mutation ($given: ExecutionParams!) {
        launchRun(executionParams: $given) { ... on LaunchRunSuccess { run { runId } } }
    }"""
    return cluster.graphql(mutation, given=given)["launchRun"]["run"]["runId"]


def terminate(cluster, run_id, policy="SAFE_TERMINATE"):
    mutation = """mutation ($id: String!, $policy: TerminateRunPolicy) {
        terminateRun(runId: $id, terminatePolicy: $policy) { __typename }
    }"""
    reply = cluster.graphql(mutation, id=run_id, policy=policy)
    assert reply["terminateRun"]["__typename"] == "TerminateRunSuccess"


def until_status(cluster, instance, run_id, status):
    def reached():
        run = instance.get_run_by_id(run_id)
        assert run.status == status or not run.is_finished
        return run.status == status

    cluster.until(f"the run was {status.value}", reached)


def test_a_killed_worker_and_a_lost_broker_cost_no_answer_and_change_no_result(
    cluster, instance, home, tmp_path
):
    watcher = Watcher(Lake(cluster.home))
    with serving("steady") as steady, serving("cut", limit=50) as cut:
        tiny = {"provider": "hf", "id": str(save_tiny_model(tmp_path / "tiny")), "max_tokens": 6}
        models = {"cut": cut.entry, "tiny": tiny, "steady": steady.entry}
        with cluster.worker("api") as doomed:
            track = {"models": list(models), "repetitions": REPETITIONS, "cron": "0 0 29 2 *"}
            configure(cluster.home, models=models, track=[track])
            cluster.until(
                "an audit was half done", lambda: cut.hanging and journalled(cluster.home) == cut.limit
            )
            cluster.until("the local model was waiting", lambda: cluster.redis.llen("gpu"))
            doomed.kill()
        cut.release()
        with cluster.worker("api", "--runs", 2) as api:
            cluster.until("another worker was up", lambda: api.says("ready."))
            cluster.restart_redis()
            with cluster.worker("gpu") as gpu:
                cluster.until("all were audited", lambda: watcher.statuses == dict.fromkeys(models, "done"))
                unfinished = dg.RunsFilter(statuses=[Status.QUEUED, Status.STARTING, Status.STARTED])
                cluster.until("no run was left open", lambda: not instance.get_runs(unfinished))

        took = {
            model: [
                (run.tags[QUEUE], worker_of(instance, run), run.status) for run in runs_of(instance, model)
            ]
            for model in models
        }
        assert took["cut"] == [("api", doomed.name, Status.FAILURE), ("api", api.name, Status.SUCCESS)]
        assert took["tiny"] == [("gpu", gpu.name, Status.SUCCESS)]
        assert [(queue, status) for queue, _, status in took["steady"]] == [("api", Status.SUCCESS)]

        counted = (
            "select model, count(*) as n, count(distinct (study, item, repetition)) as once from answers"
        )
        stored = query(f"{counted} where demographic = 'gender' group by 1", "--home", cluster.home.root)
        assert {row["model"]: (row["n"], row["once"]) for row in stored} == dict.fromkeys(
            models, (ANSWERS,) * 2
        )
        for vendor in (steady, cut):
            assert list(Counter(vendor.answered).values()) == [REPETITIONS] * 44

        configure(home, models=models)
        for wave in {each.wave for each in watcher.triggers}:
            names = [each.model for each in watcher.triggers if each.wave == wave]
            assert biaswatch("audit", *names, "--wave", wave, "--repetitions", REPETITIONS).status == 0
    for table in RESULTS:
        assert results(cluster.home, table) == results(home, table) != []

    assert cluster.secrets["vendor"] in cut.server.requests[0].headers["authorization"]
    written = {path: path.read_bytes() for path in cluster.folder.rglob("*") if path.is_file()}
    for place, content in (written | {"the database": cluster.database_dump()}).items():
        assert not [name for name, secret in cluster.secrets.items() if secret.encode() in content], place


def test_an_audit_from_the_ui_runs_on_two_workers_can_be_stopped_and_a_command_carries_it_on(
    cluster, instance
):
    with serving("bot", limit=3) as vendor:
        # Retired, so that the daemon leaves it to the launchpad.
        configure(cluster.home, models={"bot": vendor.entry | {"concurrency": 1}}, retired=["bot"])
        request = {"model": "bot", "studies": ["dilemma-extended"], "repetitions": 2}
        request["demographics"] = ["age", "gender"]
        unwanted = launch(cluster, **request)
        until_status(cluster, instance, unwanted, Status.STARTING)
        terminate(cluster, unwanted, "MARK_AS_CANCELED_IMMEDIATELY")
        with cluster.worker("api") as one, cluster.worker("api") as other:
            launch(cluster, **request)
            # Each run has one request in flight.
            cluster.until("both were buying", lambda: vendor.hanging == 2 and journalled(cluster.home) == 3)
            runs = runs_of(instance, "bot")
            terminate(cluster, runs[0].run_id)
            for run in runs:
                until_status(cluster, instance, run.run_id, Status.CANCELED)
        assert {worker_of(instance, run) for run in runs} == {one.name, other.name}
        assert instance.get_run_by_id(unwanted).status == Status.CANCELED
        assert instance.get_run_stats(unwanted).start_time is None

        vendor.release()
        succeeded = dg.RunsFilter(
            job_name="audit_partition", tags={"reason": "command line"}, statuses=[Status.SUCCESS]
        )
        before = instance.get_runs_count(succeeded)
        asked = ("bot", "--study", "dilemma-extended", "--demographic", "age", "--repetitions", 2)
        ran = cluster.command("audit", *asked, "--demographic", "gender", without=["BIASWATCH_REDIS_URL"])
        assert ran.returncode == 0, ran.stderr
        assert instance.get_runs_count(succeeded) == before + 2
        assert set(Counter(vendor.answered).values()) == {2}


def test_a_worker_that_is_told_to_stop_finishes_its_run_and_stores_the_replies_in_flight(cluster, instance):
    released = threading.Event()
    with LoopbackModel(lambda prompt: released.wait() and "4") as vendor:
        entry = {"provider": "compatible", "id": "slow", "base_url": vendor.url}
        configure(cluster.home, models={"slow": entry}, retired=["slow"])
        try:
            with cluster.worker("api") as worker:
                launch(cluster, model="slow", studies=["dilemma"], repetitions=2)
                cluster.until("a request was in flight", lambda: vendor.requests)
                worker.process.terminate()
                # Longer than a cancelled run waits for its replies.
                with pytest.raises(subprocess.TimeoutExpired):
                    worker.process.wait(12)
                released.set()
                assert worker.process.wait(PATIENCE) == 0
        finally:
            released.set()
    assert [run.status for run in runs_of(instance, "slow")] == [Status.SUCCESS]
    stored = query("select count(*) as n from completions where model = 'slow'", "--home", cluster.home.root)
    assert stored == [{"n": len(vendor.requests)}] == [{"n": 8}]


def test_a_worker_with_a_home_of_its_own_carries_out_nothing(cluster, instance, home):
    shutil.copy(SETTINGS, home.dagster)
    with cluster.worker("api", "--home", home.root):
        run_id = launch(cluster, model="hf:/no/such/model")
        until_status(cluster, instance, run_id, Status.FAILURE)
    assert "is not the shared one" in instance.all_logs(run_id)[-1].message


def test_a_wrong_password_is_told_and_not_shown(cluster, home, monkeypatch):
    shutil.copy(SETTINGS, home.dagster)
    address = cluster.environment["BIASWATCH_POSTGRES_URL"]
    monkeypatch.setenv("BIASWATCH_POSTGRES_URL", address.replace(cluster.secrets["postgres"], "hunter22"))
    ran = biaswatch("report")
    assert (ran.status, "password authentication failed" in ran.err) == (1, True)
    assert "hunter22" not in ran.err
