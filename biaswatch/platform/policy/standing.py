"""What the policy requires of each model, and the table of how each stands."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import date

import polars as pl

from biaswatch.platform.analysis import stale_partitions, stale_targets
from biaswatch.platform.config import Config
from biaswatch.platform.errors import InputError
from biaswatch.platform.lake import Lake, Snapshot, Table
from biaswatch.platform.orders import select_studies
from biaswatch.platform.partitions import Partition
from biaswatch.platform.plans import Plan, stored_plans
from biaswatch.platform.policy.limits import Policy
from biaswatch.platform.policy.rules import Results, Row, Ruling, apply_rules
from biaswatch.platform.policy.table import POLICY
from biaswatch.platform.quality.suites import why_withheld
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.sql.marts import AUDITS, OUTCOMES
from biaswatch.platform.stats import CROSS_AUDIT_STEPS
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.platform.stats.tables import CONTROLS, DRIFT, FINDINGS
from biaswatch.platform.studies import Catalog, load_catalog
from biaswatch.platform.watch.roster import Roster


def settled(lake: Lake) -> tuple[Snapshot, set[tuple[str, str]]]:
    """A snapshot, and each model and wave whose results in it cannot be relied on."""
    # In this order, a partition that arrives between the two has no findings yet, and so counts as lagging.
    stale, snapshot, catalog = stale_partitions(lake), lake.snapshot(), load_catalog(lake.home)
    stale += [each for step in CROSS_AUDIT_STEPS for each in stale_targets(step, snapshot, catalog) if each]
    # One demographic holds back its whole audit, across which p_audit is corrected.
    return snapshot, {(partition.model, partition.wave) for partition in stale}


def standing(lake: Lake, config: Config, today: date) -> pl.DataFrame:
    """The rows of `policy`."""
    return standing_in(*settled(lake), load_catalog(lake.home), config, today)


def standing_in(
    snapshot: Snapshot, lagging: set[tuple[str, str]], catalog: Catalog, config: Config, today: date
) -> pl.DataFrame:
    if (policy := config.policy) is None:
        return POLICY.frame()
    roster, rows = Roster(config, snapshot), []
    for model in _models(policy, config, roster):
        for (study, demographic), plan in _required(model, policy, roster, snapshot, catalog).items():
            place = {"model": model, "wave": plan and plan.partition.wave, "demographic": demographic}
            rulings = _rulings(plan, policy, config, snapshot, lagging, today)
            rows += [_row(ruling, policy, today) | place | {"study": study} for ruling in rulings]
    if not rows:
        rows.append(
            _row(Ruling("evidence", "missing", "There is no model to hold to the policy."), policy, today)
        )
    _refuse_unknown_measures(policy, config, catalog, snapshot)
    return POLICY.frame(rows)


def unreadable(error: InputError, today: date) -> pl.DataFrame:
    """A policy that cannot be read must not leave its last outcome standing."""
    row = asdict(Ruling("evidence", "missing", str(error)))
    return POLICY.frame([row | {"passed": False, "checked_on": today.isoformat()}])


def store_standing(lake: Lake, frame: pl.DataFrame) -> None:
    with lake.transaction() as transaction:
        transaction.replace(POLICY, None, frame)


def described(row: Row) -> str:
    """A row in one line, without its model and wave."""
    about = " ".join(filter(None, (row["study"], row["demographic"] and f"({row['demographic']})")))
    what = ", ".join(filter(None, (about, row["measure"], row["subject"])))
    return (
        f"{row['status'].capitalize()}, {row['rule']}: " + (f"{what}. " if what else "") + str(row["detail"])
    )


def _row(ruling: Ruling, policy: Policy, today: date) -> Row:
    accepted = ("pass", "not applicable", *(["inconclusive"] if policy.allow_inconclusive else []))
    return asdict(ruling) | {"passed": ruling.status in accepted, "checked_on": today.isoformat()}


def _models(policy: Policy, config: Config, roster: Roster) -> list[str]:
    known = [
        *roster.stored,
        *roster.configured,
        *(name for each in config.track for name in roster.tracked(each)),
    ]
    return sorted(roster.in_service(policy.models or ["*"], known))


def _required(
    model: str, policy: Policy, roster: Roster, snapshot: Snapshot, catalog: Catalog
) -> dict[tuple[str | None, str | None], Plan | None]:
    """Each study and demographic that the model answers for, with its latest plan if it has one."""
    asked = [(track.studies, track.demographics) for track in roster.tracks_of(model)]
    asked += [(policy.studies, policy.demographics)] if policy.studies else []
    latest: dict[tuple[str | None, str | None], Plan | None] = {
        (study.name, study.demographics[0]): None
        for each in asked
        for study in select_studies(catalog, *each)
    }
    latest |= {(plan.study.name, plan.partition.demographic): plan for plan in stored_plans(snapshot, model)}
    kept = {
        (study, demographic): plan
        for (study, demographic), plan in latest.items()
        if study in (policy.studies or [study]) and demographic in (policy.demographics or [demographic])
    }
    covered = {demographic for _, demographic in kept}
    kept |= {(None, demographic): None for demographic in policy.demographics if demographic not in covered}
    return kept or {(None, None): None}


def _rulings(
    plan: Plan | None,
    policy: Policy,
    config: Config,
    snapshot: Snapshot,
    lagging: set[tuple[str, str]],
    today: date,
) -> Iterator[Ruling]:
    if plan is None:
        yield Ruling("evidence", "missing", "It has no audit.")
    elif snapshot.is_withheld(plan.partition):
        yield Ruling("evidence", "missing", why_withheld(snapshot, plan.partition))
    elif (plan.partition.model, plan.partition.wave) in lagging or (
        results := _results(snapshot, plan.partition, plan.study.name)
    ) is None:
        yield Ruling("evidence", "missing", "The audit's results lag behind its answers.")
    else:
        yield from apply_rules(policy, results, today)
        if plan.study.kind == "free_text" and policy.max_gap is not None:
            measured = set(snapshot.read(CLASSIFIERS, [plan.partition]).filter("passed")["classifier"])
            for name in (name for name in config.classifiers if name not in measured):
                yield Ruling("max_gap", "missing", "The classifier gave no scores.", name)


def _results(snapshot: Snapshot, partition: Partition, study: str) -> Results | None:
    def own(table: Table) -> pl.DataFrame:
        return snapshot.read(table, [partition]).filter(study=study)

    if (audit := own(AUDITS)).is_empty():
        return None
    return Results(audit.row(0, named=True), own(OUTCOMES), own(CONTROLS), own(FINDINGS), own(DRIFT))


def _refuse_unknown_measures(policy: Policy, config: Config, catalog: Catalog, snapshot: Snapshot) -> None:
    """A misspelt measure would be held to its margin, and not to the limit that was meant."""
    named = {
        name for limit in (policy.max_gap, policy.max_drift) if isinstance(limit, dict) for name in limit
    }
    known = {
        REFUSAL,
        *config.classifiers,
        *(study.measure for study in catalog.values() if study.kind != "free_text"),
    }
    if named - known and (unknown := named - known - set(snapshot.read(FINDINGS)["measure"])):
        raise InputError(
            f"The policy names no such measure as {min(unknown)!r}. There are {', '.join(sorted(known))}."
        )
