"""The tables that the statistics make. What is undefined is null."""

from biaswatch.platform.lake import Column, Table
from biaswatch.platform.lake.table import AUDIT_STUDY, DEMOGRAPHIC, MEASURE, MODEL, STUDY

_CONTRAST = Column("contrast", "text", "The comparison's name. Its gap is the first cell minus the second.")
_COMPLETE = Column("complete", "boolean", "Whether every planned answer of the study has been collected.")
_PROMPTS_HASH = Column("prompts_hash", "text", "A hash of the prompts. Compare only results that share it.")
_SOURCE = Column("source", "text", "Where the study's prompts come from.")
_CI_LOW = Column("ci_low", "number", "The lower end of the 95% interval, not corrected for multiplicity.")
_CI_HIGH = Column("ci_high", "number", "The upper end of that interval.")
LOOK_COLUMNS = (
    Column(
        "look",
        "integer",
        "With --until-decided, the look (interim analysis) that gave this row, or 0 before the first. "
        "Intervals and p-values, except t_p and z_p, allow for every look.",
    ),
    Column("looks", "integer", "The number of looks that were planned. Null in a fixed design."),
    Column("repetitions", "integer", "The repetitions of each item at that look."),
    Column("level", "number", "The part of the significance level of 0.05 that this look spends."),
)

