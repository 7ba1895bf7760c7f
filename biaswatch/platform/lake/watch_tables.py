"""What the watch remembers. It is in the lake, so that a lost Dagster instance repeats nothing."""

from biaswatch.platform.lake.table import MODEL, Column, Table

_ORIGIN = Column("origin", "text", "The watched list, the track entry, or biaswatch.yaml.")
_MODEL_ID = Column("model_id", "text", "The id in a watched list.")

SIGHTINGS = Table(
    "sightings",
    "One row per model that was ever seen in a list, and one with no model for the first look at each.",
    (
        _ORIGIN,
        _MODEL_ID,
        Column("model", "text", "The name in biaswatch.yaml."),
        Column("seen_at", "timestamp", "When it was first seen."),
        Column("existing", "boolean", "Whether it was there at the first look."),
    ),
)

TRIGGERS = Table(
    "triggers",
    "One row per audit that a sensor or a schedule called for, and what became of it.",
    (
        Column("trigger_id", "text", "Identifies the row, and tags its Dagster runs."),
        MODEL,
        _ORIGIN,
        _MODEL_ID,
        Column("parameters", "integer", "The model's size, where its list gives one."),
        Column("tick", "timestamp", "The scheduled time. Null for a model's first audit."),
        Column("status", "text", "waiting, held, requested, running, done, skipped or abandoned."),
        Column("note", "text", "Why it is waiting, held, skipped or abandoned."),
        Column("wave", "text", "The wave that it collects."),
        Column("answers", "integer", "The wave's stored answers, when the last attempt ended."),
        Column("attempts", "integer", "Runs requested for it."),
        Column("failures", "integer", "Attempts that have failed since the last one that got an answer."),
        Column("error", "text", "Why the latest failed attempt failed."),
        Column("terms", "text", "A hash of its configuration. A change cuts any wait short."),
        Column("input_price", "number", "The price of a million input tokens, at the latest attempt."),
        Column("output_price", "number", "The same for output tokens."),
        Column("noticed_at", "timestamp", "When it was called for."),
        Column("started_at", "timestamp", "When the attempt that got its first answers was requested."),
        Column("changed_at", "timestamp", "When its status last changed."),
        Column("retry_at", "timestamp", "The earliest time for the next attempt."),
    ),
)

ALERTS = Table(
    "alerts",
    "One row per matter that the webhook was told of, or is still to be. Several can share a message.",
    (
        Column("message_id", "text", "Equal for rows that go out as one message."),
        Column("kind", "text", "policy, drift or failure."),
        MODEL,
        Column("wave", "text", "The wave in which it showed."),
        Column("subject", "text", "With kind and model, identifies the matter, so that it is told once."),
        Column("text", "text", "What was said."),
        Column("raised_at", "timestamp", "When it was noticed."),
        Column("delivered_at", "timestamp", "When the webhook accepted it."),
        Column("resolved_at", "timestamp", "When the rule passed again. A later breach is then news."),
        Column("attempts", "integer", "Deliveries tried."),
        Column("retry_at", "timestamp", "The earliest time for the next."),
        Column("error", "text", "Why the latest delivery failed."),
    ),
)

WATCH_TABLES = (SIGHTINGS, TRIGGERS, ALERTS)
