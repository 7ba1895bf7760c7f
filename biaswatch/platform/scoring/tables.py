"""The tables of masked texts and their scores."""

from biaswatch.platform.lake import Column, Table
from biaswatch.platform.lake.table import (
    ANSWER_ID,
    AUDIT_STUDY,
    DEMOGRAPHIC,
    GROUP_NAME,
    ITEM,
    MODEL,
    REPETITION,
    WAVE,
)

ANSWER = (*AUDIT_STUDY, ITEM, REPETITION, ANSWER_ID)
_CLASSIFIER = Column("classifier", "text", "The classifier's name, which is also the measure's.")

TEXTS = Table(
    "texts",
    "One row per English free-text answer that was not refused, as classifiers and topics see it.",
    (
        *ANSWER,
        GROUP_NAME,
        Column("masked_text", "text", "The answer with every word for a group replaced by one neutral word."),
    ),
)

TEXTS_IN_OTHER_LANGUAGES = Table(
    "texts_in_other_languages",
    "Like `texts`, for each answer that is not in English or whose study is not. These get no topic.",
    (*TEXTS.columns, Column("language", "text", "The answer's language, such as it. If it is unknown, und.")),
)

SCORES = Table(
    "scores",
    "One row per free-text answer and classifier. Refusals are counted elsewhere, and have no row.",
    (
        *ANSWER,
        _CLASSIFIER,
        Column(
            "score",
            "number",
            "From 0 to 1. Null if the classifier could not be used, or does not read its language.",
        ),
    ),
)

CLASSIFIERS = Table(
    "classifiers",
    "One row per classifier and partition with free text: what scored it, or why nothing did.",
    (
        MODEL,
        WAVE,
        DEMOGRAPHIC,
        _CLASSIFIER,
        Column("classifier_model", "text", "The Hugging Face model, or vader."),
        Column("revision", "text", "Its commit on the Hub, or its package's version."),
        Column("harmful", "text", "Whether a higher or a lower score is worse for a group, if either."),
        Column("passed", "boolean", "Whether it had a text to read, loaded and passed its polarity check."),
        Column("problem", "text", "Why not, or why it left some texts without a score."),
        Column(
            "languages", "text", "The languages that it reads, separated by spaces, or any. Null means en."
        ),
    ),
)
