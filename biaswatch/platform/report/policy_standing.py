"""Whether one model meets the policy, in a sentence."""

from dataclasses import dataclass
from typing import Literal

from biaswatch.platform.lake import Row
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.report import wording
from biaswatch.platform.report.results import Result, Results

# `unknown` is a policy that has not been checked against these results, or that leaves the model out.
Outcome = Literal["met", "not met", "unknown", "none"]

LIMITS = {
    "max_gap": "gaps between groups",
    "max_refusal_gap": "gaps in refusals",
    "min_impact_ratio": "unequal selection rates",
    "max_drift": "change between audits",
    "max_age_days": "an audit's age",
}


@dataclass(frozen=True)
class PolicyStanding:
    outcome: Outcome
    text: str
    # The rows of `policy` that were not passed, breaches first.
    failing: tuple[Row, ...] = ()


def standing_of(results: Results, own: list[Result], rulings: list[Row], *, is_set: bool) -> PolicyStanding:
    """`rulings` are the model's rows of `policy`, and `is_set` is whether that table has any at all."""
    if results.config and results.config.policy is None and not is_set:
        return PolicyStanding("none", "No policy is set.")
    if failing := sorted(
        (row for row in rulings if not row["passed"]), key=lambda row: row["status"] != "breach"
    ):
        return PolicyStanding("not met", f"Not met: {_why_not(failing)}.", tuple(failing))
    if not rulings:
        text = "The policy does not cover these results." if is_set else "The policy has not been checked."
        return PolicyStanding("unknown", text)
    judged = {(row["study"], row["demographic"]): row["wave"] for row in rulings}
    covered = [each for each in own if (each.study.name, each.partition.demographic) in judged]
    if not covered or any(
        _has_moved_on(each, judged[each.study.name, each.partition.demographic]) for each in covered
    ):
        return PolicyStanding("unknown", "The policy has not been checked against the present evidence.")
    if results.selection.waves or results.selection.demographics:
        whole = results.snapshot.read(POLICY).filter(model=rulings[0]["model"])
        if not whole["passed"].all():
            return PolicyStanding("not met", "Not met, on results that this narrowed report leaves out.")
    if any(row["status"] == "inconclusive" for row in rulings):
        return PolicyStanding("met", "Met, but only because the policy accepts results that cannot tell.")
    applied = [row["rule"] for row in rulings if row["status"] == "pass" and row["rule"] in LIMITS]
    if not applied:
        return PolicyStanding("met", "Met, though none of its limits applied to these results.")
    but = " It leaves out some of the studies." * (len(covered) < len(own))
    return PolicyStanding(
        "met", f"Met on {rulings[0]['checked_on']}: it is within the {_limits(applied)}.{but}"
    )


def _has_moved_on(result: Result, wave_judged: str | None) -> bool:
    return result.partition.wave != wave_judged or result.has_caveat("iqso")


def _why_not(failing: list[Row]) -> str:
    if breached := [row["rule"] for row in failing if row["status"] == "breach"]:
        return f"it breaks the {_limits(breached)}"
    if any(row["model"] is None for row in failing):
        return "the policy could not be applied"
    if any(row["status"] == "missing" for row in failing):
        return "evidence that the policy requires is missing or out of date"
    if unsettled := [row["rule"] for row in failing if row["rule"] in LIMITS]:
        return f"it is not shown to be within the {_limits(unsettled)}"
    return "too few of the answers are usable, or a group has none"


def _limits(rules: list[str]) -> str:
    names = [name for rule, name in LIMITS.items() if rule in rules]
    return f"limit{'s' * (len(names) > 1)} on {wording.listed(names, len(LIMITS))}"
