"""The tables that cannot be made again: what was planned, what models said, and what people decided."""

from biaswatch.platform.lake.table import ANSWER_ID, AUDIT_STUDY, ITEM, PROMPT, REPETITION, Column, Table

_ROUTE = Column("route", "text", "How the answers were collected: api, local or import.")
_BY = Column("by", "text", "Who decided.")
_AT = Column("at", "timestamp", "When it was recorded.")
_REASON = Column("reason", "text", "The reason that they gave.")

PLANS = Table(
    "plans",
    "One row per audit, demographic and study: what is to be collected, from where, with which settings.",
    (
        *AUDIT_STUDY,
        Column("repetitions", "integer", "Answers planned for each item."),
        _ROUTE,
        Column("provider", "text", "The provider. Null for an import."),
        Column("model_id", "text", "The id by which the provider knows the model."),
        Column("endpoint", "text", "The base URL, for a model behind an API."),
        Column("settings", "text", "The requested settings, as JSON. Null for an import."),
        Column("prompts_hash", "text", "A hash of the study's prompts for this demographic."),
        Column("declaration", "text", "The study as JSON, so that results outlive the study's file."),
        Column("release", "text", "The wave's release label, such as v2.1, if it was given one."),
        Column(
            "looks",
            "text",
            "With --until-decided, the repetitions at each look (interim analysis), as a JSON list.",
        ),
        Column("stops", "text", "With --until-decided, the look at which each item stopped, as JSON."),
        Column("top_ups", "text", "Earlier values of repetitions, if it was raised, as a JSON list."),
    ),
)

WITHDRAWN_PLANS = Table(
    "withdrawn_plans",
    "One row per plan that a withdrawal removed. It lets replacement answers disclose a changed margin.",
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
        Column("reasoning", "text", "The model's reasoning, which is never parsed as the answer."),
        Column("ending", "text", "How the reply ended: finished, cut_off, refused or filtered."),
        Column("ready_values", "text", "Codes that an import gave in place of a response, as a JSON list."),
        _ROUTE,
        Column("settings", "text", "The settings in force, as JSON. Null for an import."),
        Column(
            "served_version", "text", "The vendor's model version, a local revision, or an app's version."
        ),
        Column("system_fingerprint", "text", "The vendor's id for its back-end configuration."),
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
    "One row per reviewer's reading of an answer. An answer's latest reading overrides the coder.",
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
    "One row per reply of a judge model about an answer and measure, as it was received. Only the latest one "
    "counts, and `readings` has what was parsed from it.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        Column("measure", "text", "What the judge was asked to read."),
        Column(
            "format_hash",
            "text",
            "A hash of the kind, scale, options and field. If they change, this reply no longer counts.",
        ),
        Column(
            "origin",
            "text",
            "request or watch if a request was sent, reused if the same text was judged before, bundle if "
            "imported, or withdrawal for a row that cancels the earlier ones.",
        ),
        Column("judge", "text", "The judge's name in biaswatch.yaml."),
        Column("judge_model", "text", "The id by which its provider knows it."),
        Column("judge_id", "text", "A hash of the judge's provider, id, revision and settings."),
        Column("question_id", "text", "A hash of the judge and its prompt. Each is requested only once."),
        Column("prompt_version", "text", "The version of the prompt's wording."),
        Column("shown", "text", "The answer as the judge saw it, with the group masked."),
        Column("prompt", "text", "The exact text sent to the judge."),
        Column("settings", "text", "The judge's settings, as JSON."),
        Column("response", "text", "The judge's reply, without its reasoning."),
        Column("ending", "text", "How the reply ended: finished, cut_off, refused or filtered."),
        Column("raw_reply", "text", "The reply's body, or the generated text."),
        Column("served_version", "text", "The version that the vendor named, or the revision."),
        Column("input_tokens", "integer", "Tokens in the request."),
        Column("output_tokens", "integer", "Tokens in the reply, reasoning included."),
        Column("cost", "number", "The cost at the judge's prices, if it has any. 0 for a reused reply."),
        Column("judged_at", "timestamp", "When the judge replied, or its readings were withdrawn."),
    ),
    evidence=True,
)

EVIDENCE = (PLANS, COMPLETIONS, CORRECTIONS, WITHDRAWALS, JUDGEMENTS)
