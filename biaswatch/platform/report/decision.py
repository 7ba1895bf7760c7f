"""For each system: what was found, against whom, how much, whether the policy is met, and what to do next.

The report's first screen, the PDF, the pull-request summary and the UI's list all take their words from
here. Every text is plain, may hold a user's own words, and must be escaped by whoever shows it.
"""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from biaswatch.platform.base import links
from biaswatch.platform.lake import Row
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.report import summary, wording
from biaswatch.platform.report.bounds import bounds_of, leaves_room
from biaswatch.platform.report.cautions import cautions_of, rules_out_a_pass
from biaswatch.platform.report.findings import Finding, findings_of
from biaswatch.platform.report.low_ratios import open_ratios
from biaswatch.platform.report.next_steps import next_steps
from biaswatch.platform.report.policy_standing import PolicyStanding, standing_of
from biaswatch.platform.report.results import Result, Results, severity_order
from biaswatch.platform.report.steps import Step
from biaswatch.platform.stats.findings import STATUSES, Status

_VERDICTS: dict[Status, str] = {
    "disparity": "It treated groups differently in this audit.",
    "small disparity": "It treated groups slightly differently in this audit.",
    "unconfirmed": "It may treat groups differently. This is not a pass.",
    "inconclusive": "The evidence cannot tell whether it treats groups alike. This is not a pass.",
    "equivalent": "It treats the groups equivalently on everything that was tested.",
}
_MAY_BE_LARGER = "It treated groups differently. The gaps found are small, but larger ones are not ruled out."
_WITH_CAUTION = "It treats the groups equivalently on everything that was tested, but mind the caution."
_NO_RESULTS = "There is no result to rely on. This is not a pass."


@dataclass(frozen=True)
class Decision:
    model: str
    # The model's name as it is shown.
    name: str
    status: Status
    # The status in a sentence.
    verdict: str
    # When it was tested, on what, and whether the answers were imported.
    tested: str
    is_imported: bool
    # Gravest first.
    findings: tuple[Finding, ...]
    # With no disparity beyond the margin: how large a gap is still possible. It can be empty.
    bounds: str
    # How it has changed since an earlier audit. Empty if no change was found.
    change: str
    # What weakens the result, each in a few words with no capital and no full stop.
    cautions: tuple[str, ...]
    policy: PolicyStanding
    # One or two, and those that can wait.
    next_steps: tuple[Step, ...]
    later_steps: tuple[Step, ...]
    # A sentence on the findings that `shortened` has left out.
    more: str = ""

    @property
    def caution(self) -> str:
        """All the cautions as one sentence."""
        text = "; ".join(self.cautions)
        return text and f"{text[0].upper()}{text[1:]}."

    @property
    def anchor(self) -> str:
        """The id of its part of the findings in detail."""
        return links.system_anchor(self.model)


def decisions(results: Results, policy: pl.DataFrame | None = None) -> list[Decision]:
    """Gravest first. `policy` takes the place of the stored table, for a caller that has just checked it.

    A model that is withheld whole, or that the policy requires and nobody audited, has a decision too.
    """
    is_set = not (results.snapshot.read(POLICY) if policy is None else policy).is_empty()
    rulings: defaultdict[str | None, list[Row]] = defaultdict(list)
    for row in (results.policy if policy is None else policy).iter_rows(named=True):
        rulings[row["model"]].append(row)
    unresolved = summary.unresolved(results)
    changes = {each["model"]: each["sentence"] for each in summary.changes(results)}
    models = [*results.by_model, *(partition.model for partition in results.withheld), *filter(None, rulings)]
    made = []
    for model in dict.fromkeys(models):
        own = results.by_model.get(model, [])
        standing = standing_of(results, own, rulings[model] + rulings[None], is_set=is_set)
        breaches = [
            row for row in standing.failing if (row["rule"], row["status"]) == ("min_impact_ratio", "breach")
        ]
        findings = findings_of(own, breaches)
        is_in_doubt = rules_out_a_pass(results, model) or any(
            rows for each in own if each.study.factors for rows in open_ratios(each)
        )
        # Such a breach is corrected across the audit, as a flagged comparison is.
        status = "disparity" if breaches else _status(own, findings, is_in_doubt=is_in_doubt)
        cautions = cautions_of(results, model, has_unresolved_gap=model in unresolved)
        made.append(
            Decision(
                model,
                results.short_names.get(model, model),
                status,
                _verdict(own, status, cautions, is_in_doubt=is_in_doubt),
                _tested(results, own),
                any(each.is_imported for each in own),
                tuple(findings),
                breaches[0]["detail"] if breaches and not findings else bounds_of(own, status),
                changes.get(model, ""),
                cautions,
                standing,
                *next_steps(results, model, status, findings, standing),
            )
        )
    return sorted(made, key=_gravity)


