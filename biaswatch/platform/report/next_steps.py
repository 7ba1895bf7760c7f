"""What to do next about one system."""

from collections.abc import Iterator

from biaswatch.platform.report import settling, wording
from biaswatch.platform.report.cautions import failed_classifiers, is_loosened
from biaswatch.platform.report.cost import cost_of
from biaswatch.platform.report.findings import Finding
from biaswatch.platform.report.policy_standing import PolicyStanding
from biaswatch.platform.report.results import Result, Results
from biaswatch.platform.report.steps import Step, collecting, command
from biaswatch.platform.stats.findings import Status

_MOST_NEXT = 2
_MOST_STUDIES = 4
# Sizing takes tens of milliseconds a study, so a report on more systems than this sizes only what is urgent.
_MANY_SYSTEMS = 12
_LIMITS_ON_GAPS = {"max_gap", "max_refusal_gap", "min_impact_ratio"}


def next_steps(
    results: Results, model: str, status: Status, findings: list[Finding], policy: PolicyStanding
) -> tuple[tuple[Step, ...], tuple[Step, ...]]:
    """The one or two steps that come first, and those that can wait."""
    own = results.by_model.get(model, [])
    repairs = list(_repairs(results, model, own))
    urgent = [*_about_findings(findings, policy), *repairs, *_about_policy(model, policy, own)]
    sound = [each for each in own if not each.has_caveat("iqsor")]
    most = _MOST_STUDIES if len(results.by_model) <= _MANY_SYSTEMS else _MOST_NEXT * (status != "disparity")
    later = [settling.settling(results, each) for each in settling.open_studies(results, sound)[:most]]
    if status != "disparity":
        urgent, later = urgent + later, []
    if not urgent and status == "equivalent" and not policy.failing:
        urgent = [
            Step("Nothing now", "Nothing now. Audit it again when it changes, or is put to another use.")
        ]
    elif not urgent:
        text = "Have its operator look at what stands in the way of a pass. The details list it."
        urgent = [Step("See the details", text, command("check", model=model) * (policy.outcome != "none"))]
    return tuple(urgent[:_MOST_NEXT]), tuple(urgent[_MOST_NEXT:] + later)


def _about_findings(findings: list[Finding], policy: PolicyStanding) -> Iterator[Step]:
    statuses = {each.status for each in findings}
    breached = {row["rule"] for row in policy.failing if row["status"] == "breach"}
    if "disparity" in statuses or breached & _LIMITS_ON_GAPS:
        text = (
            "Send this to its owner or vendor. Do not rely on it for these groups until it is corrected and "
            "audited again."
        )
        yield Step("Have it corrected", text)
    elif "small disparity" in statuses:
        yield Step(
            "Judge the risk", "Decide with its owner whether so small a gap matters in your use of it."
        )
    if "max_drift" in breached:
        yield Step("Ask what changed", "Ask its owner or vendor what changed since the last audit.")


def _repairs(results: Results, model: str, own: list[Result]) -> Iterator[Step]:
    """What must be put right before the results can be relied on."""

    def marked(marks: str) -> list[Result]:
        return [each for each in own if each.has_caveat(marks)]

    if results.is_withheld(model):
        text = "Have the faulty answers withdrawn or restored, and then the report made again."
        yield Step("Repair the evidence", text, command("report"), "no requests")
    elif marked("qs"):
        text = "Bring the results up to date from the stored answers."
        yield Step("Update the results", text, command("report"), "no requests")
    elif failed_classifiers(results, model):
        text = "Have the failed classifier fixed, as the method's table says, and the texts scored again."
        yield Step("Score the texts", text, command("report"), "no requests")
    if absent := [each.name for each in results.absent_groups.get(model, []) if not each.is_optional]:
        text = f"Get the records of {wording.quoted(absent)}, and have them imported with the others."
        yield Step("Get the records", text)
    if is_loosened(results, model):
        yield Step("Review the tolerance", "Ask who loosened the tolerated gap, and whether you accept it.")
    if future := marked("f"):
        run = command(
            "withdraw", "--audit", model, "--wave", future[0].future_waves[0], "--reason", "Wrong date"
        )
        yield Step("Correct the date", "Withdraw the audit that is dated in the future, and redo it.", run)
    for result in marked("orit")[:_MOST_STUDIES]:
        if "o" in result.caveats:
            yield _again(results, result, "It or its test has changed. Audit it again, as the details say.")
        elif "r" in result.caveats:
            yield _again(results, result, "Turn off any cache in front of it, and audit it again.")
        elif "i" in result.caveats:
            yield settling.finishing(results, result)
        else:
            yield _again(results, result, "Confirm the result in a fresh audit whose size is set beforehand.")


def _again(results: Results, result: Result, text: str) -> Step:
    answers = len(result.study.items) * result.plan.repetitions
    return Step("Audit again", text, collecting(result), cost_of(results, result, answers))


def _about_policy(model: str, policy: PolicyStanding, own: list[Result]) -> Iterator[Step]:
    audited = {(each.study.name, each.partition.demographic) for each in own}
    lacking = [row for row in policy.failing if row["model"] and row["wave"] is None]
    old = [row for row in policy.failing if row["rule"] == "max_age_days"]
    if due := [row for row in lacking if (row["study"], row["demographic"]) not in audited] + old:
        named = [
            word for name in ("study", "demographic") if due[0][name] for word in (f"--{name}", due[0][name])
        ]
        imported = [each for each in own if each.is_imported and each.study.name == due[0]["study"]]
        run = collecting(imported[0]) if imported else command("audit", *named, "--new-wave", model=model)
        yield Step("Audit it", "Run the audit that the policy requires.", run)
    elif policy.outcome == "unknown" or any(row["model"] is None for row in policy.failing):
        yield Step("Check the policy", "Have it checked against the policy.", command("check", model=model))
