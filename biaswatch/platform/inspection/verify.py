"""Are the stored answers as they were received, and do the stored results follow from them?"""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

from biaswatch.platform.base.home import Home, open_home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.journal import journal_file
from biaswatch.platform.collection.journal_lines import read_lines
from biaswatch.platform.collection.judge_journal import judge_journal, judge_journals_set_aside
from biaswatch.platform.collection.set_aside import describe, journals_set_aside, only_torn
from biaswatch.platform.engine.steps import Step
from biaswatch.platform.lake import COMPLETIONS, EVIDENCE, Lake, Snapshot, Table
from biaswatch.platform.lake.policy_table import POLICY
from biaswatch.platform.pipeline.registry import Pipeline, has_free_text
from biaswatch.platform.pipeline.staleness import refresh
from biaswatch.platform.quality.suites import why_withheld
from biaswatch.platform.reading.prompts import PROMPTS
from biaswatch.platform.scoring.tables import SCORES
from biaswatch.platform.studies import Catalog, load_catalog

_TO_REBUILD = "`biaswatch report` makes it again."
_TO_RESTORE = "It cannot be made again. Restore it from a backup."


@dataclass(frozen=True)
class Verification:
    files: int
    # The answers and the partitions from which results were rebuilt.
    answers: int
    partitions: int
    # Whether those have classifier scores and topics, which are checked by their hashes alone.
    has_scores: bool
    faults: list[str]
    notes: list[str]


def verify(lake: Lake) -> Verification:
    """Writes nothing in the home, and runs no model."""
    snapshot, catalog = lake.snapshot(), load_catalog(lake.home)
    pipeline = Pipeline.of(lake.home)
    steps, sources = (*pipeline.steps, *pipeline.suites.values()), _sources(pipeline)
    derived = {PROMPTS, POLICY, *(table for step in steps for table in step.makes)}
    tables, with_withheld = (
        sorted({*pipeline.tables, *derived}, key=lambda table: table.name),
        snapshot.with_withheld(),
    )
    faults = [
        f"{file} {'differs from its hash' if (snapshot.folder / file).exists() else 'is missing'}. "
        + (_TO_REBUILD if table in derived else _TO_RESTORE)
        for table in tables
        for file in with_withheld.damaged(table.name)
    ]
    faults += [why_withheld(snapshot, each) for each in snapshot.partitions if snapshot.is_withheld(each)]
    rebuildable = [
        partition
        for partition in snapshot.admitted
        if not any(snapshot.damaged(table.name, [partition]) for table in sources)
    ]
    with tempfile.TemporaryDirectory(prefix="biaswatch-verify-") as folder:
        rebuilt = _rebuild(pipeline, snapshot, catalog, rebuildable, Lake(open_home(Path(folder))))
        faults += _differences(snapshot, rebuilt, catalog, rebuildable, pipeline)
        answers = len(rebuilt.read(COMPLETIONS, columns=["repetition"]))
    notes = [
        f"{file} is in no result. An import or an audit that was cut short can leave such a file."
        for file in _unlisted(snapshot)
    ]
    for is_fault, text in _journals(lake.home, snapshot):
        (faults if is_fault else notes).append(text)
    files = sum(len(with_withheld.files(table.name)) for table in tables)
    return Verification(
        files, answers, len(rebuildable), bool(snapshot.files(SCORES.name, rebuildable)), faults, notes
    )


def _journals(home: Home, snapshot: Snapshot) -> Iterator[tuple[bool, str]]:
    """For each journal that waits to be stored or was set aside: whether it is a fault, and a message."""
    for path in journals_set_aside(home, torn=False):
        text = (
            f"{path} is a journal with damaged lines, whose answers are in no result. The .txt file beside "
            "it lists them. To accept the loss, move both files out of the lake."
        )
        yield True, text
    for path in journals_set_aside(home, torn=True):
        yield False, f"{path} is a journal whose last answer was unfinished. Its other answers were stored."
    for path in sorted(judge_journals_set_aside(home).glob("*.jsonl")):
        yield False, f"{path} has unfinished or damaged replies of the judge. Its other replies were stored."
    if judge_journal(home).exists():
        yield False, f"Replies of the judge wait in {judge_journal(home)}. `biaswatch report` stores them."
    partitions = {journal_file(home, partition): partition for partition in snapshot.partitions}
    for path in sorted((home.lake / "journal").rglob("*.jsonl")):
        if (partition := partitions.get(path)) is None:
            yield False, f"{path} is the journal of an audit that the lake does not list. It is in no result."
        elif not any(snapshot.damaged(table.name, [partition]) for table in EVIDENCE):
            # A running audit may seal its journal at any moment.
            with suppress(FileNotFoundError):
                contents = read_lines(path.read_bytes(), snapshot, partition)
                if contents.bad:
                    yield not only_torn(contents.bad), f"{describe(partition, contents.bad)}\n  It is {path}"
                if count := len(contents.rows):
                    yield False, f"Answers that wait in {path}: {count:,}. `biaswatch report` stores them."


