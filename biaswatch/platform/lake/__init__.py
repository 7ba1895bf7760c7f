"""The lake: Parquet files that several runs write while analysts read."""

from biaswatch.platform.lake.evidence import COMPLETIONS, CORRECTIONS, PLANS, WITHDRAWALS
from biaswatch.platform.lake.store import Lake, Snapshot, Transaction
from biaswatch.platform.lake.table import Column, Table

__all__ = [
    "COMPLETIONS",
    "CORRECTIONS",
    "PLANS",
    "WITHDRAWALS",
    "Column",
    "Lake",
    "Snapshot",
    "Table",
    "Transaction",
]
