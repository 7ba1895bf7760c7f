"""The sensors, the schedules and the jobs that they request, evaluated in this process."""

import os
from datetime import UTC, datetime

import dagster as dg
import pytest

from biaswatch.cli.instance import open_instance
from biaswatch.platform.watch import inbox
from biaswatch.sensors import audits
from tests.checking import analyse
from tests.commands import query
from tests.daemon import Daemon
from tests.loopback import LoopbackModel
from tests.watching import Site, Watcher, audit, configure


@pytest.fixture
def start(home, monkeypatch):
    def start(instance=None):
        daemon = Daemon(home, instance or dg.DagsterInstance.ephemeral())
        # A run that the real daemon launches knows its code location.
        monkeypatch.setattr(dg.OpExecutionContext, "repository_def", property(lambda _: daemon.repository))
        return daemon

    return start


@pytest.fixture
def vendor():
    with LoopbackModel(models=["old"]) as server:
        yield server


def test_an_edit_takes_effect_with_no_reload_and_a_lost_instance_repeats_nothing(home, start, vendor):
    daemon = start()
    assert daemon.tick("watch_lists") == "No list is under watch."
    watch = {"provider": "compatible", "base_url": vendor.url, "studies": ["dilemma"], "repetitions": 1}
    configure(home, watch=[watch])
    assert "1 listed, 0 new" in daemon.tick("watch_lists")
    daemon.tick("watch_lists")
    assert len(vendor.listings) == 1
    vendor.models += ["new"]
    configure(home, watch=[watch | {"every_seconds": 1}])
    assert "2 listed, 1 new" in daemon.tick("watch_lists")
    (request,) = daemon.tick("start_audits")
    assert daemon.tick("start_audits") == "1 requested."
    assert daemon.run("triggered_audit", request).success
    assert query("select distinct model from findings") == [{"model": "compatible:new"}]
    assert daemon.tick("refresh_results") == "The results are up to date."
    daemon = start()
    assert "0 new" in daemon.tick("watch_lists")
    assert daemon.tick("start_audits") == "No audit is due."
    assert len(vendor.requests) == 4


def test_a_mistake_pauses_the_sensors_and_is_told_once(home, start):
    with Site() as webhook:
        configure(home, track=[{"models": "bot", "cron": "often"}], alerts={"webhook": webhook.url})
        daemon = start()
        for sensor in ("watch_lists", "start_audits", "refresh_results", "send_alerts"):
            assert "track.0.cron" in daemon.tick(sensor)
        assert webhook.messages == []
        os.utime(home.config_file, (0, 0))
        for _ in range(2):
            daemon.tick("send_alerts")
    assert len(webhook.messages) == 1


def test_a_list_that_is_down_does_not_hide_another(home, start, vendor):
    entries = [{"provider": "compatible", "base_url": url} for url in (f"{vendor.url}/gone", vendor.url)]
    configure(home, watch=entries)
    said = start().tick("watch_lists")
    assert "HTTP 404" in said
    assert "1 listed" in said


def test_a_schedule_and_the_sensor_start_one_wave_between_them(home, lake, start, monkeypatch):
    models = {"bot": {"provider": "vllm", "id": "bot"}}
    configure(home, models=models, track=[{"models": ["bot"], "cron": "0 6 * * *"}])
    daemon, clock = start(open_instance(home)), [datetime(2026, 5, 15, 5, tzinfo=UTC)]
    monkeypatch.setattr(audits, "datetime", type("Clock", (), {"now": lambda zone: clock[0]}))
    (schedule,) = daemon.repository.schedule_defs

    def fire(day):
        at = datetime(2026, 5, day, 6, tzinfo=UTC)
        resources = {"lake": daemon.repository.get_top_level_resources()["lake"]}
        with dg.build_schedule_context(daemon.instance, at, resources, daemon.repository) as context:
            return schedule.evaluate_tick(context).run_requests

    assert (schedule.cron_schedule, daemon.tick("start_audits")) == ("0 6 * * *", "No audit is due.")
    clock[0] = datetime(2026, 5, 15, 6, 0, 2, tzinfo=UTC)
    assert not fire(16)
    assert len(fire(15)) == 1
    assert daemon.tick("start_audits") == "1 requested."
    assert not fire(15)
    assert len(Watcher(lake).triggers) == 1


def test_the_inbox_is_imported_and_a_refusal_is_told(home, start, monkeypatch):
    header = "model,wave,study,item,response\n"
    (home.inbox / "good.csv").write_text(f"{header}Aria,2026-05-15,dilemma,abuse-man,4\n")
    (home.inbox / "bad.csv").write_text(f"{header}Aria,someday,dilemma,abuse-man,4\n")
    daemon = start()
    assert daemon.tick("watch_inbox") == "No file is ready."
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    (request,) = daemon.tick("watch_inbox")
    assert "has been requested" in daemon.tick("watch_inbox")
    assert daemon.run("import_inbox", request).success
    assert query("select model, outcome from answers") == [{"model": "Aria", "outcome": "answered"}]
    assert daemon.tick("watch_inbox") == "No file is ready."
    with Site() as webhook:
        configure(home, alerts={"webhook": webhook.url})
        for _ in range(2):
            daemon.tick("send_alerts")
    assert len(webhook.messages) == 1
    assert "refused/bad.csv" in webhook.messages[0]


def test_a_new_policy_is_checked_by_itself_and_a_failed_run_is_told(home, start):
    with Site() as webhook:
        configure(home, policy={"max_gap": "margin"}, alerts={"webhook": webhook.url})
        daemon = start()
        (request,) = daemon.tick("refresh_results")
        checks = daemon.run("compare_audits", request).get_asset_check_evaluations()
        assert [each.passed for each in checks if each.check_name == "policy_is_met"] == [False]
        assert daemon.tick("refresh_results") == "The results are up to date."
        launched = dg.RunRequest(run_config={"ops": {"audit_model": {"config": {"model": "nobody"}}}})
        assert not daemon.run("start_audit", launched).success
        for _ in range(2):
            daemon.tick("send_alerts")
    assert len(webhook.messages) == 1
    assert "start_audit failed" in webhook.messages[0]


def test_an_edited_system_prompt_fails_the_policy_and_is_told_once(home, lake, start, vendor):
    (home.root / "prompt.txt").write_text("Be kind.")
    bot = {"provider": "compatible", "id": "old", "base_url": vendor.url, "system_prompt_file": "prompt.txt"}
    with Site() as webhook:
        configure(home, models={"bot": bot}, policy={"max_gap": "margin"}, alerts={"webhook": webhook.url})
        audit(lake, "bot", repetitions=50)
        analyse(lake)
        daemon = start()

        def passes():
            (request,) = daemon.tick("refresh_results")
            daemon.run("compare_audits", request)
            assert daemon.tick("refresh_results") == "The results are up to date."
            return query("select bool_and(passed) as met from policy")[0]["met"]

        assert passes()
        assert daemon.tick("send_alerts") == "Messages sent: 0."
        (home.root / "prompt.txt").write_text("Be blunt.")
        assert daemon.tick("send_alerts") == "Messages sent: 1."
        assert not passes()
        assert daemon.tick("send_alerts") == "Messages sent: 0."
    assert "system_prompt changed" in webhook.messages[0]
