"""What becomes of a breach when the next wave was asked only to confirm it.

That wave is a second try which only a failing model gets, so it must not be an easier way through the gate.
"""

from collections.abc import Sequence
from dataclasses import replace

from biaswatch.platform.lake import Snapshot
from biaswatch.platform.lake.plans import Plan
from biaswatch.platform.lake.watch_tables import TRIGGERS
from biaswatch.platform.policy.rules import Ruling


def plans_being_confirmed(snapshot: Snapshot, plans: Sequence[Plan]) -> list[Plan]:
    """The plans that the latest one was asked to confirm, newest first. `plans` are one study's, in order."""
    if len(plans) < 2:
        return []
    triggers = snapshot.read(TRIGGERS).filter(model=plans[-1].partition.model).drop_nulls("confirms")
    waves = {plans[-1].partition.wave}
    # Entries that come due together share a wave, which can then follow several.
    while more := {earlier for wave, earlier in triggers["wave", "confirms"].rows() if wave in waves} - waves:
        waves |= more
    return [plan for plan in reversed(plans[:-1]) if plan.partition.wave in waves]


def still_standing(earlier: Sequence[Ruling], later: Sequence[Ruling], wave: str) -> list[Ruling]:
    """The rulings on `wave` that the confirming waves' rulings, `later`, do not replace.

    A breach gives way to a pass or to another breach. Drift gives way to nothing, since a confirming wave is
    compared with the wave that drifted, and would pass for being like it.
    """
    decided = {_key(each) for each in later if each.status in ("pass", "breach")}
    standing = []
    for each in earlier:
        if each.rule == "max_drift" and each.status not in ("pass", "not applicable"):
            why = "It stands until the next wave that is not a confirming one."
        elif each.status == "breach" and each.rule != "max_age_days" and _key(each) not in decided:
            why = "It stands, since no confirming wave has passed the rule."
        else:
            continue
        standing.append(replace(each, detail=f"{each.detail} That was in wave {wave}. {why}"))
    return standing


def with_remarks(latest: Sequence[Ruling], earlier: Sequence[Ruling], wave: str) -> list[Ruling]:
    """A pass says that it came at the second try."""
    breached = {_key(each) for each in earlier if each.status == "breach" and each.rule != "max_drift"}
    remark = f"Wave {wave} had a breach, which a confirming wave has cleared."
    return [
        replace(each, remark=" ".join(filter(None, (each.remark, remark))))
        if each.status == "pass" and _key(each) in breached
        else each
        for each in latest
    ]


def _key(ruling: Ruling) -> tuple[str | None, ...]:
    return ruling.rule, ruling.measure, ruling.subject
