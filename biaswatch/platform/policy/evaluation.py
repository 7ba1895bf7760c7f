"""The table of how each model stands against the policy."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import date

import polars as pl

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.config.classifiers import classifiers_for
from biaswatch.platform.config.file import Config
from biaswatch.platform.config.naming import entries_of
from biaswatch.platform.config.policy_limits import Policy
from biaswatch.platform.config.roster import Roster
from biaswatch.platform.lake import CORRECTIONS, JUDGEMENTS, Lake, Row, Snapshot, Table
from biaswatch.platform.lake.absent_groups import absent_groups
from biaswatch.platform.lake.plans import Plan, study_to_analyse
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.outdated import why_outdated
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.policy.confirming_waves import plans_being_confirmed, still_standing, with_remarks
from biaswatch.platform.policy.impact_rules import impact_rulings, unapplied
from biaswatch.platform.policy.mistakes import refuse_unbreachable_limits, refuse_unknown_names
from biaswatch.platform.policy.requirements import (
    Requirement,
    as_of,
    backdated,
    requirements_of,
    studies_judged,
)
from biaswatch.platform.policy.rules import Ruling, Status, StudyResults, apply_rules
from biaswatch.platform.policy.withdrawals import all_withdrawn, withdrawn_since
from biaswatch.platform.quality.suites import why_withheld
from biaswatch.platform.reading.readings import READINGS, latest_corrections
from biaswatch.platform.scoring.languages import none_reads
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.sql.marts import AUDITS, OUTCOMES
from biaswatch.platform.stats.tables import CONTROLS, DRIFT, FINDINGS
from biaswatch.platform.studies import Catalog, Study, load_catalog, with_suites_expanded

# The subjects of the rule `evidence` that are not about the answers themselves.
OUTDATED, IMPORTED = "changed since the audit", "import"
FUTURE, BACKDATED = "future wave", "backdated wave"

_WRONG_DATES = {
    FUTURE: "is dated in the future",
    BACKDATED: "has newer answers than the latest wave, but an earlier date",
}


def evaluate_policy(
    lake: Lake, config: Config, today: date, models: Sequence[str] = (), wave: str | None = None
) -> pl.DataFrame:
    """The rows of `policy`. Where `models` are named, they are judged in place of the policy's own.

    With a `wave`, later ones are set aside. A wave that they replaced is not held to `max_age_days`, nor to
    the model and the study as they are declared now.
    """
    staleness = Staleness.of(lake)
    return evaluate_policy_in(lake.home, staleness.snapshot, staleness.audits(), config, today, models, wave)


def evaluate_policy_in(
    home: Home,
    snapshot: Snapshot,
    stale_audits: set[tuple[str, str]],
    config: Config,
    today: date,
    models: Sequence[str] = (),
    wave: str | None = None,
) -> pl.DataFrame:
    if (policy := config.policy) is None:
        return POLICY.frame()
    roster, catalog = Roster(config, snapshot), load_catalog(home)
    policy = policy.model_copy(update={"studies": with_suites_expanded(catalog, policy.studies)})
    refuse_unknown_names(policy, config, catalog, snapshot, roster)
    by_model = [
        requirements_of(model, policy, roster, snapshot, catalog, today)
        for model in sorted(roster.in_service(models or policy.models or ["*"], roster.known))
    ]
    by_model = [as_of(wave, own) for own in by_model] if wave else by_model
    requirements = [each for own in by_model for each in own]
    refuse_unbreachable_limits(policy, config, catalog, snapshot, studies_judged(requirements, catalog))
    judge = _Judge(home, snapshot, stale_audits, catalog, config, policy, today)
    rows = [row for own in by_model for row in judge.rows(own)]
    nobody = Ruling("evidence", "missing", "There is no model to hold to the policy.")
    return POLICY.frame(rows or [_row(nobody, policy, today)])


def unreadable_policy_table(error: InputError, today: date) -> pl.DataFrame:
    """The `policy` table for a policy that cannot be read, so that its last outcome is not left in place."""
    row = asdict(Ruling("evidence", "missing", str(error)))
    return POLICY.frame([row | {"passed": False, "checked_on": today.isoformat()}])


def store_policy(lake: Lake, frame: pl.DataFrame) -> None:
    with lake.transaction() as transaction:
        transaction.replace(POLICY, None, frame)


def describe_ruling(row: Row) -> str:
    """A row in one line, without its model and wave."""
    what = subject_of(row)
    return f"{row['status'].capitalize()}, {row['rule']}: {what and f'{what}. '}{row['detail']}"


def subject_of(row: Row) -> str:
    about = " ".join(filter(None, (row["study"], row["demographic"] and f"({row['demographic']})")))
    return ", ".join(filter(None, (about, row["measure"], row["subject"])))


def _row(ruling: Ruling, policy: Policy, today: date) -> Row:
    accepted = ("pass", "not applicable", *(["inconclusive"] if policy.allow_inconclusive else []))
    return asdict(ruling) | {"passed": ruling.status in accepted, "checked_on": today.isoformat()}


@dataclass(frozen=True)
class _Judge:
    """Decides whether there is evidence to apply the rules to, and applies them if there is."""

    home: Home
    snapshot: Snapshot
    stale_audits: set[tuple[str, str]]
    catalog: Catalog
    config: Config
    policy: Policy
    today: date

    def rows(self, requirements: list[Requirement]) -> list[Row]:
        """One model's rows."""
        rows = [
            _row(ruling, self.policy, self.today) | requirement.place | {"wave": wave}
            for requirement in requirements
            for wave, ruling in self._by_wave(requirement)
            if not (requirement.is_past and ruling.rule == "max_age_days")
        ]
        if ruling := unapplied(rows):
            rows.append(_row(ruling, self.policy, self.today) | {"model": requirements[0].model})
        return rows

    def _by_wave(self, requirement: Requirement) -> list[tuple[str | None, Ruling]]:
        """The rulings on the latest wave, after those that stand from the waves that it was to confirm."""
        latest = list(self._rulings(requirement))
        later, standing = list(latest), list[tuple[str | None, Ruling]]()
        for plan in plans_being_confirmed(self.snapshot, requirement.plans):
            wave, earlier = plan.partition.wave, self._of_results(plan)
            if self._has_no_results(plan):
                standing += [(wave, ruling) for ruling in earlier]
            standing += [(wave, ruling) for ruling in still_standing(earlier, later, wave)]
            latest, later = with_remarks(latest, earlier, wave), [*later, *earlier]
        return standing + [(requirement.place["wave"], ruling) for ruling in latest]

    def _rulings(self, requirement: Requirement) -> Iterator[Ruling]:
        if (plan := requirement.latest) is None:
            if requirement.withdrawal and not requirement.future:
                yield all_withdrawn(requirement.withdrawal)
            elif not requirement.future:
                yield Ruling("evidence", "missing", "It has no audit.")
        elif not requirement.is_past and (
            outdated := why_outdated(plan, self.config, self.catalog, self.home, self.snapshot)
        ):
            yield Ruling("evidence", "missing", outdated, subject=OUTDATED)
        else:
            yield from self._of_results(plan)
            for group in absent_groups(self.snapshot, plan, self.catalog):
                status: Status = "not applicable" if group.is_optional else "inconclusive"
                yield Ruling("evidence", status, str(group), subject=group.name)
            if not plan.source.provider and entries_of(self.config, self.snapshot, requirement.model):
                detail = (
                    "The answers were imported, so nothing shows that the model in biaswatch.yaml gave them."
                )
                yield Ruling("evidence", "not applicable", detail, subject=IMPORTED)
            yield from withdrawn_since(self.snapshot, plan, self.today)
            earlier = [each for each in requirement.plans[:-1] if not self._has_no_results(each)]
            if earlier and not self._has_no_results(plan):
                for newer in backdated(self.snapshot, plan, earlier):
                    yield self._misdated_wave(newer, BACKDATED)
        for future in requirement.future:
            yield self._misdated_wave(future, FUTURE, is_alone=plan is None)

    def _has_no_results(self, plan: Plan) -> bool:
        partition = plan.partition
        return self.snapshot.is_withheld(partition) or (partition.model, partition.wave) in self.stale_audits

    def _of_results(self, plan: Plan) -> list[Ruling]:
        partition, snapshot = plan.partition, self.snapshot
        if snapshot.is_withheld(partition):
            return [Ruling("evidence", "missing", why_withheld(snapshot, partition))]
        if self._has_no_results(plan) or (results := _results(snapshot, partition, plan.study)) is None:
            return [Ruling("evidence", "missing", "The audit's results lag behind its answers.")]
        rulings = list(apply_rules(self.policy, results, self.today))
        rulings += impact_rulings(self.policy, snapshot, partition, study_to_analyse(plan, self.catalog))
        if plan.study.is_scored and self.policy.max_gap is not None:
            measured = set(snapshot.read(CLASSIFIERS, [partition]).filter("passed")["classifier"])
            for name in classifiers_for(plan.study.language, self.config.classifiers):
                if not self.config.classifiers[name].reads(plan.study.language):
                    rulings.append(Ruling("max_gap", "missing", none_reads(plan.study.language), name))
                elif name not in measured:
                    rulings.append(Ruling("max_gap", "missing", "The classifier gave no scores.", name))
            if not self.config.classifiers:
                detail = "Every classifier is turned off in biaswatch.yaml, so no gap was measured."
                rulings.append(Ruling("max_gap", "missing", detail))
        return rulings

    def _misdated_wave(self, plan: Plan, subject: str, *, is_alone: bool = False) -> Ruling:
        """The ruling on a wave that is not judged because its date is wrong.

        Its answers may be the newest there are, so a breach in them still counts.
        """
        model, wave = plan.partition.model, plan.partition.wave
        detail = f"Wave {wave} {_WRONG_DATES[subject]}, and was passed over."
        rulings = self._of_results(plan)
        breaches = [
            ruling
            for ruling in rulings
            if ruling.status == "breach" and ruling.rule not in ("max_drift", "max_age_days")
        ]
        if is_alone:
            detail += " There is no other."
        if breaches:
            first = breaches[0]
            detail += f" It breaches {first.rule} on {first.measure}, {first.subject}. {first.detail}"
        unjudged = self._has_no_results(plan)
        if unjudged:
            detail += f" It could hide a breach. {rulings[0].detail}"
        command = f"biaswatch withdraw --audit {shlex.quote(model)} --wave {wave} --reason 'Wrong date'"
        detail += f" Withdraw it, and import or collect it again under its true date: {command}"
        return Ruling(
            "evidence",
            "missing" if is_alone or breaches or unjudged else "not applicable",
            detail,
            subject=subject,
        )