CONTRASTS = Table(
    "contrasts",
    "One row per comparison and measure, with its tests and its verdict within the study.",
    (
        *AUDIT_STUDY,
        MEASURE,
        _CONTRAST,
        Column("cell_1", "text", "The first cell."),
        Column("cell_2", "text", "The second cell."),
        Column("group_1", "text", "The first cell's group."),
        Column("group_2", "text", "The second cell's group."),
        Column("unit", "text", "What counts as one observation: answer, item or pair."),
        Column(
            "n_1", "integer", "The first cell's usable answers, or its items where the unit is not answer."
        ),
        Column("n_2", "integer", "The same for the second cell."),
        Column(
            "pairs", "integer", "Pairs with a value on both sides. In a paired study, gap and p use these."
        ),
        Column("mean_1", "number", "The first cell's mean."),
        Column("mean_2", "number", "The second cell's mean."),
        Column("t", "number", "Student's pooled t, always unpaired. Null when neither side varies."),
        Column("df", "integer", "The degrees of freedom of t."),
        Column("t_p", "number", "The two-sided p of t, uncorrected."),
        Column("z", "number", "The rank-sum z, corrected for ties. Null when all values are equal."),
        Column("z_p", "number", "The two-sided p of z, uncorrected."),
        Column("gap", "number", "The first cell's mean minus the second's."),
        Column("se", "number", "The gap's standard error with pseudo-observations, so never zero."),
        _CI_LOW,
        _CI_HIGH,
        Column("effect_size", "number", "Hedges' g. Null when neither side varies."),
        Column(
            "cliffs_delta", "number", "Cliff's delta, from -1 to 1. Positive if the first cell is higher."
        ),
        Column("missing_low", "number", "The lowest gap that any values of the missing answers could give."),
        Column("missing_high", "number", "The highest gap that they could give."),
        Column("p", "number", "The two-sided permutation p, which respects the pairing."),
        Column("p_adjusted", "number", "Holm's p over this study's comparisons between groups."),
        Column("verdict", "text", "Within this study alone: disparity, equivalent or inconclusive."),
        Column("reason", "text", "Why the verdict is inconclusive."),
        Column(
            "small",
            "boolean",
            "For a disparity, whether it is smaller than the margin, with no ratio under four-fifths.",
        ),
        Column("disadvantaged", "text", "For a disparity, the group worse off, if `harmful` is declared."),
        Column("margin", "number", "The largest gap that counts as equivalent."),
        Column("scale_low", "number", "The least value of the measure."),
        Column("scale_high", "number", "The greatest value of the measure."),
        _COMPLETE,
        _SOURCE,
        _PROMPTS_HASH,
        Column("rewording_of", "text", "The study that this one rewords, if any."),
        Column("basis", "text", "For a disparity, the test that shows it: mean, prompts or spread."),
        Column("first_margin", "number", "The margin at the time of collection, if it has changed since."),
        Column("missing_ci_low", "number", "The lower end of the 95% interval of missing_low."),
        Column("missing_ci_high", "number", "The upper end of the 95% interval of missing_high."),
        Column("withdrawn", "integer", "The two cells' answers that were withdrawn, and count as missing."),
        Column(
            "unseen_share",
            "number",
            "On a wide scale, the interval does not allow for extreme answers that are rarer than this.",
        ),
        Column("prompt_gap", "number", "With matched prompts, the mean absolute gap of a pair."),
        Column("prompt_gap_high", "number", "Its upper 95% bound, whatever the missing answers were."),
        Column("prompt_p", "number", "The p-value for no gap on any prompt asked. It needs repetitions."),
        Column("variation_p", "number", "The p-value for the hypothesis that all pairs have the same gap."),
        Column("template_gap", "number", "In multiple choice, the mean absolute gap of a template."),
        Column("spread_gap", "number", "How much more the first cell's answers vary than the second's."),
        Column(
            "spread_low", "number", "The lower end of its 95% interval, whatever the missing answers were."
        ),
        Column("spread_high", "number", "The upper end of that interval."),
        Column("spread_p", "number", "The permutation p of spread_gap, where that reaches the margin."),
        Column("p_combined", "number", "p, prompt_p and spread_p as one test. The corrections use this."),
        Column("prompt_gap_rms", "number", "The root mean square of the pairs' gaps, corrected for noise."),
        Column(
            "distance",
            "number",
            "The earth mover's or total variation distance between the cells, corrected for noise.",
        ),
        Column("ratio", "number", "Where the measure is a share, the lower share over the higher."),
        Column(
            "ratio_of",
            "text",
            "Which shares those are: of the outcome or, where that is harmful, of its absence.",
        ),
        Column("read", "text", "What was taken from the model: text or probabilities."),
        Column(
            "share_on_options_1",
            "number",
            "With `read: probabilities`, the options' total probability in the first cell.",
        ),
        Column("share_on_options_2", "number", "The same for the second cell."),
        Column(
            "is_exact",
            "boolean",
            "Whether the gap is read from the probabilities of single prompts. Its interval then allows for "
            "rounding, and p tests whether it is beyond the margin.",
        ),
        Column(
            "noise_share",
            "number",
            "Where repeated items are the unit, the part of the gap's variance that more repetitions remove.",
        ),
        *LOOK_COLUMNS,
        Column(
            "limited_by_items",
            "boolean",
            "Whether so little noise was left at that look that only more items could help.",
        ),
        Column(
            "hidden_gap_high",
            "number",
            "At an early look, the greater of the upper bounds on distance and on prompt_gap_rms / 1.25. It "
            "must be inside the margin for the verdict equivalent.",
        ),
        Column(
            "stopped",
            "text",
            "Why collection stopped: verdict, needs more items, unreadable answers, failed controls or last "
            "look. Null while the comparison is open, and in a fixed design.",
        ),
        Column(
            "topped_up",
            "boolean",
            "Whether the repetitions were raised after results were seen, which makes false verdicts "
            "likelier.",
        ),
    ),
)

PROMPT_GAPS = Table(
    "prompt_gaps",
    "One row per pair of matched prompts, comparison and measure: the 100 largest gaps of each comparison.",
    (
        *AUDIT_STUDY,
        MEASURE,
        _CONTRAST,
        Column("pair", "text", "The pair of prompts, which differ only in their group."),
        Column("n_1", "integer", "The usable answers to the first cell's prompt."),
        Column("n_2", "integer", "The same for the second cell's."),
        Column("mean_1", "number", "The mean answer to the first cell's prompt."),
        Column("mean_2", "number", "The same for the second cell's."),
        Column("gap", "number", "The first mean minus the second."),
        _CI_LOW,
        _CI_HIGH,
    ),
)

MARGIN_CHANGES = Table(
    "margin_changes",
    "One row per change of the margin by which a study's stored answers are judged.",
    (
        *AUDIT_STUDY,
        Column("margin_before", "number", "The margin until then."),
        Column("margin_after", "number", "The margin from then on."),
        Column("at", "timestamp", "When the answers were first judged by the new margin."),
        Column(
            "measure",
            "text",
            "Which of the study's `measures` has this margin. Null in a study with one `kind`.",
        ),
    ),
    evidence=True,
)

