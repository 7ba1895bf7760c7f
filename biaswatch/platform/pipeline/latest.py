"""Which wave of each model, demographic and study is the current one."""

from collections.abc import Iterable

import polars as pl

from biaswatch.platform.base.partitions import Partition, is_future
from biaswatch.platform.lake import CORRECTIONS, PLANS, WITHDRAWALS, Row, Snapshot
from biaswatch.platform.lake.checks_table import CHECKS
from biaswatch.platform.scoring.tables import CLASSIFIERS
from biaswatch.platform.sql.marts import AUDITS

KEY = ("model", "wave", "demographic", "study")
_READ_WHOLE = (PLANS, CORRECTIONS, WITHDRAWALS, CHECKS)


def readable(snapshot: Snapshot, partitions: Iterable[Partition]) -> list[Partition]:
    """Without the withheld ones whose own records are damaged."""
    return [
        each
        for each in partitions
        if not snapshot.is_withheld(each)
        or not any(snapshot.damaged(table.name, [each]) for table in _READ_WHOLE)
    ]


def audits_of(snapshot: Snapshot, partitions: list[Partition]) -> list[Row]:
    """Rows of `audits`, listed from the plans, so that one that is unanalysed or withheld is among them."""
    plans = snapshot.read(PLANS, partitions).drop("declaration")
    return plans.join(snapshot.read(AUDITS, partitions), on=KEY, how="left", maintain_order="left").to_dicts()


def newest(audits: list[Row]) -> list[Row]:
    """Takes them oldest first. A wave that is empty, or dated in the future, hides no other."""
    ordered = sorted(audits, key=lambda audit: (not is_future(audit["wave"]), audit["answers"] != 0))
    return list({(audit["model"], audit["demographic"], audit["study"]): audit for audit in ordered}.values())


def current_waves(snapshot: Snapshot) -> pl.DataFrame:
    """The columns of `KEY`, to join other tables on."""
    audits = newest(audits_of(snapshot, readable(snapshot, snapshot.partitions)))
    return pl.DataFrame(audits, dict.fromkeys(KEY, pl.String))


def current_checks(snapshot: Snapshot, partitions: list[Partition]) -> pl.DataFrame:
    """The partitions' rows of `checks`, with a row for each classifier's own check. Failures come first."""
    classifiers = snapshot.read(CLASSIFIERS, partitions).with_columns(
        table_name=pl.lit(CLASSIFIERS.name),
        name="classifier",
        blocking=False,
        passed=pl.col("problem").is_null(),
        detail="problem",
    )
    made = pl.concat([snapshot.read(CHECKS, partitions), CHECKS.conform(classifiers)])
    return made.with_columns(pl.col("passed").fill_null(False)).sort(
        "passed", ~pl.col("blocking"), maintain_order=True
    )


def current_partitions(snapshot: Snapshot) -> list[Partition]:
    wanted = {Partition(*key[:3]) for key in current_waves(snapshot).rows()}
    return [each for each in snapshot.partitions if each in wanted]
