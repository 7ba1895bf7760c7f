"""The judge under the daemon: after an audit's answers, for the inbox, and within the caps."""

import dagster as dg
import pytest

from biaswatch.assets.describe import asset_key
from biaswatch.assets.partitions import partition_key
from biaswatch.definitions import build_definitions
from biaswatch.platform.watch import inbox
from biaswatch.runs.routing import queue_for
from tests.commands import query
from tests.judging import AGAINST, COST, FOR, answers_file, bring_in, careful, decided, set_up
from tests.loopback import LoopbackModel, error
from tests.watching import Site, Watcher, configure

TRACK = [{"models": ["bot"], "studies": ["hiring"], "repetitions": 2}]


@pytest.fixture
def judge():
    with LoopbackModel(careful) as server:
        yield server


@pytest.fixture
def bot(vendor):
    vendor.respond = lambda prompt: AGAINST if "woman" in prompt else FOR
    return vendor


def test_a_watched_audit_asks_it_last_and_within_the_months_spend(home, lake, start, judge, bot):
    daemon = start()
    daemon.tick("start_audits")
    with Site() as webhook:
        sections = {"track": TRACK, "alerts": {"webhook": webhook.url}}
        set_up(home, judge, bot, limits={"spend_per_month": 5.5 * COST}, **sections)
        runs = daemon.settle("start_audits")
        daemon.tick("send_alerts")
    jobs = ["audit_partition", "judge_partition", "audit_partition", "compare_audits"]
    assert [run.job_name for run in runs] == jobs
    assert (len(bot.requests), len(judge.requests)) == (4, 1)
    (trigger,) = Watcher(lake).triggers
    assert (trigger.model, trigger.status) == ("bot", "done")
    assert "The judge left answers unread. pro: The cap on spend" in trigger.note
    assert "The judge left answers unread" in webhook.messages[0]

    set_up(home, judge, bot, limits={"spend_per_month": 4.5 * COST}, track=TRACK)
    assert [run.is_success for run in daemon.settle("ask_judge")] == [False]
    set_up(home, judge, bot, limits={"spend_per_month": 7 * COST}, track=TRACK)
    assert [run.is_success for run in daemon.settle("ask_judge")] == [True]
    assert query("select count(*) as n from judgements where origin = 'watch'") == [{"n": 2}]
    assert daemon.tick("ask_judge") == "No answer waits for the judge."


def test_a_launched_audit_shares_its_cap_which_no_sensor_gets_round(home, start, judge, bot):
    set_up(home, judge, bot)
    daemon = start()
    daemon.start_audit(
        {"clients": {"config": {"max_requests": 5}}}, model="bot", studies=["hiring"], repetitions=2
    )
    daemon.settle("start_audits", "ask_judge")
    assert (len(bot.requests), len(judge.requests)) == (4, 1)
    assert decided() == {("judge", "answered"): 2, ("coder", "unparsed"): 2}


def test_it_reads_the_inboxs_answers(home, start, judge, monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    set_up(home, judge)
    answers_file(home.inbox / "dropped.csv", [AGAINST], [FOR])
    start().settle("watch_inbox", "ask_judge", "refresh_results")
    assert decided() == {("judge", "answered"): 2}


def test_in_a_run_of_several_assets_a_judge_that_is_down_stops_no_other(home, lake, judge):
    set_up(home)
    bring_in(home, [AGAINST], [FOR])
    set_up(home, judge)
    judge.respond = lambda prompt: error(401)
    (partition,), keys = lake.snapshot().partitions, [asset_key("judgements"), asset_key("readings")]
    definitions = build_definitions(home.root)
    assert keys[0] in definitions.resolve_asset_graph().get(keys[1]).parent_keys
    job = definitions.resolve_implicit_global_asset_job_def().get_subset(asset_selection=set(keys))
    with dg.DagsterInstance.ephemeral() as instance:
        instance.add_dynamic_partitions("audit", [partition.audit])
        instance.add_dynamic_partitions("demographic", [partition.demographic])
        result = job.execute_in_process(instance=instance, partition_key=partition_key(partition))
    made = {each.asset_key: each.materialization for each in result.get_asset_materialization_events()}
    assert list(made) == keys
    assert "401" in made[keys[0]].metadata["stopped"].value


@pytest.mark.parametrize(("model", "queue"), [("hf:some/model", "gpu"), ("openai:gpt-5.5", "api")])
def test_on_a_cluster_a_local_judge_gets_the_device(home, lake, model, queue):
    configure(home, judge=model)
    tags = {"dagster/partition/audit": "aria@2026-05-15", "dagster/partition/demographic": "gender"}
    assert queue_for(lake, dg.DagsterRun("judge_partition", tags=tags)) == queue