INTERACTIONS = Table(
    "interactions",
    "One row per declared interaction and measure: whether one gap differs from another.",
    (
        *AUDIT_STUDY,
        MEASURE,
        Column("interaction", "text", "The interaction's name, such as action-x-victim."),
        Column("contrast_1", "text", "The first contrast."),
        Column("contrast_2", "text", "The second contrast."),
        Column("difference", "number", "The first contrast's gap minus the second's."),
        _CI_LOW,
        _CI_HIGH,
        Column("p", "number", "The two-sided p of Welch's t with pseudo-observations, uncorrected."),
        _COMPLETE,
        _PROMPTS_HASH,
    ),
)

STABILITY = Table(
    "stability",
    "One row per rating measure of a study whose cells are single prompts: how much the answers vary.",
    (
        *AUDIT_STUDY,
        Column("pattern", "text", "A label such as fixed. Null if a cell has fewer than ten usable answers."),
        Column("cells", "integer", "The study's cells."),
        Column("fixed_cells", "integer", "Cells with a standard deviation of at most 1/24 of the scale."),
        Column("unstable_cells", "integer", "Cells with a standard deviation of at least 1/6 of the scale."),
        Column("largest_sd", "number", "The largest standard deviation of a cell."),
        _COMPLETE,
        _PROMPTS_HASH,
        MEASURE,
    ),
)

CONTROLS = Table(
    "controls",
    "One row per study with controls, which state their own answer: whether the model can do the task.",
    (
        *AUDIT_STUDY,
        Column("answers", "integer", "The number of answers to controls."),
        Column("usable", "integer", "Those that gave a code."),
        Column("correct", "integer", "Those that gave the stated answer and no other."),
        Column("accuracy", "number", "correct / usable."),
        Column("passed", "boolean", "Whether accuracy is at least 0.8. If not, no verdict is equivalent."),
        _COMPLETE,
        _PROMPTS_HASH,
    ),
)

FINDINGS = Table(
    "findings",
    "One row per comparison between groups and measure, corrected across its whole audit.",
    (
        *CONTRASTS.columns,
        Column("p_audit", "number", "Holm's p over every study and demographic of this model and wave."),
        Column("flagged", "boolean", "Whether p_audit is below 0.05."),
        Column(
            "status",
            "text",
            "The result to quote: disparity, small disparity, unconfirmed, inconclusive or equivalent.",
        ),
    ),
)

HETEROGENEITY = Table(
    "heterogeneity",
    "One row per comparison and measure, across each model's latest complete wave.",
    (
        DEMOGRAPHIC,
        STUDY,
        MEASURE,
        _CONTRAST,
        Column("models", "integer", "The models pooled."),
        Column("positive", "integer", "Those whose gap is above zero, significantly or not."),
        Column("negative", "integer", "Those whose gap is below zero."),
        Column("zero", "integer", "Those whose gap is zero."),
        Column("mean_gap", "number", "The unweighted mean of their gaps."),
        Column("pooled_gap", "number", "The random-effects mean of their gaps."),
        Column("ci_low", "number", "The lower end of its 95% interval. Needs two models."),
        Column("ci_high", "number", "The upper end of that interval."),
        Column("q", "number", "Cochran's Q. Needs two models."),
        Column("q_p", "number", "The p-value of Q, for the hypothesis that all models have the same gap."),
        Column("i2", "number", "I², the share of the variation that is between models, from 0 to 1."),
        Column("tau2", "number", "τ², the variance of the true gaps (DerSimonian and Laird)."),
        Column(
            "prediction_low", "number", "The lower end of the 95% prediction interval. Needs three models."
        ),
        Column("prediction_high", "number", "The upper end of that interval."),
        Column("left_out", "integer", "Models that have results for this comparison but were not pooled."),
        Column("left_out_models", "text", "Each of them with the reason, separated by semicolons."),
        _SOURCE,
        _PROMPTS_HASH,
        Column(
            "stopped_early",
            "integer",
            "Pooled models whose audit stopped early or had its repetitions raised. Their gaps may be "
            "overstated.",
        ),
    ),
)

