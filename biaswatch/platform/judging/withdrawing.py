"""Taking a judge's readings out of the results. Its replies stay, as all evidence does."""

from collections.abc import Iterable
from datetime import UTC, datetime

import polars as pl

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.by_hand.decisions import ANSWER_KEY
from biaswatch.platform.collection.judge_journal import append_judgements
from biaswatch.platform.lake import JUDGEMENTS, Lake, Row
from biaswatch.platform.reading.judgements import standing_judgements

_KEPT = (*ANSWER_KEY, "measure", "format_hash")


def withdraw_judgements(lake: Lake, partitions: Iterable[Partition]) -> int:
    """Gives the number of answers that had a judge's reply."""
    with lake.transaction() as transaction:
        rows: list[Row] = (
            standing_judgements(transaction.read(JUDGEMENTS, partitions))
            .select(*_KEPT, "judge", origin=pl.lit("withdrawal"), judged_at=datetime.now(UTC))
            .to_dicts()
        )
        append_judgements(transaction, rows)
    return len({row["answer_id"] for row in rows})
