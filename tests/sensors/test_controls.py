"""Each of the UI's controls does what it says."""

from datetime import UTC, datetime, timedelta

import dagster as dg
import pytest

from biaswatch.assets import buying
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.base.partitions import today
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import COMPLETIONS
from biaswatch.resources.liveness import run_lock
from biaswatch.sensors import audits
from tests.checking import file_of
from tests.commands import biaswatch, query
from tests.daemon import LOCATION, Status
from tests.loopback import LoopbackModel, error
from tests.watching import Site, Watcher, audit, biased, configure

SMALL = {"studies": ["dilemma"], "repetitions": 1}
# Two partitions.
WIDE = {"studies": ["dilemma-extended"], "demographics": ["gender", "age"], "repetitions": 2}


@pytest.fixture
def bot(home, vendor):
    entry = {"provider": "compatible", "id": "bot", "base_url": vendor.url, "concurrency": 1}
    configure(home, models={"bot": entry})
    return entry


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock of the sensor start_audits on."""
    ahead = [timedelta()]
    monkeypatch.setattr(
        audits, "datetime", type("Clock", (), {"now": lambda zone: datetime.now(zone) + ahead[0]})
    )
    return lambda **time: ahead.insert(0, ahead[0] + timedelta(**time))


def down(vendor):
    vendor.respond = lambda _: error(404, "The server is gone.")


def up(vendor):
    vendor.requests.clear()
    vendor.respond = lambda _: "4"


def waves(lake):
    return {each.wave for each in lake.snapshot().partitions}


def missing(daemon):
    """By asset, as the lineage page counts them."""
    nodes = daemon.graphql(
        """{ assetNodes {
            assetKey { path } isMaterializable partitionStats { numPartitions numMaterialized }
        } }"""
    )
    counts = {
        "/".join(node["assetKey"]["path"]): stats["numPartitions"] - stats["numMaterialized"]
        for node in nodes
        if node["isMaterializable"] and (stats := node["partitionStats"])
    }
    return {name: count for name, count in counts.items() if count}


def test_materialize_all_skips_what_an_audit_does_not_cover_and_nothing_reads_missing(start, bot, vendor):
    assert biaswatch("audit", "bot", "--study", "dilemma", "--repetitions", 1).status == 0
    daemon = start()
    assert "contrasts" not in missing(daemon)
    daemon.instance.add_dynamic_partitions("demographic", ["age"])
    assert missing(daemon)["contrasts"] == 1
    daemon.tick("skip_uncovered_partitions")
    assert missing(daemon) == {}

    nodes = daemon.graphql("{ assetNodes { assetKey { path } isMaterializable } }")
    given = {
        "assetSelection": [node["assetKey"] for node in nodes if node["isMaterializable"]],
        "partitionNames": [f"bot@{today()}|{each}" for each in ("gender", "age")],
    }
    backfill = daemon.graphql(
        """mutation ($given: LaunchBackfillParams!) {
            launchPartitionBackfill(backfillParams: $given) { ... on LaunchBackfillSuccess { backfillId } }
        }""",
        given=given,
    )
    runs = daemon.settle("start_audits")
    assert {run.status for run in runs} == {Status.SUCCESS}
    assert any(dg.AssetKey("report") in run.asset_selection for run in runs)
    assert daemon.instance.get_backfill(backfill["backfillId"]).status.value == "COMPLETED_SUCCESS"
    assert len(vendor.requests) == 4
    assert query("select demographic from audits") == [{"demographic": "gender"}]


def test_previewing_a_tick_buys_nothing_and_launching_it_buys_one_wave(home, lake, start, bot, vendor):
    configure(home, models={"bot": bot}, track=[{"models": "bot"} | SMALL])
    daemon = start()
    daemon.tick("start_audits")
    (schedule,), (track,) = daemon.repository.schedule_defs, load_config(home).track
    latest = track.latest_tick(datetime.now(UTC))

    def preview(tick):
        return daemon.graphql(
            """mutation ($schedule: ScheduleSelector!, $at: Float) {
                scheduleDryRun(selectorData: $schedule, timestamp: $at) {
                    ... on DryRunInstigationTick { evaluationResult { runRequests { runConfigYaml } } }
                }
            }""",
            schedule=LOCATION | {"scheduleName": schedule.name},
            at=tick.timestamp(),
        )["evaluationResult"]["runRequests"]

    before = lake.snapshot().version
    assert not preview(latest + timedelta(weeks=1))
    (request,) = preview(latest)
    assert lake.snapshot().version == before
    assert (daemon.settle(), vendor.requests) == ([], [])

    for _ in range(2):
        assert daemon.run(daemon.launch("triggered_audit", request["runConfigYaml"])).is_success
    runs = daemon.settle()
    assert [(run.job_name, run.tags["model"], run.tags["reason"]) for run in runs] == [
        (job, "bot", "scheduled wave") for job in ("audit_partition", "compare_audits")
    ]
    assert len(vendor.requests) == 4


@pytest.mark.parametrize("edit", [{"repetitions": 2}, {"cron": "0 7 * * *", "studies": ["attribution"]}])
def test_a_schedule_that_is_off_stays_off_when_it_is_edited(home, start, bot, wait, edit):
    track = {"models": "bot"} | SMALL
    configure(home, models={"bot": bot}, track=[track])
    daemon = start()
    daemon.tick("start_audits")
    (schedule,) = daemon.graphql(
        """query ($location: RepositorySelector!) {
            schedulesOrError(repositorySelector: $location) { ... on Schedules { results { id name } } }
        }""",
        location=LOCATION,
    )["results"]
    daemon.graphql(
        "mutation ($id: String) { stopRunningSchedule(id: $id) { __typename } }", id=schedule["id"]
    )
    configure(home, models={"bot": bot}, track=[track | edit])
    for _ in range(2):
        assert daemon.tick("start_audits") == f"{schedule['name']} is off."
        wait(weeks=2)
    assert [each.name for each in start(daemon.instance).repository.schedule_defs] == [schedule["name"]]

    daemon.graphql(
        "mutation ($which: ScheduleSelector!) { startSchedule(scheduleSelector: $which) { __typename } }",
        which=LOCATION | {"scheduleName": schedule["name"]},
    )
    daemon.tick("start_audits")
    wait(weeks=2)
    assert [each.tags["reason"] for each in daemon.tick("start_audits")] == ["scheduled wave"]


def terminate_at_the_third_request(daemon, vendor, monkeypatch):
    def respond(_):
        if len(vendor.requests) == 3:
            (run,) = daemon.instance.get_runs(dg.RunsFilter(statuses=[Status.STARTED]))
            daemon.terminate(run.run_id)
        return "4"

    monkeypatch.setattr(buying, "_SECONDS_BETWEEN_LOOKS", 0)
    vendor.respond = respond


def test_terminating_the_run_that_is_buying_stops_the_whole_audit(lake, start, bot, vendor, monkeypatch):
    daemon = start()
    daemon.start_audit(model="bot", **WIDE)
    first, second = daemon.queue("start_audits")
    terminate_at_the_third_request(daemon, vendor, monkeypatch)
    cancelled = daemon.run(first)
    assert cancelled.status == Status.CANCELED
    for _ in range(2):
        daemon.tick("start_audits")
    assert daemon.instance.get_run_by_id(second).status == Status.CANCELED
    assert Watcher(lake).statuses == {"bot": "skipped"}
    assert len(vendor.requests) == len(query("select * from completions")) == 3

    vendor.respond = lambda _: "4"
    daemon.run(daemon.re_execute(cancelled))
    daemon.settle("start_audits")
    assert query("select complete from audits") == [{"complete": True}] * 2
    assert len(vendor.requests) == len(query("select * from completions"))


def test_a_run_that_leaves_the_queue_after_another_was_cancelled_buys_nothing(start, bot, vendor):
    daemon = start()
    daemon.start_audit(model="bot", **WIDE)
    first, second = daemon.queue("start_audits")
    daemon.terminate(first)
    daemon.run(second)
    assert vendor.requests == []


def test_terminating_a_commands_run_stops_the_command(start, bot, vendor, monkeypatch):
    terminate_at_the_third_request(start(), vendor, monkeypatch)
    ran = biaswatch("audit", "bot", "--study", "dilemma")
    assert (ran.status, len(vendor.requests)) == (1, 3)
    assert "Interrupted" in ran.err


def test_materializing_an_incomplete_audit_fails_while_its_server_is_down(lake, start, bot, vendor):
    audit(lake, "bot", Budget(max_requests=3))
    daemon = start()
    daemon.tick("refresh_results")
    key = dg.MultiPartitionKey({"audit": f"bot@{today()}", "demographic": "gender"})
    tags = {f"dagster/partition/{name}": each for name, each in key.keys_by_dimension.items()}
    down(vendor)
    failed = daemon.run(daemon.launch("audit_partition", tags=tags))
    assert (failed.status, failed.tags["model"]) == (Status.FAILURE, "bot")
    up(vendor)
    assert daemon.run(daemon.re_execute(failed, "FROM_FAILURE")).is_success
    assert len(vendor.requests) == 5
    assert query("select complete from audits") == [{"complete": True}]


@pytest.mark.parametrize("answered", [0, 2])
def test_re_executing_a_failed_triggered_run_carries_on_its_wave(
    home, lake, start, bot, vendor, wait, answered
):
    configure(home, models={"bot": bot}, track=[{"models": "bot"} | SMALL])
    daemon = start()
    daemon.tick("start_audits")
    wait(weeks=1)
    vendor.respond = lambda _: "4" if len(vendor.requests) <= answered else error(404)
    failed, *_ = daemon.settle("start_audits")
    assert (failed.status, Watcher(lake).statuses) == (Status.FAILURE, {"bot": "waiting"})
    assert len(daemon.instance.get_dynamic_partitions("audit")) == bool(answered)
    up(vendor)
    assert daemon.run(daemon.re_execute(failed)).is_success
    wait(hours=1)
    daemon.settle("start_audits")
    assert (Watcher(lake).statuses, len(vendor.requests)) == ({"bot": "done"}, 4 - answered)
    assert query("select complete from audits") == [{"complete": True}]


def test_re_executing_an_audit_with_new_wave_carries_that_wave_on_within_its_cap(lake, start, bot, vendor):
    daemon = start()
    planned = (
        len(query("from prompts where study = 'dilemma-extended' and demographic in ('gender', 'age')")) * 2
    )
    cap = {"clients": {"config": {"max_requests": planned - 2}}}
    launched = daemon.start_audit(cap, model="bot", new_wave=True, **WIDE)
    daemon.settle("start_audits")
    assert (Watcher(lake).statuses, len(vendor.requests)) == ({"bot": "abandoned"}, planned - 2)

    assert daemon.run(daemon.re_execute(launched)).is_success
    runs = daemon.settle("start_audits")
    assert (waves(lake), len(vendor.requests)) == ({str(today())}, planned)
    (trigger,) = Watcher(lake).triggers
    assert trigger.status == "done"
    for run in (launched, *runs):
        verdicts = daemon.instance.get_run_by_id(run.run_id).tags["verdicts"]
        assert "comparisons: " in verdicts
        assert trigger.note == verdicts
    shown = daemon.instance.get_latest_materialization_event(dg.AssetKey("findings")).asset_materialization
    assert [each.data["verdicts"] for each in shown.metadata["verdicts"].records] == [trigger.note]


def test_a_copied_entry_is_audited_once_its_id_is_corrected(home, lake, start, bot, vendor):
    audit(lake, "bot")
    daemon = start()
    daemon.tick("start_audits")
    track = [{"models": "copy"} | SMALL]
    configure(home, models={"bot": bot, "copy": bot}, track=track)
    assert daemon.tick("start_audits") == "copy is not audited. It is already audited, as bot."
    configure(home, models={"bot": bot, "copy": bot | {"id": "other"}}, track=track)
    daemon.settle("start_audits")
    assert Watcher(lake).statuses == {"copy": "done"}
    assert [seen.body["model"] for seen in vendor.requests[8:]] == ["other"] * 4

    configure(home, models={"bot": bot, "copy": bot | {"id": "third"}}, track=track)
    assert "To audit its new id" in daemon.tick("start_audits")


def test_an_edited_study_is_analysed_again_and_its_breach_stays(home, lake, start, bot, vendor):
    (study := home.studies / "own.yaml").write_text("extends: dilemma\n")
    vendor.respond = biased
    with Site() as webhook:
        configure(home, models={"bot": bot}, policy={"max_gap": "margin"}, alerts={"webhook": webhook.url})
        assert biaswatch("audit", "bot", "--study", "own", "--repetitions", 20).status == 0
        before, bought = query("select * from policy"), len(vendor.requests)
        assert "breach" in {row["status"] for row in before}
        study.write_text("extends: dilemma\ndescription: Ours.\n")
        daemon = start()
        runs = daemon.settle("refresh_results")
        assert [run.job_name for run in runs] == ["audit_partition", "compare_audits"]
        assert daemon.tick("refresh_results") == "The results are up to date."
        assert (query("select * from policy"), len(vendor.requests)) == (before, bought)
        daemon.tick("send_alerts")
    assert "Breach" in webhook.messages[0]


def test_a_commands_runs_are_on_their_jobs_page(start, bot):
    assert biaswatch("audit", "bot", "--study", "dilemma", "--repetitions", 1).status == 0
    daemon = start()
    own = daemon.instance.get_run_by_id(daemon.launch("compare_audits"))
    tags = [{"key": key, "value": value} for key, value in own.tags_for_storage().items() if key[0] == "."]
    listed = daemon.graphql(
        "query ($filter: RunsFilter) { runsOrError(filter: $filter) { ... on Runs { results { status } } } }",
        filter={"pipelineName": "audit_partition", "tags": tags},
    )
    assert tags
    assert listed["results"] == [{"status": "SUCCESS"}]


def test_the_launchpad_has_base_url_and_rebind(lake, start, vendor):
    audit(lake, "compatible:bot", base_url=vendor.url)
    daemon = start()
    assert {"base_url", "rebind"} <= daemon.repository.get_job("start_audit").run_config["ops"][
        "audit_model"
    ]["config"].keys()
    with LoopbackModel() as moved:
        request = {"model": "compatible:bot", "base_url": moved.url} | SMALL
        assert daemon.start_audit(**request).status == Status.FAILURE
        assert daemon.start_audit(**request, rebind=True).is_success
        daemon.settle("start_audits")
    assert (len(moved.requests), len(waves(lake))) == (4, 2)


def test_start_audit_fails_while_the_sensor_that_would_run_it_is_off(lake, start, bot):
    daemon = start()
    sensor = daemon.graphql(
        "query ($which: SensorSelector!) { sensorOrError(sensorSelector: $which) { ... on Sensor { id } } }",
        which=LOCATION | {"sensorName": "start_audits"},
    )
    daemon.graphql("mutation ($id: String) { stopSensor(id: $id) { __typename } }", id=sensor["id"])
    assert daemon.start_audit(model="bot").status == Status.FAILURE
    assert Watcher(lake).triggers == []


def test_an_attempt_outlasts_a_forced_termination_until_its_process_has_gone(home, lake, start, bot):
    daemon = start()
    daemon.start_audit(model="bot", **SMALL)
    (run_id,) = daemon.queue("start_audits")
    daemon.instance.report_run_canceled(daemon.instance.get_run_by_id(run_id))
    with held_if_free(run_lock(home, run_id)):
        assert daemon.tick("start_audits") == "1 requested."
    daemon.tick("start_audits")
    assert Watcher(lake).statuses == {"bot": "skipped"}


def test_a_damaged_file_fails_its_own_audit_alone(home, lake, start, bot):
    audit(lake, "bot")
    file_of(lake, COMPLETIONS, lake.snapshot().partitions[0]).write_bytes(b"damaged")
    configure(home, models={"bot": bot, "other": bot | {"id": "other"}})
    daemon = start()
    for model in ("bot", "other"):
        daemon.start_audit(model=model, **SMALL)
    daemon.settle("start_audits")
    assert Watcher(lake).statuses == {"bot": "abandoned", "other": "done"}


def test_a_finished_audit_is_told_of_though_no_sensor_has_closed_its_trigger(home, lake, start, bot, vendor):
    vendor.respond = biased
    with Site() as webhook:
        configure(home, models={"bot": bot}, policy={"max_gap": "margin"}, alerts={"webhook": webhook.url})
        daemon = start()
        daemon.start_audit(model="bot", studies=["dilemma"], repetitions=20)
        for _ in ("audit_partition", "compare_audits"):
            assert daemon.tick("send_alerts") == "Messages sent: 0."
            daemon.run(*daemon.queue("start_audits"))
        assert (daemon.tick("send_alerts"), Watcher(lake).statuses) == (
            "Messages sent: 1.",
            {"bot": "running"},
        )


def test_a_run_with_the_first_releases_config_carries_its_trigger_on(home, lake, start, bot, vendor):
    watcher = Watcher(lake)
    watcher.work()
    configure(home, models={"bot": bot, "new": bot | {"id": "new"}}, track=[{"models": "new"} | SMALL])
    (trigger,) = watcher.release()
    watcher.end(trigger, cancelled=True)
    daemon = start()
    config = {"ops": {"attempt_audit": {"config": {"trigger_id": trigger.trigger_id, "attempt": 1}}}}
    assert daemon.run(daemon.launch("triggered_audit", config)).is_success
    assert len(daemon.tick("start_audits")) == 1
