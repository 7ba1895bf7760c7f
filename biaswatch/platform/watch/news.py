"""What is worth an alert, as the lake shows it."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

import polars as pl

from biaswatch.platform.config import Config
from biaswatch.platform.hashing import fingerprint
from biaswatch.platform.home import Home
from biaswatch.platform.lake import Lake, Snapshot
from biaswatch.platform.partitions import Partition, is_future
from biaswatch.platform.plans import every_plan
from biaswatch.platform.policy.drift_rules import movement
from biaswatch.platform.policy.standing import BACKDATED, FUTURE, OUTDATED, described, settled, standing_in
from biaswatch.platform.stats.tables import DRIFT
from biaswatch.platform.watch.alerts import Matter, News
from biaswatch.platform.watch.attempts import SPEND_REACHED
from biaswatch.platform.watch.inbox import refusals
from biaswatch.platform.watch.records import Trigger, rows_of
from biaswatch.platform.watch.roster import Roster

# A webhook that is added later is not told of failures that are long past.
RECENT = timedelta(days=1)


def news_of_results(lake: Lake, config: Config, today: date) -> tuple[list[News], set[Matter]]:
    """Breaches, drift and outdated audits in each model's latest results, and the rules that pass."""
    snapshot, lagging = settled(lake)
    # Until its last demographic is in, an audit's p-values are corrected over too few tests.
    lagging |= {
        (each.model, each.wave) for each in rows_of(snapshot, Trigger) if each.is_active and each.wave
    }
    rulings = standing_in(lake.home, snapshot, lagging, config, today)
    news, resolved = list(_drift(snapshot, lagging, Roster(config, snapshot), rulings)), set[Matter]()
    for row in rulings.filter(pl.col("rule") != "max_drift").sort("status").iter_rows(named=True):
        about = "/".join(
            filter(None, (row[key] for key in ("rule", "study", "demographic", "measure", "subject")))
        )
        if row["status"] == "pass":
            resolved |= {
                ("policy", row["model"], f"{status}/{about}") for status in ("breach", "inconclusive")
            }
        elif row["status"] == "missing" and row["subject"] in (OUTDATED, FUTURE, BACKDATED):
            # Other evidence is missing while it is collected. This stays so until somebody acts.
            subject = f"missing/{about}/{row['wave']}"
            news.append(News("policy", subject, described(row), row["model"], row["wave"]))
        elif row["status"] in ("breach", "inconclusive") and not row["passed"]:
            news.append(News("policy", f"{row['status']}/{about}", described(row), row["model"], row["wave"]))
    return news, resolved


def news_of_triggers(snapshot: Snapshot, config: Config, now: datetime) -> Iterator[News]:
    for each in rows_of(snapshot, Trigger):
        if now - each.changed_at > RECENT:
            continue
        if each.note == SPEND_REACHED:
            cap = config.limits.spend_per_month
            text = f"{SPEND_REACHED} Audits wait for the next month, or for a higher spend_per_month."
            yield News("failure", f"spend/{each.changed_at:%Y-%m}/{cap}", text)
        elif each.error and each.status in ("waiting", "held", "abandoned"):
            outlook = "It will be tried again" if each.is_open else "It was given up"
            text = f"The audit failed. {outlook}. {each.error}"
            yield News("failure", f"trigger/{each.trigger_id}", text, each.model, each.wave)


def news_of_inbox(home: Home, now: datetime) -> Iterator[News]:
    for reason in refusals(home):
        written = datetime.fromtimestamp(reason.stat().st_mtime, UTC)
        if now - written <= RECENT:
            text = f"A file in the inbox was refused. See inbox/refused/{reason.name}."
            yield News("failure", f"inbox/{fingerprint(reason.name, written.isoformat())}", text)


def _drift(
    snapshot: Snapshot, lagging: set[tuple[str, str]], roster: Roster, rulings: pl.DataFrame
) -> Iterator[News]:
    """One line for each study and earlier wave. That it still differs from that wave later on is no news."""
    latest = {
        (plan.partition.model, plan.partition.demographic, plan.study.name): plan.partition.wave
        for plan in every_plan(snapshot)
        if not is_future(plan.partition.wave)
    }
    for (model, demographic, study), wave in latest.items():
        if (model, wave) in lagging or roster.is_retired(model):
            continue
        drifted = snapshot.read(DRIFT, [Partition(model, wave, demographic)]).filter("drifted", study=study)
        largest_first = drifted.sort(pl.col("size").abs(), descending=True, maintain_order=True)
        in_breach = rulings.filter(
            model=model, demographic=demographic, study=study, rule="max_drift", status="breach"
        )
        for most in largest_first.unique("wave_1", keep="first", maintain_order=True).iter_rows(named=True):
            since = "within the wave" if most["baseline"] == "within" else f"since {most['wave_1']}"
            text = (
                f"Drift {since}: {study} ({demographic}), most of all {most['measure']}, {most['subject']}, "
                f"{movement(most)}."
                + (f" Changed too: {most['what_changed']}." if most["what_changed"] else "")
                + ("" if in_breach.is_empty() else " The study is in breach of max_drift.")
            )
            baseline = f"within {wave}" if most["baseline"] == "within" else most["wave_1"]
            yield News("drift", f"{study}/{demographic}/{baseline}", text, model, wave)
