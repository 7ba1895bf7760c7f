"""What a correction and a withdrawal both record: which answer, who decided, when and why."""

import getpass
from collections.abc import Iterator
from datetime import UTC, datetime

import polars as pl

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.by_hand.dates import read_stored_wave
from biaswatch.platform.collection.model_names import name_key
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.lake.plans import every_plan, study_to_analyse
from biaswatch.platform.spreadsheets.rows import tidy
from biaswatch.platform.studies import Study, load_catalog

ANSWER_KEY = ("model", "wave", "demographic", "study", "item", "repetition", "answer_id")


def signature(by: str | None) -> dict[str, object]:
    """The `by` and `at` of a decision. Without a name, that of the account which runs biaswatch."""
    try:
        name = tidy(getpass.getuser() if by is None else by)
    except (KeyError, OSError):
        name = ""
    if not name:
        raise InputError("Say who you are with --by NAME.")
    return {"by": name, "at": datetime.now(UTC)}


def by_partition(frame: pl.DataFrame) -> Iterator[tuple[Partition, pl.DataFrame]]:
    for (model, wave, demographic), rows in frame.group_by(
        "model", "wave", "demographic", maintain_order=True
    ):
        yield Partition(model, wave, demographic), rows


def studies_as_read(snapshot: Snapshot, home: Home) -> dict[tuple[Partition, str], Study]:
    """Each audit's study as the coder reads it now, which may have measures that its plan lacks."""
    catalog = load_catalog(home)
    return {
        (plan.partition, plan.study.name): study_to_analyse(plan, catalog) for plan in every_plan(snapshot)
    }


def partitions_named(snapshot: Snapshot, model: str | None, wave: str | None) -> list[Partition]:
    """The partitions of the model and the wave, where those are given.

    A name that matches none is an error.
    """
    partitions = snapshot.partitions
    if model is not None:
        models = list(dict.fromkeys(partition.model for partition in partitions))
        fitting = (
            [model] if model in models else [name for name in models if name_key(name) == name_key(model)]
        )
        if not fitting:
            raise InputError(
                f"No model is named {model!r}. The stored ones are: {', '.join(models) or 'none'}."
            )
        partitions = [partition for partition in partitions if partition.model in fitting]
    if wave is not None:
        waves = list(dict.fromkeys(partition.wave for partition in partitions))
        wanted = read_stored_wave(wave.strip())
        partitions = [partition for partition in partitions if partition.wave == wanted]
        if not partitions:
            raise InputError(f"There is no wave {wave}. The stored ones are: {', '.join(waves) or 'none'}.")
    return partitions
