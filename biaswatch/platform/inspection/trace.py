"""From a finding back to the answers, prompts, settings, decisions and runs behind it."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from biaswatch.platform.base import links
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.engine.steps import RUN
from biaswatch.platform.inspection.answer_sets import WAITING, WITHDRAWN, AnswerSet
from biaswatch.platform.lake import (
    COMPLETIONS,
    CORRECTIONS,
    PLANS,
    WITHDRAWALS,
    Row,
    Snapshot,
    Table,
)
from biaswatch.platform.lake.checks_table import CHECKS
from biaswatch.platform.lake.plans import Plan, plans_from, study_to_analyse
from biaswatch.platform.pipeline.provenance import classifier_versions, coder_versions
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.reading.readings import CODING
from biaswatch.platform.sql.marts import MODELLING
from biaswatch.platform.stats import CONTRASTING
from biaswatch.platform.stats.findings import with_status
from biaswatch.platform.stats.tables import CONTRASTS, FINDINGS, MARGIN_CHANGES, PROMPT_GAPS

FINDING_KEY = links.KEYS["finding"]


@dataclass(frozen=True)
class Trace:
    finding: Row
    plan: Plan
    # The two cells' current rows of `completions`, with their cell, reading and `values` of the measure.
    answers: pl.DataFrame
    corrections: pl.DataFrame
    withdrawals: pl.DataFrame
    # The readings of these answers that a judge model was asked for, each with its row of `judgements`.
    judgements: pl.DataFrame
    failed_checks: pl.DataFrame
    # The study's rows of the tables of these names.
    prompt_gaps: pl.DataFrame
    margin_changes: pl.DataFrame
    versions: dict[str, list[str]]
    # By step, the Dagster run that made its tables.
    runs: dict[str, str]
    # Whether the answers or the study changed after the finding was made.
    is_stale: bool


def findings_named(snapshot: Snapshot, words: Sequence[str]) -> pl.DataFrame:
    """The comparisons that match every word, the strongest first. Those with no verdict can be named too."""
    audit_wide = with_status(snapshot.read(FINDINGS)).select(*FINDING_KEY, "p_audit", "status")
    found = snapshot.read(CONTRASTS).join(audit_wide, on=FINDING_KEY, how="left", maintain_order="left")
    if found.is_empty():
        raise InputError("There are no findings yet. `biaswatch audit` or `biaswatch import` makes some.")
    if len(words) == len(FINDING_KEY) and len(
        exact := found.filter(**dict(zip(FINDING_KEY, words, strict=True)))
    ):
        return exact
    for word in words:
        found = _fitting(found, word)
    return found.sort("p_audit", nulls_last=True, maintain_order=True)


def _fitting(found: pl.DataFrame, word: str) -> pl.DataFrame:
    """A whole name wins over a part of one, or gpt-5 could never be told from gpt-5-mini."""
    # A line of the findings table can be pasted as it is, commas and all.
    wanted = word.strip(" ,").lower()
    columns = pl.col(*FINDING_KEY, "verdict", "status")
    names = columns.str.to_lowercase()
    whole = pl.any_horizontal(columns == word), pl.any_horizontal(names == wanted)
    for fits in (*whole, pl.any_horizontal(names.str.contains(wanted, literal=True))):
        if len(fitting := found.filter(fits)):
            return fitting
    if len(parts := wanted.split()) > 1:
        for part in parts:
            found = _fitting(found, part)
        return found
    if wanted in ("wave", "by", "prompt", "in", "spread"):
        return found
    choices = {name: found[name].unique(maintain_order=True) for name in FINDING_KEY}
    listed = (
        f"\n  {name}: {', '.join(values.head(12))}{', …' if len(values) > 12 else ''}"
        for name, values in choices.items()
    )
    raise InputError(f"No finding fits {word!r} as well as any words before it. There are:{''.join(listed)}")


def trace(staleness: Staleness, finding: Row) -> Trace:
    snapshot, catalog = staleness.snapshot, staleness.catalog
    partition = Partition(finding["model"], finding["wave"], finding["demographic"])

    def own(table: Table) -> pl.DataFrame:
        return snapshot.read(table, [partition]).filter(study=finding["study"])

    (plan,) = plans_from(own(PLANS))
    behind = AnswerSet.of_study(snapshot, partition, study_to_analyse(plan, catalog)).behind(finding)
    stored, key = behind.index(), ["item", "repetition", "side"]
    values = behind.observations().group_by(key).agg(values=pl.col("value").drop_nulls()).collect()
    answers = (
        stored.filter(~pl.col("outcome").is_in([WITHDRAWN, WAITING]))
        .join(values, on=key)
        .select("answer_id", "values", cell=pl.col("side").cast(pl.String))
        .join(
            behind.deciding_readings().select("answer_id", "outcome", "decided_by").collect(), on="answer_id"
        )
        .join(own(COMPLETIONS), on="answer_id")
        .sort("item", "repetition", "cell")
    )
    return Trace(
        finding,
        plan,
        answers,
        own(CORRECTIONS).join(answers, on="answer_id", how="semi", maintain_order="left"),
        own(WITHDRAWALS).join(stored, on="answer_id", how="semi", maintain_order="left"),
        behind.judgements(answers["answer_id"]),
        snapshot.read(CHECKS, [partition]).filter(~pl.col("passed")),
        own(PROMPT_GAPS),
        own(MARGIN_CHANGES),
        versions_behind(behind),
        runs_behind(behind, [CONTRASTING.name, FINDINGS.name]),
        bool(staleness.audits([partition])),
    )


def versions_behind(answers: AnswerSet) -> dict[str, list[str]]:
    snapshot, partitions = answers.snapshot, [answers.partition]
    classifiers = classifier_versions(snapshot, partitions)
    return {
        "study": [f"{answers.study.name}@{answers.study.version[:8]}"],
        "coder": coder_versions(snapshot, partitions),
        "classifier": [each for each in classifiers if each.startswith(f"{answers.measure}:")],
    }


def runs_behind(answers: AnswerSet, last_steps: Sequence[str]) -> dict[str, str]:
    """By step, in order, the Dagster run that made its tables: up to the marts, and then in `last_steps`."""
    steps = (CODING.name, f"scores/{answers.measure}", MODELLING.name, *last_steps)
    records = {step: answers.snapshot.made_from(step, answers.partition) or {} for step in steps}
    return {step: record[RUN] for step, record in records.items() if record.get(RUN)}
