"""The table `impact`, and the step that makes it."""

from dataclasses import asdict

from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import Column, Table
from biaswatch.platform.lake.table import AUDIT_STUDY, MEASURE
from biaswatch.platform.sql.marts import AUDITS, OBSERVATIONS
from biaswatch.platform.stats.sequential.looks import looks_by_study
from biaswatch.platform.stats.tables import LOOK_COLUMNS

IMPACT = Table(
    "impact",
    "One row per level of a factor or combination of levels, with its selection rate and impact ratio.",
    (
        *AUDIT_STUDY,
        MEASURE,
        Column("stratum", "text", "A value of the study's `by`. Null for all of them together."),
        Column("factor", "text", "A factor, a combination such as sex+race, or else the demographic."),
        Column("group_name", "text", "A level, or levels such as woman+black, or unknown."),
        Column("n", "integer", "The group's answers that were read. A refusal counts, as not selected."),
        Column(
            "selected", "number", "How many of them were selections. With probabilities, the expected count."
        ),
        Column("rate", "number", "The selection rate, or for a score the scoring rate: selected over n."),
        Column("highest_group", "text", "The group with the highest rate. Null if nobody was selected."),
        Column("ratio", "number", "The rate over the highest group's. Null for the unknown group."),
        Column("ratio_low", "number", "The lower end of the 95% interval, whatever the unread answers were."),
        Column("ratio_high", "number", "The upper end, which holds for all the factor's groups at once."),
        Column("verdict", "text", "How the interval compares with 0.8: below, meets or inconclusive."),
        Column("reason", "text", "Why the verdict is inconclusive, or why there is none."),
        Column("share_of_data", "number", "The group's share of the stratum's answers, unknown included."),
        Column("median", "number", "For a score or a rating, the median of all the stratum's answers."),
        Column("reference_ratio", "number", "The rate over that of the `reference` group. It can exceed 1."),
        Column("reference_ratio_low", "number", "The lower end of that ratio's 95% interval."),
        Column("reference_ratio_high", "number", "Its upper end. Null if it has none."),
        Column("selected_when", "text", "What counts as selected, such as: above the median."),
        Column("cases", "integer", "The independent cases behind the rate: people, prompts or clusters."),
        Column("names", "integer", "How many names signal the group. Null if the study has none."),
        Column("refused", "integer", "The answers among n that were refused or filtered."),
        Column(
            "unread", "integer", "Answers that are not in n: unparsed, truncated, withdrawn or never given."
        ),
        Column("withdrawn", "integer", "Those of the unread answers that were withdrawn."),
        Column("tied", "integer", "The scores among n that equal the median."),
        Column("worst_ratio", "number", "The lowest ratio that unread, refused and tied answers allow."),
        *LOOK_COLUMNS,
    ),
)


def _impact(inputs: Inputs) -> Frames:
    from biaswatch.platform.stats.impact.rows import impact_rows

    place, observations = asdict(inputs.partition), inputs.read(OBSERVATIONS)
    looks = looks_by_study(inputs.read(AUDITS))
    rows = [
        place | row
        for study in inputs.studies()
        for row in impact_rows(study, observations, looks.get(study.name, ()))
    ]
    return {IMPACT: IMPACT.frame(rows)}


RATIOS = Step("impact", (IMPACT,), "4", _impact, reads=(OBSERVATIONS, AUDITS, STUDIES), library="scipy")
