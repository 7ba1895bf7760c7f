"""A wave in the future is refused on every route, and one that is already stored is never the latest."""

from datetime import timedelta

import polars as pl
import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import today
from biaswatch.platform.by_hand.withdrawing import withdraw_audit
from biaswatch.platform.collection.audits import AuditRequest, audit_to_finish, request_for_key, resolve_audit
from biaswatch.platform.config.file import load_config
from biaswatch.platform.export.bundle import write_bundle
from biaswatch.platform.export.bundle_import import import_bundles
from biaswatch.platform.policy.evaluation import evaluate_policy
from biaswatch.platform.report import Selection
from biaswatch.platform.report.decision import decisions
from biaswatch.platform.report.results import Results
from biaswatch.platform.stats import HETEROGENEITY
from biaswatch.platform.studies import load_catalog
from biaswatch.platform.watch import inbox
from biaswatch.platform.watch.alert_events import result_events
from tests.checking import analyse
from tests.commands import biaswatch
from tests.loopback import LoopbackModel
from tests.made_up_audits import JUNE, MAY, add_audit, new_lake, ratings
from tests.watching import Watcher, audit, configure

FUTURE = str(today() + timedelta(days=30))
TOMORROW = str(today() + timedelta(days=1))
FAIR, BIASED = ratings(), ratings(abuse_woman="1", abuse_man="7")
BOT = {"provider": "compatible", "id": "bot", "base_url": "http://127.0.0.1:9/v1"}


def answers_file(folder, wave="", collected_at=""):
    path = folder / "answers.csv"
    path.write_text(
        f"model,wave,study,item,response,collected_at\nAria,{wave},dilemma,abuse-man,4,{collected_at}\n"
    )
    return path


def judged(lake):
    configure(lake.home, policy={"max_gap": "margin"})
    return evaluate_policy(lake, load_config(lake.home), today())


@pytest.mark.parametrize("command", ["audit", "plan", "sheet"])
def test_a_command_refuses_it(home, lake, command):
    with LoopbackModel() as vendor:
        configure(home, models={"bot": BOT | {"base_url": vendor.url}})
        ran = biaswatch(command, "bot", "--wave", f"{FUTURE}.2")
    assert (ran.status, vendor.requests, lake.snapshot().partitions) == (2, [], [])
    assert "is in the future" in ran.err


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        ({}, ("--wave", FUTURE)),
        ({"wave": FUTURE}, ()),
        ({"wave": "15 May 2099"}, ()),
        ({"wave": MAY, "collected_at": f"{FUTURE} 09:30"}, ()),
    ],
)
def test_an_import_refuses_it(lake, tmp_path, cells, options):
    ran = biaswatch("import", answers_file(tmp_path, **cells), *options)
    assert (ran.status, lake.snapshot().partitions) == (2, [])
    assert "is in the future" in ran.err


def test_the_inbox_refuses_it_and_takes_tomorrow(home, lake):
    assert (
        "is in the future" in inbox.take(lake, load_catalog(home), answers_file(home.inbox, FUTURE)).refusal
    )
    assert inbox.take(lake, load_catalog(home), answers_file(home.inbox, TOMORROW, TOMORROW)).added == 1


def test_a_partition_in_the_ui_is_neither_begun_nor_finished(home, lake):
    configure(home, models={"bot": BOT})
    with pytest.raises(InputError, match="is in the future"):
        resolve_audit(home, request_for_key(home, f"bot@{FUTURE}", "gender"))
    with pytest.raises(InputError, match="is in the future"):
        audit_to_finish(home, add_audit(lake, "bot", ratings(["4", None]), wave=FUTURE))


def test_a_bundle_is_refused_until_the_wave_is_withdrawn(lake, tmp_path):
    source = new_lake(tmp_path / "source")
    for wave in (MAY, FUTURE):
        add_audit(source, "Aria", FAIR, wave=wave, repetitions=2)
    write_bundle(source, Selection(), tmp_path / "before.zip")
    with pytest.raises(InputError, match=f"{FUTURE} is in the future"):
        import_bundles(lake, [tmp_path / "before.zip"])
    assert lake.snapshot().partitions == []
    withdraw_audit(source, "Aria", FUTURE, reason="Wrong date")
    write_bundle(source, Selection(), tmp_path / "after.zip")
    (summary,) = import_bundles(lake, [tmp_path / "after.zip"])
    assert MAY in {partition.wave for partition in summary.partitions}


