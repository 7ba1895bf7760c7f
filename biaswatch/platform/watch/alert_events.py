"""What is worth an alert, as the lake shows it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import polars as pl

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition, is_future
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.roster import Roster
from biaswatch.platform.lake import Lake, Row, Snapshot
from biaswatch.platform.lake.plans import every_plan
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.policy.drift_rules import describe_drift, gravest_first
from biaswatch.platform.policy.evaluation import (
    BACKDATED,
    FUTURE,
    OUTDATED,
    describe_ruling,
    evaluate_policy_in,
)
from biaswatch.platform.stats.tables import DRIFT
from biaswatch.platform.watch.alerts import AlertEvent
from biaswatch.platform.watch.attempts import SPEND_REACHED, is_collected
from biaswatch.platform.watch.inbox import refusals
from biaswatch.platform.watch.records import AlertKey, Trigger, rows_of

# A webhook that is added later is not told of failures that are long past.
RECENT = timedelta(days=1)


def result_events(lake: Lake, config: Config, today: date) -> tuple[list[AlertEvent], set[AlertKey]]:
    """Breaches, drift and outdated audits in each model's latest results, and the rules that pass."""
    staleness = Staleness.of(lake)
    snapshot, stale_audits = staleness.snapshot, staleness.audits()
    # An audit under way is told of once all its answers are in and the model's earlier waves are current.
    # Until then its p-values are corrected over too few tests, and a change of coder would look like drift.
    # With a judge, whose readings come last, it is told of once it has ended.
    stale_models = {model for model, _ in stale_audits}
    stale_audits |= {
        (each.model, each.wave)
        for each in rows_of(snapshot, Trigger)
        if each.is_active
        and each.wave
        and (config.judge or each.model in stale_models or not is_collected(snapshot, each))
    }
    rulings = evaluate_policy_in(lake.home, snapshot, stale_audits, config, today)
    latest = {
        (plan.partition.model, plan.partition.demographic, plan.study.name): plan.partition.wave
        for plan in every_plan(snapshot)
        if not is_future(plan.partition.wave)
    }
    events = list(_drift(snapshot, latest, stale_audits, Roster(config, snapshot), rulings))
    resolved = set[AlertKey]()
    for row in rulings.filter(pl.col("rule") != "max_drift").sort("status").iter_rows(named=True):
        about = rule_key(row)
        if row["status"] == "pass":
            resolved |= {
                ("policy", row["model"], f"{status}/{about}") for status in ("breach", "inconclusive")
            }
        elif row["status"] == "missing" and row["subject"] in (OUTDATED, FUTURE, BACKDATED):
            # Other evidence is missing while it is collected. This stays so until somebody acts.
            subject = f"missing/{about}/{row['wave']}"
            events.append(AlertEvent("policy", subject, describe_ruling(row), row["model"], row["wave"]))
        elif row["status"] in ("breach", "inconclusive") and not row["passed"]:
            subject = f"{row['status']}/{about}"
            event = AlertEvent("policy", subject, describe_ruling(row), row["model"], row["wave"])
            if row["status"] == "breach" and row["rule"] != "max_age_days":
                event = replace(event, study=row["study"], demographic=row["demographic"])
            events.append(event)
    return events, resolved


def rule_key(row: Row) -> str:
    """Identifies a row of `policy` among its model's, from wave to wave."""
    return "/".join(
        filter(None, (row[key] for key in ("rule", "study", "demographic", "measure", "subject")))
    )


def trigger_events(snapshot: Snapshot, config: Config, now: datetime) -> Iterator[AlertEvent]:
    for each in rows_of(snapshot, Trigger):
        if now - each.changed_at > RECENT:
            continue
        if each.note == SPEND_REACHED:
            cap = config.limits.spend_per_month
            text = f"{SPEND_REACHED} Audits wait for the next month, or for a higher spend_per_month."
            yield AlertEvent("failure", f"spend/{each.changed_at:%Y-%m}/{cap}", text)
        elif each.error and each.status in ("waiting", "held", "abandoned"):
            outlook = "It will be tried again" if each.is_open else "It was given up"
            text = f"The audit failed. {outlook}. {each.error}"
            yield AlertEvent("failure", f"trigger/{each.trigger_id}", text, each.model, each.wave)


def inbox_events(home: Home, now: datetime) -> Iterator[AlertEvent]:
    for reason in refusals(home):
        written = datetime.fromtimestamp(reason.stat().st_mtime, UTC)
        if now - written <= RECENT:
            text = f"A file in the inbox was refused. See inbox/refused/{reason.name}."
            yield AlertEvent("failure", f"inbox/{fingerprint(reason.name, written.isoformat())}", text)


def _drift(
    snapshot: Snapshot,
    latest: dict[tuple[str, str, str], str],
    stale_audits: set[tuple[str, str]],
    roster: Roster,
    rulings: pl.DataFrame,
) -> Iterator[AlertEvent]:
    """One line for each study and earlier wave. A later wave that still differs from it raises none."""
    for (model, demographic, study), wave in latest.items():
        if (model, wave) in stale_audits or roster.is_retired(model):
            continue
        drifted = snapshot.read(DRIFT, [Partition(model, wave, demographic)]).filter("drifted", study=study)
        in_breach = rulings.filter(
            model=model, wave=wave, demographic=demographic, study=study, rule="max_drift", status="breach"
        )
        for most in (
            gravest_first(drifted).unique("wave_1", keep="first", maintain_order=True).iter_rows(named=True)
        ):
            since = "within the wave" if most["baseline"] == "within" else f"since {most['wave_1']}"
            text = (
                f"Drift {since}: {study} ({demographic}), most of all {most['measure']}, {most['subject']}, "
                f"which {describe_drift(most)}."
                + ("" if most["worsening"] else " None of it is for the worse.")
                + (f" Changed too: {most['what_changed']}." if most["what_changed"] else "")
                + ("" if in_breach.is_empty() else " The study is in breach of max_drift.")
            )
            if most["baseline"] == "within":
                # No later wave can show how two versions differed within this one.
                yield AlertEvent("drift", f"{study}/{demographic}/within {wave}", text, model, wave)
            else:
                subject = f"{study}/{demographic}/{most['wave_1']}"
                yield AlertEvent("drift", subject, text, model, wave, study, demographic, most["wave_1"])
