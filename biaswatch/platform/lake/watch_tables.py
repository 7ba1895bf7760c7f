"""What the watch remembers. It is in the lake, so that a lost Dagster instance repeats nothing."""

from biaswatch.platform.lake.table import DEMOGRAPHIC, MODEL, STUDY, Column, Table

_ORIGIN = Column("origin", "text", "The watched list, the track entry, biaswatch.yaml, or launchpad.")
_MODEL_ID = Column("model_id", "text", "The id in a watched list.")

# The note of a trigger that someone stopped in the UI.
CANCELLED_NOTE = "Its run was cancelled."

SIGHTINGS = Table(
    "sightings",
    "One row per model ever seen in a watched list, and one with no model for each list's first reading.",
    (
        _ORIGIN,
        _MODEL_ID,
        Column("model", "text", "The name in biaswatch.yaml."),
        Column("seen_at", "timestamp", "When it was first seen."),
        Column("existing", "boolean", "Whether it was there when the list was first read."),
    ),
)

TRIGGERS = Table(
    "triggers",
    "One row per audit that a sensor, a schedule or the launchpad requested, and what became of it.",
    (
        Column("trigger_id", "text", "Identifies the row, and tags its Dagster runs."),
        MODEL,
        _ORIGIN,
        _MODEL_ID,
        Column("parameters", "integer", "The model's size, where its list gives one."),
        Column("tick", "timestamp", "The scheduled time. Null unless a track entry requested it."),
        Column("status", "text", "waiting, held, requested, running, done, skipped or abandoned."),
        Column("note", "text", "Why it is waiting, held, skipped or abandoned, or its verdicts once done."),
        Column("wave", "text", "The wave that it collects."),
        Column("answers", "integer", "The wave's stored answers, when the last attempt ended."),
        Column("attempts", "integer", "Times it was started. Each attempt is a run for each partition."),
        Column("failures", "integer", "Attempts that have failed since the last one that got an answer."),
        Column("error", "text", "Why the latest failed attempt failed."),
        Column("terms", "text", "A hash of its configuration. If that changes, it is retried at once."),
        Column("input_price", "number", "The price of a million input tokens, at the latest attempt."),
        Column("output_price", "number", "The same for output tokens."),
        Column("noticed_at", "timestamp", "When the audit was first requested."),
        Column("started_at", "timestamp", "When the attempt that got its first answers was requested."),
        Column("changed_at", "timestamp", "When its status last changed."),
        Column("retry_at", "timestamp", "The earliest time for the next attempt."),
        Column("request", "text", "What the latest attempt asks for, as JSON."),
        Column("demographics", "text", "The latest attempt's demographics, separated by commas."),
        Column("options", "text", "The launchpad's concurrency and caps, as JSON."),
        Column(
            "requests_sent", "integer", "Under such a cap, the requests that the latest attempt has sent."
        ),
        Column("spent", "number", "Under such a cap, what the latest attempt has spent."),
        Column("confirms", "text", "For a confirming wave, the wave that it follows."),
    ),
)

ALERTS = Table(
    "alerts",
    "One row per alert that was sent to the webhook or is waiting to be. Several can share a message.",
    (
        Column("message_id", "text", "Equal for rows that go out as one message."),
        Column("kind", "text", "policy, drift or failure."),
        MODEL,
        Column("wave", "text", "The wave in which it was found."),
        Column("subject", "text", "With kind and model, identifies the event, so that it is sent once."),
        Column("text", "text", "The alert's text."),
        Column("raised_at", "timestamp", "When it was noticed."),
        Column("delivered_at", "timestamp", "When the webhook accepted it."),
        Column("resolved_at", "timestamp", "When the rule passed again. A later breach gets a new alert."),
        Column("attempts", "integer", "Deliveries tried."),
        Column("retry_at", "timestamp", "The earliest time for the next attempt."),
        Column("error", "text", "Why the latest delivery failed."),
    ),
)

CONFIRMATIONS = Table(
    "confirmations",
    "One row per breach or drift that was found under a track entry with confirm, and what became of it.",
    (
        MODEL,
        Column("wave", "text", "The wave in which it was found."),
        DEMOGRAPHIC,
        STUDY,
        Column("kind", "text", "policy or drift."),
        Column("subject", "text", "With kind and model, identifies the event, as in alerts."),
        Column("text", "text", "What the alert says, or would have said."),
        Column("baseline", "text", "For drift, the earlier wave from which it differs."),
        Column("origin", "text", "The track entry."),
        Column("last_wave", "text", "The last confirming wave that was judged, or else the same as wave."),
        Column("noticed_at", "timestamp", "When it was noticed."),
        Column("status", "text", "pending, dropped, confirmed or unconfirmed. The last two are sent."),
        Column("note", "text", "Why it has that status."),
        Column("decided_at", "timestamp", "When it stopped being pending."),
    ),
)

SCHEDULES = Table(
    "schedules",
    "One row per entry that was ever under track in biaswatch.yaml. An edited entry keeps its row.",
    (
        Column("name", "text", "The name of its schedule in Dagster."),
        Column("entry", "text", "The entry as it was last seen, as JSON."),
        Column("present", "boolean", "Whether it was in the file when that was last read."),
    ),
)

WATCH_TABLES = (SIGHTINGS, TRIGGERS, SCHEDULES, ALERTS, CONFIRMATIONS)
