"""The way from a page's answers to its result, through Dagster's assets and runs."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode

from biaswatch.assets.partitions import partition_key
from biaswatch.platform.inspection.trace import runs_behind, versions_behind
from biaswatch.platform.lake import COMPLETIONS, Row
from biaswatch.platform.lake.plans import Plan
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.readings import READINGS
from biaswatch.platform.sql.marts import OBSERVATIONS
from biaswatch.platform.stats.measures import REFUSAL
from biaswatch.web.subjects import Subject

_DOES = {
    "completions": "The answers were stored as they came, and are never changed.",
    "readings": "Each answer was read, and given its outcome.",
    "scores": "Each text was scored.",
    "observations": "Each reading became a value for its group.",
    "contrasts": "The two groups' values were compared.",
    "findings": "The comparison was corrected for all the others in the audit, and given its verdict.",
    "impact": "Each group's selection rate was compared with the highest.",
    "benchmarks": "The benchmark's published formula was applied.",
    "drift": "The two waves were compared.",
    "policy": "The result was held against the policy.",
}


@dataclass(frozen=True)
class Stage:
    asset: str
    does: str
    # In Dagster, relative to the UI's root.
    address: str
    run: str | None


@dataclass(frozen=True)
class Lineage:
    plan: Plan
    # Its row of `audits`.
    audit: Row
    stages: list[Stage]
    versions: dict[str, list[str]]


def lineage_of(subject: Subject, listed: Subject) -> Lineage:
    """`listed` is the wave whose answers the page lists. It is the subject's own, unless that is a change."""
    answers, pipeline = listed.answers, Pipeline()
    makers = {
        table.name: pipeline.maker_of(table)
        for table in (COMPLETIONS, READINGS, OBSERVATIONS, *subject.tables)
    }
    steps = {name: step.name for name, step in makers.items() if step}
    runs = runs_behind(answers, [])
    of_subject = runs_behind(
        subject.answers, [steps[each.name] for each in subject.tables if each.name in steps]
    )
    runs |= {step: run for step, run in of_subject.items() if step not in runs}
    assets = list(makers)
    if answers.study.is_scored and answers.measure != REFUSAL:
        assets.insert(2, f"scores/{answers.measure}")
    own = urlencode({"view": "partitions", "partition": partition_key(answers.partition)})
    stages = []
    for name in assets:
        step = makers.get(name)
        is_across = name == POLICY.name or (step and step.across_audits)
        address = f"assets/{quote(name)}?{'view=events' if is_across else own}"
        stages.append(Stage(name, _DOES[name.partition("/")[0]], address, runs.get(steps.get(name, name))))
    return Lineage(listed.result.plan, listed.result.audit, stages, versions_behind(answers))