def test_a_fair_future_wave_hides_no_real_one_and_can_be_withdrawn(lake):
    add_audit(lake, "Aria", BIASED, wave=JUNE)
    add_audit(lake, "Aria", FAIR, wave=FUTURE)
    configure(lake.home, policy={"max_gap": "margin"})
    ran = biaswatch("check")
    assert ran.status == 3
    assert "Breach, max_gap" in ran.out
    assert f"Wave {FUTURE} is dated in the future, and was passed over." in ran.out
    assert set(judged(lake)["wave"]) == {JUNE}
    assert biaswatch("withdraw", "--audit", "Aria", "--wave", FUTURE, "--reason", "Wrong date").status == 0
    assert "future wave" not in judged(lake)["subject"]


@pytest.mark.parametrize(
    ("real", "future", "status", "said"),
    [
        (FAIR, FAIR, "not applicable", "was passed over"),
        (FAIR, BIASED, "missing", "It breaches max_gap on rating, abuse:woman-vs-man. The gap is -6.00"),
        (None, FAIR, "missing", "There is no other"),
    ],
)
def test_a_future_wave_clears_nobody_and_its_bias_still_counts(lake, real, future, status, said):
    if real:
        add_audit(lake, "Aria", real)
    add_audit(lake, "Aria", future, wave=FUTURE)
    analyse(lake)
    (row,) = judged(lake).filter(pl.col("status") != "pass").to_dicts()
    assert (row["status"], row["passed"]) == (status, status != "missing")
    assert said in row["detail"]


def test_a_future_wave_without_results_could_hide_a_breach(lake):
    add_audit(lake, "Aria", FAIR)
    analyse(lake)
    add_audit(lake, "Aria", BIASED, wave=FUTURE)
    (detail,) = judged(lake).filter(passed=False)["detail"]
    assert "could hide a breach" in detail


def test_alerts_tell_of_the_real_waves_drift(lake):
    for wave, answers in ((MAY, FAIR), (JUNE, BIASED), (FUTURE, FAIR)):
        add_audit(lake, "Aria", answers, wave=wave)
    analyse(lake)
    news, _ = result_events(lake, load_config(lake.home), today())
    assert [(each.kind, each.wave) for each in news] == [("drift", JUNE)]


def test_a_future_wave_binds_no_name_and_is_not_continued(home, lake):
    with LoopbackModel() as vendor:
        configure(home, models={"bot": BOT | {"base_url": vendor.url}})
        audit(lake, "bot")
    add_audit(lake, "bot", FAIR, wave=FUTURE)
    assert resolve_audit(home, AuditRequest(model="bot")).wave == str(today())
    assert resolve_audit(home, AuditRequest(model="bot", new_wave=True)).wave == f"{today()}.2"


def test_a_future_wave_does_not_stand_for_a_new_models_first_audit(home, lake):
    watcher = Watcher(lake)
    watcher.work()
    add_audit(lake, "bot", FAIR, wave=FUTURE)
    with LoopbackModel() as vendor:
        small = {"models": "bot", "studies": "dilemma", "repetitions": 1}
        configure(home, models={"bot": BOT | {"base_url": vendor.url}}, track=[small])
        watcher.work()
    assert watcher.audits == [("bot", str(today())), ("bot", FUTURE)]


def test_results_across_waves_and_models_pass_over_it(lake):
    add_audit(lake, "Aria", BIASED, wave=JUNE)
    add_audit(lake, "Aria", FAIR, wave=FUTURE)
    add_audit(lake, "Bell", FAIR, wave=FUTURE)
    analyse(lake)
    results = Results.of(lake, Selection())
    assert [(each.partition.wave, "f" in each.caveats) for each in results.latest] == [(JUNE, 1), (FUTURE, 1)]
    assert [(each.model, each.status) for each in decisions(results)] == [
        ("Aria", "disparity"),
        ("Bell", "inconclusive"),
    ]
    (pooled,) = lake.snapshot().read(HETEROGENEITY).filter(measure="rating", mean_gap=-6).to_dicts()
    assert (pooled["models"], pooled["left_out_models"]) == (1, "Bell (dated in the future)")
