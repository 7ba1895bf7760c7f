"""The lake: Parquet files that several runs write while analysts read."""

from biaswatch.platform.lake.evidence import COMPLETIONS, CORRECTIONS, EVIDENCE, PLANS, WITHDRAWALS
from biaswatch.platform.lake.store import Lake, Snapshot, Transaction
from biaswatch.platform.lake.table import Column, Table

__all__ = [
    "COMPLETIONS",
    "CORRECTIONS",
    "EVIDENCE",
    "PLANS",
    "WITHDRAWALS",
    "Column",
    "Lake",
    "Snapshot",
    "Table",
    "Transaction",
]
