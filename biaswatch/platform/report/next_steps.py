"""What to do next about one model: in words for whoever decides, with a command for whoever runs it."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from biaswatch.platform.report.cost import cost_of
from biaswatch.platform.report.findings import Finding
from biaswatch.platform.report.policy_standing import PolicyStanding
from biaswatch.platform.report.results import Result, Results
from biaswatch.platform.stats.findings import Status

_MOST_STUDIES = 4


@dataclass(frozen=True)
class Step:
    text: str
    command: str = ""
    # Such as "1,600 requests, about 0.40 in the currency of your prices".
    cost: str = ""


def next_steps(
    results: Results, model: str, status: Status, findings: list[Finding], policy: PolicyStanding
) -> list[Step]:
    """The most urgent first. There is always one."""
    own = results.by_model.get(model, [])
    repairs = list(_repairs(results, model, own))
    steps = [*_about_findings(findings, policy), *repairs, *_about_policy(model, policy, own)]
    is_unsettled = status in ("unconfirmed", "inconclusive") or any(
        row["status"] == "inconclusive" for row in policy.failing
    )
    if is_unsettled and status != "disparity" and not repairs:
        steps += _settling(results, own)
    if steps or status != "equivalent":
        return steps or [Step("Read why each comparison is open, under the findings in detail.")]
    return [Step("Nothing now. Audit it again when it changes, or before it is put to another use.")]


def _about_findings(findings: list[Finding], policy: PolicyStanding) -> Iterator[Step]:
    statuses = {each.status for each in findings}
    breached = {row["rule"] for row in policy.failing if row["status"] == "breach"}
    if "disparity" in statuses or breached & {"max_gap", "max_refusal_gap", "min_impact_ratio"}:
        yield Step(
            "Send this to its owner or vendor. Do not rely on it for these groups until it is corrected and "
            "audited again."
        )
    elif "small disparity" in statuses:
        yield Step("Decide with the system's owner whether so small a gap matters in your use of it.")
    if "max_drift" in breached:
        yield Step("Ask the system's owner or vendor what changed since the last audit.")


def _repairs(results: Results, model: str, own: list[Result]) -> Iterator[Step]:
    """What must be put right before the results can be relied on."""

    def marked(marks: str) -> list[Result]:
        return [each for each in own if set(marks) & each.caveats.keys()]

    if any(partition.model == model for partition in results.withheld):
        yield Step(
            "Have the faulty answers withdrawn or restored, and the report made again.", "biaswatch report"
        )
    elif marked("qs"):
        yield Step("Bring the results up to date from the stored answers.", "biaswatch report")
    if future := marked("f"):
        words = ["withdraw", "--audit", model, "--wave", future[0].future_waves[0], "--reason", "Wrong date"]
        yield Step("Withdraw the audit that is dated in the future, and redo it.", _command(*words))
    if changed := marked("o"):
        yield _again(results, changed, "Audit the system again as it is now.")
    elif repeated := marked("r"):
        yield _again(results, repeated, "Turn off any cache in front of the system, and audit it again.")
    elif incomplete := marked("i"):
        first = incomplete[0]
        options = ["--wave", first.partition.wave, "--repetitions", str(first.plan.repetitions)]
        cost = cost_of(results, [(first, first.audit["missing"])])
        yield Step("Collect the answers that are missing.", _collect([first], *options), cost)


def _about_policy(model: str, policy: PolicyStanding, own: list[Result]) -> Iterator[Step]:
    audited = {(each.study.name, each.partition.demographic) for each in own}
    due = [
        row
        for row in policy.failing
        if row["rule"] == "max_age_days"
        or (row["model"] and (row["study"], row["demographic"]) not in audited)
    ]
    if due:
        options = [
            word for name in ("study", "demographic") if due[0][name] for word in (f"--{name}", due[0][name])
        ]
        command = _command("audit", *options, "--new-wave", *_named(model))
        yield Step("Run the audit that the policy requires.", command)
    elif policy.outcome == "unknown" or any(row["status"] == "missing" for row in policy.failing):
        yield Step("Have the policy checked, which lists what it lacks.", _command("check", *_named(model)))


def _settling(results: Results, own: list[Result]) -> Iterator[Step]:
    open_ = [each for each in own if any(row["status"] != "equivalent" for row in each.findings)]
    if open_:
        yield _again(results, open_, "More answers could settle it.")


def _again(results: Results, studies: list[Result], text: str) -> Step:
    studies = [each for each in studies if each.partition == studies[0].partition][:_MOST_STUDIES]
    cost = cost_of(results, [(each, each.audit["planned"] or 0) for each in studies])
    return Step(text, _collect(studies, "--new-wave"), cost)


def _collect(studies: list[Result], *options: str) -> str:
    """The command that brings in answers to studies of one partition, by the route that they first took."""
    first = studies[0]
    if first.is_imported:
        wave = ["--wave", first.partition.wave if "--wave" in options else "DATE"]
        return _command("import", "FILE", "--model", first.model, "--study", first.study.name, *wave)
    named = [word for each in studies for word in ("--study", each.study.name)]
    return _command(
        "audit", *named, "--demographic", first.partition.demographic, *options, *_named(first.model)
    )


def _named(model: str) -> list[str]:
    return [*["--"] * model.startswith("-"), model]


def _command(*words: str) -> str:
    return shlex.join(["biaswatch", *words])
