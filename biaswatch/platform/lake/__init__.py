"""The lake: Parquet files that several runs write while analysts read."""

from biaswatch.platform.lake.evidence import (
    COMPLETIONS,
    CORRECTIONS,
    EVIDENCE,
    JUDGEMENTS,
    PLANS,
    WITHDRAWALS,
    WITHDRAWN_PLANS,
)
from biaswatch.platform.lake.store import Lake, Snapshot, Transaction
from biaswatch.platform.lake.table import Column, Row, Table

__all__ = [
    "COMPLETIONS",
    "CORRECTIONS",
    "EVIDENCE",
    "JUDGEMENTS",
    "PLANS",
    "WITHDRAWALS",
    "WITHDRAWN_PLANS",
    "Column",
    "Lake",
    "Row",
    "Snapshot",
    "Table",
    "Transaction",
]