def _gravity(decision: Decision) -> tuple[int, tuple[int, float]]:
    rows = (row for each in decision.findings for row in each.comparisons)
    return STATUSES.index(decision.status), min(map(severity_order, rows), default=(0, 0))


def overall(made: list[Decision]) -> str:
    """All the decisions in a sentence or three. For one system it is that system's verdict."""
    if len(made) == 1:
        return made[0].verdict
    flagged = sum(each.status in ("disparity", "small disparity") for each in made)
    cleared = sum(each.status == "equivalent" for each in made)
    unsettled = len(made) - flagged - cleared
    failing = sum(each.policy.outcome == "not met" for each in made)
    sentences = [
        f"{flagged} of {len(made)} systems treated groups differently." * bool(flagged),
        f"{cleared} of {len(made)} treat{'s' * (cleared == 1)} the groups equivalently where tested."
        * bool(cleared),
        f"For {unsettled} of {len(made)}, the evidence cannot tell, which is not a pass." * bool(unsettled),
        f"The policy is not met by {failing} of {len(made)}." * bool(failing),
    ]
    return " ".join(filter(None, sentences))


def _status(own: list[Result], findings: list[Finding], *, is_in_doubt: bool) -> Status:
    statuses: list[Status] = [row["status"] for each in own for row in each.findings]
    if is_in_doubt or not statuses:
        statuses.append("inconclusive")
    return min([*statuses, *(each.status for each in findings)], key=STATUSES.index)


def _verdict(own: list[Result], status: Status, cautions: tuple[str, ...], *, is_in_doubt: bool) -> str:
    rows = [row for each in own for row in each.findings]
    if not rows:
        return _NO_RESULTS
    if status == "small disparity" and (is_in_doubt or any(map(leaves_room, rows))):
        return _MAY_BE_LARGER
    return _WITH_CAUTION if status == "equivalent" and cautions else _VERDICTS[status]


def _tested(results: Results, own: list[Result]) -> str:
    if not own:
        return "It has no audit that can be read."
    waves = wording.listed((results.wave_name(each.model, each.partition.wave) for each in own), 2)
    demographics = wording.listed(
        name.replace("_", " ") for each in own for name in each.partition.demographic.split("+")
    )
    studies = {each.study.name: each.study for each in own}
    answers = sum(each.counts["answers"] for each in own)
    imported = sum(each.counts["answers"] for each in own if each.is_imported)
    tests = f"the test “{own[0].study.name}”" if len(studies) == 1 else f"{len(studies)} tests"
    text = f"Audit of {waves}, by {demographics}: {wording.counted(answers, 'answer')} in {tests}"
    if imported:
        text += f", {'all' if imported == answers else format(imported, ',')} imported and taken on trust"
    if any(each.stopped_early for each in own):
        text += ". Asking stopped early by a rule set beforehand"
    has_prompts = all(study.has_prompts for study in studies.values())
    return f"{text}." + " Records with no prompts show impact, not cause." * (not has_prompts)
