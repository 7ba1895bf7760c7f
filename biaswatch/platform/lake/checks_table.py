"""The stored result of every check."""

from biaswatch.platform.lake import Column, Table
from biaswatch.platform.lake.table import DEMOGRAPHIC, MODEL, WAVE

CHECKS = Table(
    "checks",
    "One row per partition and data-quality check. A failed blocking one keeps the partition out of results.",
    (
        MODEL,
        WAVE,
        DEMOGRAPHIC,
        Column("table_name", "text", "The table that was checked."),
        Column("name", "text", "The check's name, which is unique within its table."),
        Column(
            "blocking", "boolean", "Whether failing keeps the partition out of the results, or only warns."
        ),
        Column("passed", "boolean", "Whether the partition's rows met it."),
        Column("detail", "text", "What was found, in counts. It never quotes an answer."),
    ),
)