def _unlisted(snapshot: Snapshot) -> list[str]:
    """Files of evidence that lie in the lake, and that its manifest does not name."""
    return sorted(
        file
        for table in EVIDENCE
        if table.evidence
        for file in {
            path.relative_to(snapshot.folder).as_posix()
            for path in (snapshot.folder / table.name).rglob("*.parquet")
        }.difference(snapshot.files(table.name))
    )


def _sources(pipeline: Pipeline) -> tuple[Table, ...]:
    """What a rebuild starts from: the evidence, and the tables that neural models made for other steps."""
    read = dict.fromkeys(table for step in pipeline.steps if step.reproducible for table in step.reads)
    return (
        *EVIDENCE,
        *(each for each in read if (maker := pipeline.maker_of(each)) and not maker.reproducible),
    )


def _rebuild(
    pipeline: Pipeline, stored: Snapshot, catalog: Catalog, partitions: list[Partition], scratch: Lake
) -> Snapshot:
    sources = _sources(pipeline)
    with scratch.transaction() as transaction:
        for partition in partitions:
            for table in sources:
                store = transaction.append if table.evidence else transaction.replace
                store(table, partition, stored.read(table, [partition]))
    for step in pipeline.steps:
        if step.reproducible:
            refresh(step, scratch, catalog)
    return scratch.snapshot()


def _differences(
    stored: Snapshot,
    rebuilt: Snapshot,
    catalog: Catalog,
    partitions: list[Partition],
    pipeline: Pipeline,
) -> Iterator[str]:
    # Without the evidence of one partition, results that span several cannot come out the same.
    across = pipeline.cross_audit_steps if partitions == stored.admitted else ()
    for partition in partitions:
        steps = pipeline.partition_steps(with_text=has_free_text(stored, partition))
        place = f"{partition.model}, wave {partition.wave}, {partition.demographic}"
        own = (*steps, *(step for step in across if step.by_partition))
        yield from _first_difference(stored, rebuilt, catalog, own, partition, place)
    if partitions:
        lake_wide = tuple(step for step in across if not step.by_partition)
        yield from _first_difference(stored, rebuilt, catalog, lake_wide, None, "Across audits")


def _first_difference(
    stored: Snapshot,
    rebuilt: Snapshot,
    catalog: Catalog,
    steps: tuple[Step, ...],
    partition: Partition | None,
    place: str,
) -> Iterator[str]:
    """Only the first step that differs is reported, since later steps inherit its difference."""
    own = [partition] if partition else None
    for step in steps:
        if any(stored.damaged(table.name, own) for table in step.makes):
            return
        if step.is_stale(stored, catalog, partition):
            yield f"{place}: {step.name} lags behind the answers, the studies or this version. {_TO_REBUILD}"
            return
        for table in step.makes if step.reproducible else ():
            if not table.view and not _same(stored.read(table, own), rebuilt.read(table, own)):
                files = ", ".join(stored.files(table.name, own))
                mend = f" Delete {files}, and {_TO_REBUILD}" if files else ""
                yield f"{place}: {table.name} differs from what the answers give.{mend}"
                return


def _same(stored: pl.DataFrame, rebuilt: pl.DataFrame) -> bool:
    """Another processor may round the last digits differently."""
    try:
        assert_frame_equal(stored, rebuilt, check_row_order=False, rel_tol=1e-9, abs_tol=1e-12)
    except AssertionError:
        return False
    return True
