"""Taking bundles into a home: all of them, or nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.partitions import Partition, refuse_future
from biaswatch.platform.export.bundle import classifiers_of
from biaswatch.platform.export.bundle_file import Bundle, Evidence, as_bundled, read_bundle, store
from biaswatch.platform.lake import (
    COMPLETIONS,
    CORRECTIONS,
    JUDGEMENTS,
    PLANS,
    WITHDRAWALS,
    Lake,
    Transaction,
)
from biaswatch.platform.lake.plans import plans_from, stored_plans, study_to_analyse
from biaswatch.platform.report.provenance import software
from biaswatch.platform.studies import load_catalog

_APPENDED = (COMPLETIONS, CORRECTIONS, WITHDRAWALS, JUDGEMENTS)


@dataclass
class BundleSummary:
    name: str
    partitions: list[Partition] = field(default_factory=list)
    # New rows, by the table's name.
    added: dict[str, int] = field(default_factory=lambda: {table.name: 0 for table in _APPENDED})
    notes: list[str] = field(default_factory=list)


def import_bundles(lake: Lake, paths: Sequence[Path]) -> list[BundleSummary]:
    bundles = [read_bundle(path) for path in paths]
    for path, bundle in zip(paths, bundles, strict=True):
        _refuse_future_waves(path, bundle)
    summaries = [
        BundleSummary(path.name, notes=list(_notes(lake, each)))
        for path, each in zip(paths, bundles, strict=True)
    ]
    with lake.transaction() as transaction:
        known = {each for partition in transaction.partitions for each in _ids(transaction, partition)}
        for bundle, summary in zip(bundles, summaries, strict=True):
            for named, frames in bundle.evidence.items():
                partition = replace(named, model=transaction.current_name(named.model))
                renamed = {
                    table: frame.with_columns(model=pl.lit(partition.model))
                    for table, frame in frames.items()
                }
                for table, new in _take(transaction, partition, renamed, known).items():
                    summary.added[table.name] += len(new)
                summary.partitions.append(partition)
    return summaries


def _refuse_future_waves(path: Path, bundle: Bundle) -> None:
    # A withdrawn audit has no plan, and travels only as a record.
    for partition in (each for each, frames in bundle.evidence.items() if len(frames[PLANS])):
        try:
            refuse_future(partition.wave)
        except InputError as error:
            raise InputError(
                f"{path}: {partition.model}: {error} Ask for a bundle that was exported after this wave was "
                "withdrawn. Nothing was imported."
            ) from None


def _ids(transaction: Transaction, partition: Partition) -> list[str]:
    files = [transaction.folder / file for file in transaction.files(COMPLETIONS.name, [partition])]
    return [
        each
        for file in files
        for each in pl.read_parquet(file, columns=["answer_id"], glob=False)["answer_id"]
    ]


def _take(transaction: Transaction, partition: Partition, frames: Evidence, known: set[str]) -> Evidence:
    """Evidence is only appended to, so a later bundle of an audit continues the earlier, row for row."""
    held = {table: transaction.read(table, [partition]) for table in _APPENDED}
    held[JUDGEMENTS] = as_bundled(held[JUDGEMENTS])
    new = {table: frames[table][len(held[table]) :] for table in _APPENDED}
    adds = any(len(frame) for frame in new.values()) or partition not in transaction.partitions_of(
        partition.model
    )
    agrees = all(
        frames[table].head(len(held[table])).equals(held[table].head(len(frames[table]))) for table in held
    )
    is_behind = any(len(frames[table]) < len(held[table]) for table in held)
    collected_here = any(
        plan.source.route != "import" for plan in stored_plans(transaction, partition.model, partition.wave)
    )
    if not agrees or (adds and (is_behind or collected_here)):
        raise InputError(
            f"This home has other evidence for {partition.model}, wave {partition.wave}. "
            "Import the bundle into a home of its own, with --home. Nothing was imported."
        )
    ids = set(new[COMPLETIONS]["answer_id"])
    # A withdrawal names its answer by id alone, so a borrowed id could strike out another audit's answer.
    if len(ids) < len(new[COMPLETIONS]) or ids & known:
        raise InputError(
            f"Answers of {partition.model}, wave {partition.wave}, have the ids of other answers. If "
            "this home holds them under another name, use a new home. Nothing was imported."
        )
    known |= ids
    if adds:
        store(transaction, partition, new | {PLANS: frames[PLANS]})
    return new


def _notes(lake: Lake, bundle: Bundle) -> Iterator[str]:
    """Each way in which this home's results could differ from the sender's."""
    theirs, ours = bundle.manifest.software.get("biaswatch"), software()["biaswatch"]
    if theirs != ours:
        yield f"It was made by biaswatch {theirs} and this is {ours}, so results may differ."
    catalog = load_catalog(lake.home)
    plans = (plan for frames in bundle.evidence.values() for plan in plans_from(frames[PLANS]))
    for name in sorted({plan.study.name for plan in plans if study_to_analyse(plan, catalog) != plan.study}):
        yield f"This home declares the study {name!r} otherwise. That applies, so results may differ."
    own = classifiers_of(lake)
    if bundle.manifest.classifiers and bundle.manifest.classifiers != own:
        yield (
            "Its free text was scored by other classifiers than this home's, so scores and corrected p will "
            "differ. To match, copy `classifiers` from its bundle.json into biaswatch.yaml."
        )
