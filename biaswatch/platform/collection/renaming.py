"""Giving a model another name. No stored file changes: the lake's pointer records the new name."""

from contextlib import ExitStack

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.journal import partition_lock, seal
from biaswatch.platform.collection.model_names import read_model_name
from biaswatch.platform.config.naming import last_source
from biaswatch.platform.lake import Lake, Snapshot
from biaswatch.platform.lake.plans import stored_plans


def rename_model(lake: Lake, old: str, new: str) -> list[Partition]:
    """Gives the partitions under their new name. If `new` has waves too, the two histories become one."""
    new = read_model_name(new)
    before = lake.snapshot()
    partitions = before.partitions_of(old)
    _check(before, old, new)
    with ExitStack() as locks:
        for lock in {partition_lock(lake.home, partition) for partition in partitions}:
            if not locks.enter_context(held_if_free(lock)):
                raise BiaswatchError(f"{old} is being audited. Rename it when that has ended.")
        for partition in partitions:
            seal(lake, partition)
        with lake.transaction() as transaction:
            _check(transaction, old, new)
            if transaction.partitions_of(old) != partitions:
                raise BiaswatchError(f"{old} is being audited. Rename it when that has ended.")
            transaction.rename(old, new)
    return lake.snapshot().partitions_of(new)


def _check(snapshot: Snapshot, old: str, new: str) -> None:
    if not snapshot.partitions_of(old):
        if (current := snapshot.current_name(old)) != old:
            raise InputError(f"{old!r} was already renamed {current!r}.")
        stored = ", ".join(dict.fromkeys(partition.model for partition in snapshot.partitions))
        raise InputError(f"No model is named {old!r}. The stored ones are: {stored or 'none'}.")
    if new == old:
        raise InputError(f"{old!r} has that name already.")
    if (owner := snapshot.current_name(new)) not in (new, old):
        raise InputError(f"{new!r} is a former name of {owner!r}. Choose another.")
    ours, theirs = stored_plans(snapshot, old), stored_plans(snapshot, new)
    if both := {plan.partition.wave for plan in ours} & {plan.partition.wave for plan in theirs}:
        raise InputError(f"{old!r} and {new!r} both have the wave {min(both)}, so they cannot become one.")
    our_source, their_source = last_source(ours), last_source(theirs)
    if our_source and their_source and our_source != their_source:
        raise InputError(f"{new!r} is the name of another model, {their_source}.")
