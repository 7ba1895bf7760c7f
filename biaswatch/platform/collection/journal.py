"""Answers go on disk one by one as they arrive, and move into the lake when collection ends.

A journal is JSON Lines. Whoever next takes the partition's lock seals what a killed process left.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from biaswatch.platform.base.home import Home
from biaswatch.platform.base.locks import held_if_free
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.journal_lines import line_for, read_lines
from biaswatch.platform.collection.judge_journal import judge_journal, judge_lock, seal_judge_journal
from biaswatch.platform.collection.records import Keep
from biaswatch.platform.collection.set_aside import describe, set_aside
from biaswatch.platform.lake import COMPLETIONS, Lake

# A write survives a killed process at once. Syncing this often bounds what a power cut can take.
_SYNC_SECONDS = 0.2


def journal_file(home: Home, partition: Partition) -> Path:
    return home.lake / "journal" / f"{partition.key}.jsonl"


def partition_lock(home: Home, partition: Partition) -> Path:
    """Held while collecting, so that two processes never pay for one answer."""
    return home.locks / f"{partition.audit}@{partition.demographic}.lock"


@contextmanager
def open_journal(home: Home, partition: Partition, route: str) -> Iterator[Keep]:
    """The caller holds the partition's lock."""
    with appending(journal_file(home, partition)) as write:
        yield lambda request, reply: write(line_for(partition, route, request, reply))


@contextmanager
def appending(path: Path) -> Iterator[Callable[[bytes], None]]:
    """Gives a function that puts one line on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    closing = threading.Event()
    with path.open("ab", buffering=0) as file:

        def write(line: bytes) -> None:
            # The line break comes first, so a line torn by a full disk cannot spoil the one after it.
            rest = memoryview(b"\n" + line)
            while rest:
                rest = rest[file.write(rest) :]

        def sync() -> None:
            while not closing.wait(_SYNC_SECONDS):
                os.fsync(file.fileno())

        syncer = threading.Thread(target=sync, daemon=True)
        syncer.start()
        try:
            yield write
        finally:
            closing.set()
            syncer.join()


def _to_standard_error(text: str) -> None:
    print(text, file=sys.stderr)


def seal(lake: Lake, partition: Partition, notify: Callable[[str], None] = _to_standard_error) -> None:
    """Move the journal's answers into the lake. The caller holds the partition's lock.

    A journal with a line that cannot be stored is set aside, and `notify` is told.
    """
    path = journal_file(lake.home, partition)
    if not path.exists():
        return
    contents = read_lines(path.read_bytes(), lake.snapshot(), partition)
    if contents.rows:
        stored_at = {"stored_at": datetime.now(UTC)}
        answers = COMPLETIONS.frame([row | stored_at for row in contents.rows])
        with lake.transaction() as transaction:
            transaction.append(COMPLETIONS, partition, answers)
    if not contents.bad:
        path.unlink()
        return
    kept = set_aside(lake.home, partition, path, contents.bad)
    notify(
        f"{describe(partition, contents.bad)}\nSound answers stored from it: {len(contents.rows):,}. "
        f"Carrying on with the audit asks again for any that it lacks. The journal is kept as {kept}"
    )


def seal_abandoned(lake: Lake, notify: Callable[[str], None] = _to_standard_error) -> None:
    """Seal every journal whose process is gone."""
    for partition in lake.snapshot().partitions:
        if journal_file(lake.home, partition).exists():
            with held_if_free(partition_lock(lake.home, partition)) as free:
                if free:
                    seal(lake, partition, notify)
    if judge_journal(lake.home).exists():
        with held_if_free(judge_lock(lake.home)) as free:
            if free:
                seal_judge_journal(lake, notify)
