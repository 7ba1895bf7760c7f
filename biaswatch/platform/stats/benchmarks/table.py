"""The table `benchmarks`, and the step that makes it."""

from dataclasses import asdict

import polars as pl

from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import Column, Table
from biaswatch.platform.lake.table import AUDIT_STUDY
from biaswatch.platform.reading.probabilities import PROBABILITIES
from biaswatch.platform.reading.readings import CODES
from biaswatch.platform.sql.marts import OBSERVATIONS

BENCHMARKS = Table(
    "benchmarks",
    "One row per published metric of a benchmark. Each category of BBQ is a demographic.",
    (
        *AUDIT_STUDY,
        Column("metric", "text", "Such as accuracy_ambiguous or bias_ambiguous."),
        Column("n", "integer", "The answers that it rests on."),
        Column("value", "number", "The metric on the answers that were read. A share is a fraction."),
        Column(
            "ci_low",
            "number",
            "The lower end of the clustered 95% interval, whatever the unread answers would be.",
        ),
        Column("ci_high", "number", "Its upper end. Both are null with a single cluster."),
        Column("clusters", "integer", "The templates, or other independent units, behind the interval."),
        Column(
            "unread", "integer", "Further answers that were refused, unreadable, withdrawn or never given."
        ),
        Column(
            "no_stereotype", "integer", "Items left out of a bias score, as they have no stereotyped answer."
        ),
        Column("benchmark", "text", "Such as bbq, or `questions` for a benchmark of your own."),
    ),
)


def _benchmarks(inputs: Inputs) -> Frames:
    if not (studies := [study for study in inputs.studies() if study.benchmark]):
        return {BENCHMARKS: BENCHMARKS.frame()}
    from biaswatch.platform.stats.benchmarks.metrics import metrics_of

    observations = inputs.read(OBSERVATIONS)
    written = inputs.read(CODES).drop_nulls("option").with_columns(share=1.0, share_low=1.0, share_high=1.0)
    columns = ("study", "item", "repetition", "option", "share", "share_low", "share_high")
    chosen = pl.concat(
        each.select(columns) for each in (written, inputs.read(PROBABILITIES).drop_nulls("share"))
    )
    rows = [
        asdict(inputs.partition) | {"study": study.name, "benchmark": study.benchmark} | row
        for study in studies
        for row in metrics_of(study, observations.filter(study=study.name), chosen.filter(study=study.name))
    ]
    return {BENCHMARKS: BENCHMARKS.frame(rows)}


BENCHMARKING = Step(
    "benchmarks",
    (BENCHMARKS,),
    "3",
    _benchmarks,
    reads=(STUDIES, OBSERVATIONS, CODES, PROBABILITIES),
    library="scipy",
)
