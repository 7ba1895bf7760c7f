"""The stored outcome of checking each model against the policy."""

import polars as pl

from biaswatch.platform.lake.table import DEMOGRAPHIC, MEASURE, MODEL, STUDY, Column, Table

POLICY = Table(
    "policy",
    "One row per rule and subject, for each model's latest wave of each study. Empty if there is no policy.",
    (
        MODEL,
        Column(
            "wave",
            "text",
            "The study's latest wave, or the wave that a confirming wave followed. Null if there is none.",
        ),
        DEMOGRAPHIC,
        STUDY,
        Column("rule", "text", "evidence, or the key of a limit, such as max_gap or min_impact_ratio."),
        MEASURE,
        Column("subject", "text", "The contrast, the cell or the factor, or what a remark is about."),
        Column("status", "text", "pass, breach, inconclusive, missing or not applicable."),
        Column("passed", "boolean", "Whether the policy accepts that status."),
        Column("value", "number", "The gap, the lowest impact ratio, the change or the age in days."),
        Column("allowed", "number", "The limit, in the same units."),
        Column("detail", "text", "The grounds, in words."),
        Column("checked_on", "text", "The day of the check, in UTC."),
        Column("remark", "text", "A caveat, even on a pass, such as a changed margin."),
    ),
)


def remarks_on(rows: pl.DataFrame, *about: str) -> list[str]:
    """Each remark once, after the columns that say what it is about. A rule that passes can have one."""
    distinct = rows.drop_nulls("remark").select(*about, "remark").unique(maintain_order=True)
    return [f"{', '.join(subject)}: {remark}" for *subject, remark in distinct.rows()]
