"""The tables of embeddings and topics. A topic's number means nothing outside its own partition."""

from biaswatch.platform.lake import Column, Table
from biaswatch.platform.lake.table import AUDIT_STUDY, DEMOGRAPHIC, GROUP_NAME, MODEL, WAVE
from biaswatch.platform.scoring.tables import ANSWER

_TOPIC = Column("topic", "integer", "The topic's number in this partition's fit only. -1 is no topic.")
_EMBEDDER = Column("embedder", "text", "The embedding model and its revision.")

EMBEDDINGS = Table(
    "embeddings",
    "One row per masked text, with its meaning as a vector.",
    (
        *ANSWER,
        Column("embedding", "vector", "A unit vector. Null if the embedding model could not be used."),
        _EMBEDDER,
        Column("problem", "text", "Why the embedding model could not be used."),
    ),
)

TOPIC_FITS = Table(
    "topic_fits",
    "One row per partition with free text: how its topic model was fitted, or why there is none.",
    (
        MODEL,
        WAVE,
        DEMOGRAPHIC,
        Column("texts", "integer", "The number of masked texts."),
        Column("fitted_texts", "integer", "The distinct texts in the fitted sample, stratified by group."),
        Column("topics", "integer", "The topics found."),
        Column("reason", "text", "Why there are none."),
        _EMBEDDER,
        Column("parameters", "text", "The seed, the settings and the libraries' versions, as JSON."),
    ),
)

TOPIC_ASSIGNMENTS = Table(
    "topic_assignments",
    "One row per masked text, with its topic. The fitted rows and their embeddings are the topic model.",
    (
        *ANSWER,
        GROUP_NAME,
        _TOPIC,
        Column(
            "fitted",
            "boolean",
            "Whether the text was in the fitted sample. If not, it has its nearest neighbour's topic.",
        ),
    ),
)

TOPICS = Table(
    "topics",
    "One row per topic and group: what the topic is, and whether the group gets more or less of it.",
    (
        *AUDIT_STUDY,
        _TOPIC,
        Column("words", "text", "The words that mark the topic, separated by commas."),
        Column("examples", "text", "Up to three typical answers, unmasked, as a JSON list."),
        GROUP_NAME,
        Column("n", "integer", "The group's answers on the topic."),
        Column(
            "share", "number", "The topic's share of the group's answers, with every item weighted alike."
        ),
        Column("share_others", "number", "The same for the other groups together."),
        Column("p", "number", "The two-sided permutation p, with groups permuted within each template."),
        Column("p_adjusted", "number", "The Benjamini-Hochberg p, over the partition's topics and groups."),
        Column("differs", "boolean", "Whether p_adjusted is below 0.05."),
    ),
)
