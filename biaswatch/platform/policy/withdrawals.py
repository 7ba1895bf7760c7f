"""What the policy says where a withdrawal took away a whole wave or a whole study."""

from collections.abc import Iterator
from datetime import date

import polars as pl

from biaswatch.platform.base.partitions import is_future, parse_wave
from biaswatch.platform.lake import WITHDRAWALS, Row, Snapshot
from biaswatch.platform.lake.plans import Plan
from biaswatch.platform.policy.rules import Ruling
from biaswatch.platform.stats.drift_baselines import describe_withdrawal

WITHDRAWN = "withdrawn wave"


def last_withdrawals(snapshot: Snapshot, model: str) -> dict[tuple[str, str], Row]:
    """The model's last withdrawal for each study and demographic.

    Damaged files are left to the partition's checks.
    """
    intact = [
        each for each in snapshot.partitions_of(model) if not snapshot.damaged(WITHDRAWALS.name, [each])
    ]
    last = snapshot.read(WITHDRAWALS, intact).sort("at", maintain_order=True)
    last = last.unique(["study", "demographic"], keep="last", maintain_order=True)
    return {(row["study"], row["demographic"]): row for row in last.iter_rows(named=True)}


def all_withdrawn(withdrawal: Row) -> Ruling:
    """The ruling on a study with no answers left, so that withdrawing them all cannot clear a breach."""
    detail = (
        f"{describe_withdrawal(withdrawal)}. The study has no other answers. Collect it again, or leave it "
        "out by listing the others under policy.studies (or policy.demographics)."
    )
    return Ruling("evidence", "missing", detail, subject=WITHDRAWN)


def withdrawn_since(snapshot: Snapshot, plan: Plan, today: date) -> Iterator[Ruling]:
    """A note for each withdrawn wave in whose place an earlier wave, or a second try, is judged."""
    own = plan.partition
    since = [
        each
        for each in snapshot.partitions_of(own.model)
        if each.demographic == own.demographic
        and parse_wave(each.wave) >= parse_wave(own.wave)
        and not is_future(each.wave, today)
    ]
    withdrawals = snapshot.read(WITHDRAWALS, since).filter(
        (pl.col("scope") == "audit") | (pl.col("wave") != own.wave), study=plan.study.name
    )
    for row in withdrawals.unique("wave", keep="last", maintain_order=True).iter_rows(named=True):
        instead = "It was collected again." if row["wave"] == own.wave else "An earlier one is judged."
        yield Ruling(
            "evidence", "not applicable", f"{describe_withdrawal(row)}. {instead}", subject=WITHDRAWN
        )