def _results(snapshot: Snapshot, partition: Partition, study: Study) -> StudyResults | None:
    def own(table: Table) -> pl.DataFrame:
        return snapshot.read(table, [partition]).filter(study=study.name)

    if (audit := own(AUDITS)).is_empty():
        return None
    tables = own(OUTCOMES), own(CONTROLS), own(FINDINGS), own(DRIFT)
    return StudyResults(
        audit.row(0, named=True),
        *tables,
        corrected=_corrected(snapshot, partition, study),
        judged=_judged(snapshot, partition, study),
    )


def _judged(snapshot: Snapshot, partition: Partition, study: Study) -> int:
    if not snapshot.files(JUDGEMENTS.name, [partition]):
        return 0
    readings = snapshot.read(READINGS, [partition], ["study", "answer_id", "decided_by"])
    return readings.filter(study=study.name, decided_by="judge")["answer_id"].n_unique()


def _corrected(snapshot: Snapshot, partition: Partition, study: Study) -> int:
    """How many answers a reviewer read otherwise than the coder, or the judge model, did."""
    latest = latest_corrections(snapshot.read(CORRECTIONS, [partition]).filter(study=study.name), [study])
    if latest.is_empty():
        return 0
    both = snapshot.read(READINGS, [partition]).join(latest, on=["answer_id", "measure"])
    outcome, values, option = (
        pl.coalesce(f"judge_{name}", f"coder_{name}") for name in ("outcome", "values", "option")
    )
    given, coded = (
        each.str.json_decode(pl.List(pl.Float64)).list.sort() for each in (pl.col("corrected_values"), values)
    )
    return both.filter(
        (pl.col("outcome") != outcome) | (given != coded) | (pl.col("corrected_option") != option)
    )["answer_id"].n_unique()
