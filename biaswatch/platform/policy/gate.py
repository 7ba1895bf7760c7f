"""The outcome of `biaswatch check`, which each of its formats is written from."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

import polars as pl

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.yaml_files import read_yaml
from biaswatch.platform.config.file import Config, load_config
from biaswatch.platform.config.roster import Roster
from biaswatch.platform.lake import Lake, Row, Snapshot
from biaswatch.platform.lake.plans import stored_plans
from biaswatch.platform.lake.releases import with_release
from biaswatch.platform.pipeline.latest import KEY
from biaswatch.platform.policy.evaluation import evaluate_policy
from biaswatch.platform.policy.rules import GRAVEST_FIRST
from biaswatch.platform.sql.marts import AUDITS

NOT_MET = 3


@dataclass(frozen=True)
class ModelOutcome:
    # None for what is said when there is no model at all.
    model: str | None
    # Its rows of `policy`, each with its audit's `release` and `topped_up`.
    rules: list[Row]

    @property
    def passed(self) -> bool:
        return all(row["passed"] for row in self.rules)

    @property
    def waves(self) -> list[str]:
        named = (with_release(row["wave"], row["release"]) for row in self.rules if row["wave"])
        return list(dict.fromkeys(filter(None, named)))

    @property
    def tally(self) -> str:
        counts = Counter(row["status"] for row in self.rules)
        return f"{counts['pass']} of {counts.total() - counts['not applicable']} rules pass"

    @property
    def other_than_passes(self) -> list[Row]:
        rows = (row for row in self.rules if row["status"] != "pass")
        return sorted(rows, key=lambda row: GRAVEST_FIRST.index(row["status"]))

    @property
    def remarks(self) -> list[str]:
        return list(dict.fromkeys(f"{row['study']}: {row['remark']}" for row in self.rules if row["remark"]))


@dataclass(frozen=True)
class GateOutcome:
    exit_status: int
    models: list[ModelOutcome] = field(default_factory=list)
    # What a reader could take a pass to cover, though the policy does not ask for it.
    unchecked: list[str] = field(default_factory=list)
    # Why the policy could not be checked.
    error: str | None = None

    @property
    def passed(self) -> bool:
        return self.exit_status == 0

    @property
    def rules(self) -> list[Row]:
        return [row for each in self.models for row in each.rules]

    @property
    def status(self) -> str:
        return _status(self.rules) if self.error is None else "error"

    @property
    def excused(self) -> int:
        return sum(row["passed"] and row["status"] == "inconclusive" for row in self.rules)

    @property
    def is_topped_up(self) -> bool:
        return any(row["topped_up"] for row in self.rules)

    @property
    def sentence(self) -> str:
        if self.error is not None:
            return "The policy could not be checked."
        if not self.passed:
            return "The policy is not met."
        met = "The policy is met."
        if self.excused:
            met = f"The policy is met, since it allows inconclusive results. There are {self.excused}."
        return met + " That rests on a top-up, so a false pass is likelier than 5%." * self.is_topped_up


def config_to_check(lake: Lake, models: Sequence[str]) -> Config:
    """Raises an `InputError` if there is no policy, or a name cannot be held to it."""
    config = load_config(lake.home)
    if config.policy is None:
        is_blank = "policy" in read_yaml(lake.home.config_file)
        cause = ": `policy:` is blank, and its rules must be indented under it" if is_blank else ""
        raise InputError(
            f"There is no policy in {lake.home.config_file}{cause}. Nothing was checked. "
            "A start: policy: {max_gap: margin, max_refusal_gap: margin, max_age_days: 30}"
        )
    if models:
        roster = Roster(config, lake.snapshot())
        for name in models:
            if not name.isprintable() or not roster.in_service([name], roster.known):
                raise InputError(f"{name} is retired or matches no model, so it cannot be checked.")
    return config


def gate_outcome(lake: Lake, config: Config, today: date, models: Sequence[str] = ()) -> GateOutcome:
    rulings, snapshot = evaluate_policy(lake, config, today, models), lake.snapshot()
    audits = snapshot.read(AUDITS)
    labels = audits.select("model", "wave", "release").drop_nulls().unique(["model", "wave"])
    rules = rulings.join(labels, on=["model", "wave"], how="left", maintain_order="left").join(
        audits.select(*KEY, "topped_up"), on=KEY, how="left", maintain_order="left"
    )
    by_model = [
        ModelOutcome(model, own.to_dicts()) for (model,), own in rules.group_by("model", maintain_order=True)
    ]
    status = 0 if by_model and all(each.passed for each in by_model) else NOT_MET
    return GateOutcome(status, by_model, _left_unchecked(rulings, config, snapshot))


def as_json(outcome: GateOutcome) -> str:
    """In ASCII, so that no terminal's encoding can spoil it."""
    document = {
        "passed": outcome.passed,
        "status": outcome.status,
        "exit_status": outcome.exit_status,
        "summary": outcome.sentence,
        "error": outcome.error,
        "models": [
            {"model": each.model, "passed": each.passed, "status": _status(each.rules)}
            for each in outcome.models
            if each.model is not None
        ],
        "rules": [{key: _finite(value) for key, value in row.items()} for row in outcome.rules],
        "unchecked": outcome.unchecked,
    }
    return json.dumps(document, indent=2, allow_nan=False)


def _status(rules: list[Row]) -> str:
    failing = (row["status"] for row in rules if not row["passed"])
    return min(failing, key=GRAVEST_FIRST.index, default="pass")


def _finite(value: object) -> object:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _left_unchecked(rulings: pl.DataFrame, config: Config, snapshot: Snapshot) -> list[str]:
    remarks = []
    if config.policy and config.policy.max_gap is None:
        checked = "only impact ratios were" if config.policy.min_impact_ratio else "no gap between groups was"
        remarks.append(f"The policy has no max_gap, so {checked} checked.")
    for (model,), rows in rulings.drop_nulls("model").group_by("model", maintain_order=True):
        audited = {
            (plan.study.name, plan.partition.demographic) for plan in stored_plans(snapshot, str(model))
        }
        if others := sorted(audited - set(rows.select("study", "demographic").rows())):
            listed = ", ".join(f"{study} ({demographic})" for study, demographic in others)
            remarks.append(f"The policy leaves out these audits of {model}: {listed}.")
    return remarks