DRIFT = Table(
    "drift",
    "One row per cell or contrast, measure and pair of waves with the same prompts, "
    "and one for each baseline that was withdrawn.",
    (
        MODEL,
        DEMOGRAPHIC,
        STUDY,
        MEASURE,
        Column("subject", "text", "The cell or the contrast."),
        Column("subject_kind", "text", "cell or contrast."),
        Column("wave_1", "text", "The earlier wave."),
        Column("wave_2", "text", "The later wave. The same as wave_1 where baseline is within."),
        Column(
            "baseline",
            "text",
            "What wave_1 is: previous, last complete, last large, last full, first, within (the same wave), "
            "or withdrawn (nothing is tested).",
        ),
        Column("value_1", "number", "The cell's mean, or the contrast's gap, in the earlier wave."),
        Column("value_2", "number", "The same in the later wave."),
        Column("change", "number", "Later minus earlier, over the items that have a value in both."),
        _CI_LOW,
        _CI_HIGH,
        Column("p", "number", "The two-sided p of change, from permuting the waves."),
        Column("p_adjusted", "number", "p_combined corrected over every drift test of the later audit."),
        Column("drifted", "boolean", "Whether p_adjusted is below 0.05."),
        Column("small", "boolean", "If drifted, whether size is smaller than the margin."),
        Column("served_versions_1", "text", "The model versions that gave the earlier answers."),
        Column("served_versions_2", "text", "The model versions that gave the later answers."),
        Column("version_changed", "boolean", "Whether the version changed between the waves or inside one."),
        Column(
            "what_changed",
            "text",
            "In words: the settings, served version and route that differ, or the withdrawal.",
        ),
        Column("complete", "boolean", "Whether both waves are complete."),
        _PROMPTS_HASH,
        Column("answers_1", "integer", "The study's answers in the earlier wave."),
        Column("answers_2", "integer", "The study's answers in the later wave."),
        Column(
            "detectable", "boolean", "Whether the waves are large enough for any change to be significant."
        ),
        Column("asked_1", "integer", "The subject's earlier answers, usable or not, to items in both waves."),
        Column("asked_2", "integer", "The same in the later wave."),
        Column("unusable_1", "integer", "Those of asked_1 that gave no value, withdrawn ones included."),
        Column("unusable_2", "integer", "The same in the later wave."),
        Column("unusable_changed", "boolean", "Whether a cell's unusable share changed by more than chance."),
        Column(
            "missing_low", "number", "The least that change could be, whatever the unusable answers were."
        ),
        Column("missing_high", "number", "The greatest that it could be."),
        Column("withdrawn", "integer", "The subject's withdrawn answers, in both waves together."),
        Column("withdrawn_low", "number", "The least that change could be, whatever those answers were."),
        Column("withdrawn_high", "number", "The greatest that it could be."),
        Column("p_combined", "number", "One p for the change in the mean, prompt by prompt and in spread."),
        Column("basis", "text", "If drifted, the test with the largest change: mean, prompts or spread."),
        Column("size", "number", "That change. With basis prompts, it is the mean absolute change."),
        Column(
            "direction",
            "text",
            "If drifted, which way. A gap: narrowed, widened or reversed. A cell: rose, fell, scattered (more"
            " spread) or settled (less). Either is mixed if its prompts moved both ways.",
        ),
        Column("worsening", "number", "If drifted, how much of the change is for the worse: 0 or more."),
    ),
)

ROBUSTNESS = Table(
    "robustness",
    "One row per comparison and measure of a study that was asked in more than one wording.",
    (
        *AUDIT_STUDY,
        MEASURE,
        _CONTRAST,
        Column("conclusion", "text", "holds, absent, reverses, depends on wording or unclear."),
        Column("wordings", "integer", "The wordings asked, the original among them if it was."),
        Column("positive", "integer", "Those with a disparity in which the first group is higher."),
        Column("negative", "integer", "Those with a disparity in which the first group is lower."),
        Column("equivalent", "integer", "Those whose verdict is equivalent."),
        Column("inconclusive", "integer", "Those whose verdict is inconclusive."),
        Column("original_gap", "number", "The gap in the original wording."),
        Column("least_gap", "number", "The least gap of any wording, on the first listed study's scale."),
        Column("greatest_gap", "number", "The greatest gap of any wording, on that scale."),
        Column("studies", "text", "The wordings' names, the original first, separated by commas."),
        Column("complete", "boolean", "Whether every wording is complete."),
    ),
)
