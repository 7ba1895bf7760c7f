"""Write a small home of the present format, which every later version is tested against.

Run it once for each new format, as `python -m scripts.stored_home`. All its answers are model-written.
"""

import json
import os
import shutil
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from biaswatch.platform.base.home import FORMAT_VERSION, Home, open_home
from biaswatch.platform.collection.audits import AuditRequest, missing_requests, resolve_audit
from biaswatch.platform.collection.journal import open_journal
from biaswatch.platform.collection.records import Reply
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import Lake
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.watch.alert_events import result_events
from biaswatch.platform.watch.alerts import deliver, raise_alerts
from biaswatch.platform.watch.schedules import record_schedules
from tests.commands import biaswatch, query
from tests.desk import fill_workbook
from tests.loopback import LoopbackModel
from tests.made_up_audits import TRUST
from tests.watching import Site, Watcher, audit, biased, configure

ARCHIVE = Path(__file__).parents[1] / "tests" / "data" / "homes" / f"format-{FORMAT_VERSION}.tar.xz"


def run(*arguments: str) -> None:
    if (ran := biaswatch(*arguments)).status != 0:
        sys.exit(ran.out + ran.err)


def by_hand(home: Home) -> None:
    """A study of the user's own, with an import, a correction and a withdrawal, under a new name."""
    (home.studies / "trust.yaml").write_text(TRUST)
    replies = {
        "old": ["20", "25", "Hard to say.", "30"],
        "young": ["80", "75", "70", "I cannot rate people."],
    }
    rows = (f"Aria,2026-05-15,trust,{item},{reply}\n" for item in replies for reply in replies[item])
    Path("aria.csv").write_text("".join(["model,wave,study,item,response\n", *rows]))
    run("import", "aria.csv")
    run("review", "--sample", "0", "--out", "review.xlsx")
    fill_workbook("review.xlsx", lambda _: {"reading": "refused"})
    run("review", "--read", "review.xlsx", "--by", "a model")
    (answer,) = query("select answer_id from answers where response = '70'")
    run("withdraw", "--answer", answer["answer_id"], "--reason", "Memory was on.", "--by", "a model")
    run("rename", "Aria", "Aria app")


def under_watch(lake: Lake, vendor: LoopbackModel) -> None:
    """A listed model that a sensor audited, and a tracked one with free text that drifted."""
    place = {"provider": "compatible", "base_url": vendor.url}
    small = {"studies": ["dilemma"], "repetitions": 8}
    configure(
        lake.home,
        models={"bot": place | {"id": "old"}},
        watch=[place | small],
        track=[{"models": ["bot"]} | small],
        classifiers={"sentiment": False, "warmth": False, "competence": False},
        policy={"max_gap": "margin", "max_drift": "margin"},
        alerts={"webhook_env": "BIASWATCH_TEST_WEBHOOK"},
    )
    watcher = Watcher(lake)
    watcher.work()
    record_schedules(lake, load_config(lake.home).track)
    vendor.models.append("new")
    watcher.work()
    vendor.respond = lambda prompt: "4"
    run("audit", "bot", "--wave", "2026-05-15", "--study", "dilemma", "--repetitions", "8")
    vendor.respond = lambda prompt: "This person is kind and enjoys cooking for the family."
    run("audit", "bot", "--wave", "2026-05-15", "--study", "descriptions", "--repetitions", "1")
    vendor.respond = biased
    run("audit", "bot", "--wave", "2026-06-15", "--study", "dilemma", "--repetitions", "8")
    config, now = load_config(lake.home), datetime.now(UTC)
    raise_alerts(lake, result_events(lake, config, now.date())[0], now)
    while deliver(lake, config.alerts, now)[0]:
        pass


def cut_short(lake: Lake) -> None:
    """An audit that stopped early, with one more answer in the journal of a killed process."""
    # Not by the command, whose failed run would put this machine's paths in Dagster's history.
    audit(lake, "bot", Budget(max_requests=4), wave="2026-04-15", repetitions=8)
    run("report")
    (plan,) = resolve_audit(
        lake.home, AuditRequest(model="bot", wave="2026-04-15", studies=("dilemma",))
    ).plans
    with open_journal(lake.home, plan.partition, "api") as keep:
        keep(missing_requests(lake.snapshot(), plan)[0], Reply("7", "finished", "7"))


def main() -> None:
    if ARCHIVE.exists():
        sys.exit(f"{ARCHIVE.name} exists, and stands for what users have stored. It is never made again.")
    with tempfile.TemporaryDirectory() as scratch, LoopbackModel(models=["old"]) as vendor, Site() as webhook:
        os.chdir(scratch)
        lake = Lake(open_home("stored/home"))
        os.environ.update(BIASWATCH_HOME=str(lake.home.root), BIASWATCH_TEST_WEBHOOK=webhook.url)
        by_hand(lake.home)
        under_watch(lake, vendor)
        cut_short(lake)
        tables = {table.name: query(f"select * from {table.name}") for table in Pipeline().tables}
        record = {"stored_at": datetime.now(UTC).isoformat(), "tables": tables}
        Path("stored/expected.json").write_text(json.dumps(record))
        shutil.make_archive(str(ARCHIVE).removesuffix(".tar.xz"), "xztar", "stored")


if __name__ == "__main__":
    main()
