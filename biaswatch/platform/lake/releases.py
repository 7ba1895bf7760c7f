"""A wave's release label, such as v2.1. It is stored with each of the wave's plans."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import polars as pl

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition, is_future, parse_wave
from biaswatch.platform.lake import PLANS, Lake
from biaswatch.platform.lake.plans import Plan

_LONGEST = 80


def read_release(text: str) -> str:
    """A label must not be mistaken for anything else in MODEL@LABEL."""
    label = unicodedata.normalize("NFC", text).strip()
    if not 0 < len(label) <= _LONGEST or not label.isprintable() or "@" in label:
        raise InputError(
            f"{text[:_LONGEST]!r} is no release label. Write 1 to {_LONGEST} printable characters with no @, "
            "such as v2.1."
        )
    is_wave = False
    with suppress(InputError):
        is_wave = bool(parse_wave(label))
    if is_wave:
        raise InputError(f"The release label {label} would be taken for a wave. Write v{label}, for example.")
    return label


def is_new_release(label: str | None, history: Sequence[Plan]) -> bool:
    """Whether the model's latest wave is of another release, so that it must not be continued."""
    begun = [plan for plan in history if not is_future(plan.partition.wave)]
    return label is not None and bool(begun) and begun[-1].release != label


def label_wave(lake: Lake, model: str, wave: str, label: str | None) -> list[Partition]:
    """Give a stored wave another label, or none. The partitions that it gives are then stale."""
    label = None if label is None else read_release(label)
    with lake.transaction() as transaction:
        partitions = transaction.partitions_of_audit(model, wave)
        for partition in partitions:
            plans = transaction.read(PLANS, [partition])
            transaction.replace(PLANS, partition, plans.with_columns(release=pl.lit(label, pl.String)))
    return partitions


def with_release(wave: str, label: str | None) -> str:
    """A wave as a reader is shown it."""
    return f"{wave} ({label})" if label else wave
