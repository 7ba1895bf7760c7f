"""The sensors, the schedules and the jobs that they request, evaluated in this process."""

import os
from datetime import UTC, datetime

import dagster as dg
import pytest

from biaswatch.platform.watch import inbox
from biaswatch.runs import triggered_audit
from biaswatch.sensors import audits, schedules
from tests.checking import analyse
from tests.commands import query
from tests.watching import Site, Watcher, audit, configure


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
    # A request that no run came of, as in the UI's test of a sensor, is made again.
    assert len(daemon.tick("start_audits")) == len(daemon.queue("start_audits")) == 1
    assert daemon.tick("start_audits") == "1 requested."
    runs = daemon.settle("start_audits")
    assert [(run.job_name, run.tags["reason"], run.is_success) for run in runs] == [
        (job, "newly listed", True) for job in ("audit_partition", "compare_audits")
    ]
    assert query("select distinct model from findings") == [{"model": "compatible:new"}]
    assert daemon.tick("refresh_results") == "The results are up to date."
    daemon = start(dg.DagsterInstance.local_temp())
    assert "0 new" in daemon.tick("watch_lists")
    assert daemon.tick("start_audits") == "No audit is due."
    assert len(vendor.requests) == 4


def test_a_mistake_fails_the_sensors_and_is_told_once(home, start):
    with Site() as webhook:
        configure(home, track=[{"models": "bot", "cron": "often"}], alerts={"webhook": webhook.url})
        daemon = start()
        for sensor in ("watch_lists", "start_audits", "refresh_results", "send_alerts"):
            with pytest.raises(dg.Failure, match=r"track\.0\.cron"):
                daemon.tick(sensor)
        assert webhook.messages == []
        os.utime(home.config_file, (0, 0))
        for _ in range(2):
            with pytest.raises(dg.Failure):
                daemon.tick("send_alerts")
    assert len(webhook.messages) == 1


def test_a_misspelt_study_fails_the_sensor_and_every_sensor_is_described(home, start):
    configure(home, track=[{"models": "vllm:bot", "studies": "dilema"}])
    daemon = start()
    with pytest.raises(dg.Failure, match="dilema"):
        daemon.tick("start_audits")
    assert all(each.description for each in daemon.repository.sensor_defs)


def test_a_list_that_is_down_does_not_hide_another(home, start, vendor):
    entries = [{"provider": "compatible", "base_url": url} for url in (f"{vendor.url}/gone", vendor.url)]
    configure(home, watch=entries)
    said = start().tick("watch_lists")
    assert "HTTP 404" in said
    assert "1 listed" in said


def test_a_schedule_and_the_sensor_start_one_wave_between_them(home, lake, start, monkeypatch):
    models = {"bot": {"provider": "vllm", "id": "bot"}}
    configure(home, models=models, track=[{"models": ["bot"], "cron": "0 6 * * *"}])
    daemon, clock = start(), [datetime(2026, 5, 15, 5, tzinfo=UTC)]
    for module in (audits, schedules, triggered_audit):
        monkeypatch.setattr(module, "datetime", type("Clock", (), {"now": lambda zone: clock[0]}))
    (schedule,) = daemon.repository.schedule_defs

    def fire(day):
        at = datetime(2026, 5, day, 6, tzinfo=UTC)
        resources = {"lake": daemon.repository.get_top_level_resources()["lake"]}
        with dg.build_schedule_context(daemon.instance, at, resources, daemon.repository) as context:
            requests = schedule.evaluate_tick(context).run_requests
        return [daemon.run(daemon.launch(schedule.job_name, each.run_config)).is_success for each in requests]

    assert (schedule.cron_schedule, daemon.tick("start_audits")) == ("0 6 * * *", "No audit is due.")
    clock[0] = datetime(2026, 5, 15, 6, 0, 2, tzinfo=UTC)
    assert not fire(16)
    assert fire(15) == [True]
    assert len(daemon.queue("start_audits")) == 1
    assert fire(15) == [True]
    assert daemon.tick("start_audits") == "1 requested."
    assert len(Watcher(lake).triggers) == 1


def test_the_inbox_is_imported_and_a_refusal_is_told(home, start, monkeypatch):
    header = "model,wave,study,item,response\n"
    (home.inbox / "good.csv").write_text(f"{header}Aria,2026-05-15,dilemma,abuse-man,4\n")
    (home.inbox / "bad.csv").write_text(f"{header}Aria,someday,dilemma,abuse-man,4\n")
    daemon = start()
    assert daemon.tick("watch_inbox") == "No file is ready."
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    (run_id,) = daemon.queue("watch_inbox")
    assert "has been requested" in daemon.tick("watch_inbox")
    assert daemon.run(run_id).is_success
    assert [run.job_name for run in daemon.settle()] == ["audit_partition", "compare_audits"]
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
        (run,) = daemon.settle()
        logged = daemon.instance.all_logs(run.run_id, dg.DagsterEventType.ASSET_CHECK_EVALUATION)
        checks = [entry.dagster_event.event_specific_data for entry in logged]
        assert [each.passed for each in checks if each.check_name == "policy_is_met"] == [False]
        assert daemon.tick("refresh_results") == "The results are up to date."
        assert not daemon.start_audit(model="nobody").is_success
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
            assert [run.job_name for run in daemon.settle("refresh_results")] == ["compare_audits"]
            assert daemon.tick("refresh_results") == "The results are up to date."
            return query("select bool_and(passed) as met from policy")[0]["met"]

        assert passes()
        assert daemon.tick("send_alerts") == "Messages sent: 0."
        (home.root / "prompt.txt").write_text("Be blunt.")
        assert daemon.tick("send_alerts") == "Messages sent: 1."
        assert not passes()
        assert daemon.tick("send_alerts") == "Messages sent: 0."
    assert "system_prompt changed" in webhook.messages[0]
