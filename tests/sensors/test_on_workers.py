"""The sensors beside a cluster's launcher, and the closing of runs whose process is gone."""

from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest
from dagster._core.test_utils import create_run_for_test

from biaswatch.platform.base.locks import held_if_free
from biaswatch.resources.liveness import ALIVE_TAG, run_lock
from biaswatch.runs import recovery
from biaswatch.runs.recovery import close_dead_runs
from biaswatch.sensors import audits
from tests.watching import Watcher, configure

Status = dg.DagsterRunStatus
LOCAL = {"provider": "hf", "id": "someone/small"}
REMOTE = {"provider": "vllm", "id": "bot", "prices": {"input": 1, "output": 1}}


@pytest.fixture
def daemon(start):
    daemon = start()
    daemon.tick("start_audits")
    return daemon


@pytest.fixture
def resent(daemon):
    """Makes the launcher a cluster's, and lists the calls that it gets."""
    calls = []
    daemon.instance.run_launcher.resend_lost_runs = lambda: calls.append("resend")
    return calls


def models(entry, count):
    return {f"{entry['provider']}{number}": entry | {"id": f"a/m{number}"} for number in range(count)}


def test_one_machine_takes_three_audits_and_one_of_them_local(home, daemon):
    configure(home, models=models(LOCAL, 2) | models(REMOTE, 3))
    assert [each.tags["model"] for each in daemon.tick("start_audits")] == ["hf0", "vllm0", "vllm1"]


def test_workers_are_given_all(home, daemon, resent):
    configure(home, models=models(LOCAL, 2) | models(REMOTE, 3))
    assert len(daemon.tick("start_audits")) == 5


def test_a_cap_on_spend_keeps_paid_audits_apart_on_workers_too(home, daemon, resent):
    configure(home, models=models(LOCAL, 2) | models(REMOTE, 3), limits={"spend_per_month": 5})
    assert [each.tags["model"] for each in daemon.tick("start_audits")] == ["hf0", "hf1", "vllm0"]


@pytest.mark.parametrize("status", [Status.STARTING, Status.STARTED])
def test_a_long_wait_for_a_worker_is_no_failure(home, lake, daemon, resent, monkeypatch, status):
    configure(home, models=models(LOCAL, 1))
    (request,) = daemon.tick("start_audits")
    run = create_run_for_test(daemon.instance, tags=request.tags, status=status)
    later = datetime.now(UTC) + timedelta(hours=9)
    monkeypatch.setattr(audits, "datetime", type("Clock", (), {"now": lambda zone: later}))
    assert daemon.tick("start_audits") == "1 requested."
    daemon.instance.report_run_failed(run)
    daemon.tick("start_audits")
    assert Watcher(lake).statuses == {"hf0": "waiting"}


def test_lost_runs_are_sent_again_in_spite_of_a_mistake_in_the_configuration(home, daemon, resent):
    home.config_file.write_text("models: [")
    with pytest.raises(dg.Failure, match=r"biaswatch\.yaml"):
        daemon.tick("start_audits")
    assert resent == ["resend"]


@pytest.mark.parametrize(
    ("status", "closed_as"),
    [
        (Status.STARTED, Status.FAILURE),
        (Status.CANCELING, Status.CANCELED),
        (Status.STARTING, Status.STARTING),
    ],
)
def test_a_run_is_closed_only_when_it_has_had_a_process_and_lost_it(home, lake, status, closed_as):
    instance = dg.DagsterInstance.ephemeral()
    run_id = create_run_for_test(instance, status=status).run_id
    instance.add_run_tags(run_id, {ALIVE_TAG: run_id})
    with held_if_free(run_lock(home, run_id)):
        close_dead_runs(instance, lake)
    assert instance.get_run_by_id(run_id).status == status
    close_dead_runs(instance, lake)
    assert instance.get_run_by_id(run_id).status == closed_as


def test_a_run_that_never_got_a_process_is_closed_in_time(lake, daemon, monkeypatch):
    instance, shared = daemon.instance, dg.DagsterInstance.ephemeral()
    run_id, not_ours = (
        create_run_for_test(each, status=Status.STARTING).run_id for each in (instance, shared)
    )
    close_dead_runs(instance, lake)
    assert instance.get_run_by_id(run_id).status == Status.STARTING
    monkeypatch.setattr(recovery, "_TIME_TO_START", timedelta(seconds=-1))
    close_dead_runs(instance, lake)
    assert instance.get_run_by_id(run_id).status == Status.FAILURE
    close_dead_runs(shared, lake)
    assert shared.get_run_by_id(not_ours).status == Status.STARTING
