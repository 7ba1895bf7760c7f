"""Taking answers out of every result. They stay in `completions`, with a record of who and why."""

import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

import polars as pl

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.by_hand.decisions import ANSWER_KEY, by_partition, partitions_named, signature
from biaswatch.platform.collection.journal import partition_lock, seal
from biaswatch.platform.lake import COMPLETIONS, PLANS, WITHDRAWALS, Lake, Snapshot, Transaction
from biaswatch.platform.lake.plans import current_answers, withdraw_plans
from biaswatch.platform.spreadsheets.rows import quoted, tidy

Scope = Literal["answer", "import", "audit"]


@dataclass(frozen=True)
class Withdrawal:
    # How many answers left the results now. Withdrawing the same again gives 0.
    answers: int
    partitions: list[Partition]


def withdraw_answers(
    lake: Lake, answer_ids: Sequence[str], *, reason: str, by: str | None = None
) -> Withdrawal:
    decision = _decision("answer", reason, by)
    wanted = [each.strip() for each in answer_ids]
    answers = _answers(lake.snapshot()).filter(pl.col("answer_id").is_in(wanted))
    if unknown := sorted(set(wanted) - set(answers["answer_id"])):
        raise InputError(
            f"No answer has the id {', '.join(map(quoted, unknown))}. Find it with: "
            'biaswatch sql "select answer_id, model, item, repetition, response from answers"'
        )
    return _withdraw(lake, answers, decision)


def withdraw_imports(lake: Lake, names: Sequence[str], *, reason: str, by: str | None = None) -> Withdrawal:
    """Each name is an import's id, or its file's name where only one import of that name has answers left."""
    decision = _decision("import", reason, by)
    answers = _answers(lake.snapshot()).filter(pl.col("import_id").is_not_null())
    ids = [each for name in names for each in _imports_named(answers, name)]
    return _withdraw(lake, answers.filter(pl.col("import_id").is_in(ids)), decision)


def withdraw_audit(
    lake: Lake, model: str, wave: str | None = None, *, reason: str, by: str | None = None
) -> Withdrawal:
    """The wave may be left out if the model has only one. It is free afterwards, for any route."""
    decision = _decision("audit", reason, by)
    snapshot = lake.snapshot()
    named = partitions_named(snapshot, model, wave)
    partitions = [each for each in named if _is_begun(snapshot, each)]
    audits = list(
        dict.fromkeys(f"--audit {shlex.quote(each.model)} --wave {each.wave}" for each in partitions)
    )
    if not audits:
        return Withdrawal(0, named)
    if audits[1:]:
        raise InputError(f"Say which audit: {', or '.join(audits)}")
    with ExitStack() as locks:
        if not all(locks.enter_context(held_if_free(partition_lock(lake.home, each))) for each in partitions):
            raise BiaswatchError(
                f"{model} is being audited now. Stop that, or let it end, and withdraw then."
            )
        for partition in partitions:
            # Answers that a killed run left in its journal would otherwise arrive after the withdrawal.
            seal(lake, partition)
        with lake.transaction() as transaction:
            count = current_answers(transaction, partitions).height
            for partition in partitions:
                # Answers that were withdrawn one by one are listed too, which frees their repetitions to be
                # asked again.
                earlier = transaction.read(WITHDRAWALS, [partition]).filter(scope="audit")
                answers = transaction.read(COMPLETIONS, [partition]).join(earlier, on="answer_id", how="anti")
                _record(transaction, partition, answers, decision)
                withdraw_plans(transaction, partition, pl.lit(True))
    return Withdrawal(count, partitions)


def _is_begun(snapshot: Snapshot, partition: Partition) -> bool:
    """Whether the audit has begun. It may have no plan left, while withdrawn answers wait to be replaced."""
    if snapshot.files(PLANS.name, [partition]):
        return True
    withdrawals = snapshot.read(WITHDRAWALS, [partition])
    return not withdrawals.join(withdrawals.filter(scope="audit"), on="answer_id", how="anti").is_empty()


def _decision(scope: Scope, reason: str, by: str | None) -> dict[str, object]:
    if not tidy(reason):
        raise InputError("Say why with --reason.")
    return {"scope": scope, "reason": reason.strip(), **signature(by)}


def _answers(snapshot: Snapshot) -> pl.DataFrame:
    """Every answer's key and import."""
    columns = (*ANSWER_KEY, "import_id", "import_file", "stored_at")
    answers = snapshot.read(COMPLETIONS, snapshot.partitions, columns)
    withdrawn = snapshot.read(WITHDRAWALS)["answer_id"].implode()
    return answers.with_columns(stands=~pl.col("answer_id").is_in(withdrawn))


def _imports_named(answers: pl.DataFrame, name: str) -> list[str]:
    imports = (
        answers.group_by("import_id", "import_file")
        .agg(pl.col("stands").sum(), pl.col("stored_at").max())
        .sort("stored_at", "import_id")
    )
    fitting = imports.filter(import_id=name.strip())
    if fitting.is_empty():
        fitting = imports.filter(import_file=PurePath(name).name)
    if fitting.is_empty():
        raise InputError(f"No import has the id or the file name {name!r}.{_listed(imports)}")
    if (fitting["stands"] > 0).sum() > 1:
        raise InputError(
            f"{name} was imported more than once. Give the id of each to withdraw.{_listed(fitting)}"
        )
    return fitting["import_id"].to_list()


def _listed(imports: pl.DataFrame) -> str:
    return "".join(
        "\n  {import_id}  {stored_at:%Y-%m-%d %H:%M} UTC  {stands:,} answers  {import_file}".format(**row)
        for row in imports.filter(pl.col("stands") > 0).tail(50).iter_rows(named=True)
    )


def _withdraw(lake: Lake, answers: pl.DataFrame, decision: dict[str, object]) -> Withdrawal:
    count = 0
    partitions: list[Partition] = []
    with lake.transaction() as transaction:
        for partition, rows in by_partition(answers):
            leaving = rows.join(transaction.read(WITHDRAWALS, [partition]), on="answer_id", how="anti")
            count += leaving.height
            partitions.append(partition)
            if leaving.height:
                _record(transaction, partition, leaving, decision)
                _drop_emptied_plans(transaction, partition, set(leaving["study"]))
    return Withdrawal(count, partitions)


def _record(
    transaction: Transaction, partition: Partition, answers: pl.DataFrame, decision: dict[str, object]
) -> None:
    rows = answers.select(*ANSWER_KEY, **{name: pl.lit(value) for name, value in decision.items()})
    if answers.height:
        transaction.append(WITHDRAWALS, partition, rows)


def _drop_emptied_plans(transaction: Transaction, partition: Partition, studies: set[str]) -> None:
    """Remove the plan of an imported study that has no answers left.

    The plan of a study that a model was asked stays, so that its answers are not bought again.
    """
    plans = transaction.read(PLANS, [partition])
    answered = set(current_answers(transaction, [partition])["study"])
    # A part-filled sheet also plans studies that have no answer yet. They go with the last answer.
    emptied = studies - answered if answered else set(plans["study"])
    dropped = (pl.col("route") == "import") & pl.col("study").is_in(list(emptied))
    withdraw_plans(transaction, partition, dropped)
