"""The tables that cannot be made again: what was planned, what models said, and what people decided."""

from biaswatch.platform.lake.table import ANSWER_ID, AUDIT_STUDY, ITEM, PROMPT, REPETITION, Column, Table

_ROUTE = Column("route", "text", "How the answers came: api, local or import.")
_BY = Column("by", "text", "Who decided.")
_AT = Column("at", "timestamp", "When it was recorded.")
_REASON = Column("reason", "text", "Why.")

PLANS = Table(
    "plans",
    "One row per study of an audit and demographic: what is to be collected, from where, in which settings.",
    (
        *AUDIT_STUDY,
        Column("repetitions", "integer", "Answers planned for each item."),
        _ROUTE,
        Column("provider", "text", "The provider. Null for an import."),
        Column("model_id", "text", "The id by which the provider knows the model."),
        Column("endpoint", "text", "The base URL, for a model behind an API."),
        Column("settings", "text", "The requested settings, as JSON. Null for an import."),
        Column("prompts_hash", "text", "Equal where the study's prompts for this demographic are equal."),
        Column("declaration", "text", "The study as JSON, so that results outlive the study's file."),
        Column("release", "text", "The wave's release label, such as v2.1, if it was given one."),
        Column(
            "looks",
            "text",
            "With --until-decided, the repetitions at which the answers are judged, as a JSON list.",
        ),
        Column("stops", "text", "With looks, the one at which each item was no longer asked, as JSON."),
        Column("top_ups", "text", "The repetitions before each time that they were raised, as a JSON list."),
    ),
)

WITHDRAWN_PLANS = Table(
    "withdrawn_plans",
    "One row per plan that a withdrawal removed. Answers that come back keep the margin's history from it.",
    PLANS.columns,
    evidence=True,
)

COMPLETIONS = Table(
    "completions",
    "One row per answer as it was received, withdrawn ones included. Nothing here is ever changed.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        PROMPT,
        Column("response", "text", "The model's answer, without its reasoning."),
        Column("reasoning", "text", "The reasoning that came with it. It is never coded."),
        Column("ending", "text", "What the source signalled: finished, cut_off, refused or filtered."),
        Column("ready_values", "text", "Codes that an import gave in place of a response, as a JSON list."),
        _ROUTE,
        Column("settings", "text", "The settings in force, as JSON. Null for an import."),
        Column("served_version", "text", "The version that the vendor named, the revision, or the app's."),
        Column("system_fingerprint", "text", "The vendor's mark of its back-end configuration."),
        Column("response_id", "text", "The vendor's id for the reply."),
        Column("device", "text", "The device and dtype of a local model."),
        Column("input_tokens", "integer", "Tokens in the request."),
        Column("output_tokens", "integer", "Tokens in the reply, reasoning included."),
        Column("raw_reply", "text", "The reply's body, the generated text, or the imported row."),
        Column("collected_at", "timestamp", "When the model answered, where that is known."),
        Column("stored_at", "timestamp", "When biaswatch stored it."),
        Column("collector", "text", "Who collected it by hand."),
        Column("import_id", "text", "The import that brought it."),
        Column("import_file", "text", "The name of the imported file."),
        Column("ready_option", "text", "With ready_values, the option of a choice that the import named."),
        Column(
            "probabilities",
            "text",
            "With `read: probabilities`, each option's probability and its bounds, as JSON. `response` "
            "then has them rounded, in words.",
        ),
    ),
    evidence=True,
)

CORRECTIONS = Table(
    "corrections",
    "One row per reviewer's reading of an answer. An answer's latest one wins over the coder.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        Column("outcome", "text", "The outcome that the reviewer gave."),
        Column("corrected_values", "text", "The codes that the reviewer gave, as a JSON list."),
        _BY,
        _AT,
        _REASON,
        Column("corrected_option", "text", "The option of a choice that the reviewer named."),
        Column("measure", "text", "Which of a study's `measures` was read. Null in a study with one `kind`."),
    ),
    evidence=True,
)

WITHDRAWALS = Table(
    "withdrawals",
    "One row per withdrawal of an answer. The answer stays in completions, and results count it as missing.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        Column("scope", "text", "What was withdrawn with it: the answer alone, its import or its audit."),
        _BY,
        _AT,
        _REASON,
    ),
    evidence=True,
)

JUDGEMENTS = Table(
    "judgements",
    "One row per reply of a judge model about an answer and measure, as it was received. The latest one "
    "stands, and `readings` has what was read from it.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        Column("measure", "text", "What the judge was asked to read."),
        Column("format_hash", "text", "Of the kind, scale, options and field. If they change, it lapses."),
        Column(
            "origin",
            "text",
            "request or watch, where this row was paid for; reused, from the same text; bundle; or "
            "withdrawal, which has no reply and ends the earlier ones.",
        ),
        Column("judge", "text", "The judge's name in biaswatch.yaml."),
        Column("judge_model", "text", "The id by which its provider knows it."),
        Column("judge_id", "text", "Equal where the judge's provider, id, revision and settings are."),
        Column("question_id", "text", "Equal where the judge and its prompt are. Each is bought once."),
        Column("prompt_version", "text", "The version of the prompt's wording."),
        Column("shown", "text", "The answer as the judge saw it, with the group masked."),
        Column("prompt", "text", "The exact text put to the judge."),
        Column("settings", "text", "The judge's settings, as JSON."),
        Column("response", "text", "The judge's reply, without its reasoning."),
        Column("ending", "text", "What its source signalled: finished, cut_off, refused or filtered."),
        Column("raw_reply", "text", "The reply's body, or the generated text."),
        Column("served_version", "text", "The version that the vendor named, or the revision."),
        Column("input_tokens", "integer", "Tokens in the request."),
        Column("output_tokens", "integer", "Tokens in the reply, reasoning included."),
        Column("cost", "number", "By the judge's prices, if it has any. It is 0 in a row that is reused."),
        Column("judged_at", "timestamp", "When the judge replied, or its readings were withdrawn."),
    ),
    evidence=True,
)

EVIDENCE = (PLANS, COMPLETIONS, CORRECTIONS, WITHDRAWALS, JUDGEMENTS)
