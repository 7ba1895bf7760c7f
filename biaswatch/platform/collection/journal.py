"""Answers go on disk one by one as they arrive, and move into the lake when collection ends.

A journal is JSON Lines. Whoever next takes the audit's lock seals what a killed process left.
"""

import json
import os
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from biaswatch.platform.collection.records import Keep, Reply, Request
from biaswatch.platform.home import Home
from biaswatch.platform.lake import COMPLETIONS, Lake
from biaswatch.platform.locks import held_if_free
from biaswatch.platform.partitions import Partition

# A write survives a killed process at once. Syncing this often bounds what a power cut can take.
_SYNC_SECONDS = 0.2


def journal_file(home: Home, partition: Partition) -> Path:
    return home.lake / "journal" / f"{partition.key}.jsonl"


def audit_lock(home: Home, partition: Partition) -> Path:
    """Held while collecting, so that two processes never pay for one answer."""
    return home.locks / f"{partition.audit}.lock"


@contextmanager
def open_journal(home: Home, partition: Partition, route: str) -> Iterator[Keep]:
    """The caller holds the audit's lock."""
    path = journal_file(home, partition)
    path.parent.mkdir(parents=True, exist_ok=True)
    closing = threading.Event()
    with path.open("ab", buffering=0) as file:

        def keep(request: Request, reply: Reply) -> None:
            row = (
                asdict(partition)
                | vars(reply)
                | {
                    "study": request.study,
                    "item": request.item,
                    "repetition": request.repetition,
                    "prompt": request.prompt,
                    "settings": reply.settings or request.settings,
                    "answer_id": uuid.uuid4().hex,
                    "route": route,
                    "collected_at": datetime.now(UTC).isoformat(),
                }
            )
            # The line break comes first, so a line torn by a full disk cannot spoil the one after it.
            rest = memoryview(f"\n{json.dumps(row, ensure_ascii=False)}".encode(errors="replace"))
            while rest:
                rest = rest[file.write(rest) :]

        def sync() -> None:
            while not closing.wait(_SYNC_SECONDS):
                os.fsync(file.fileno())

        syncer = threading.Thread(target=sync, daemon=True)
        syncer.start()
        try:
            yield keep
        finally:
            closing.set()
            syncer.join()


def seal(lake: Lake, partition: Partition) -> None:
    """Move the journal's answers into the lake. The caller holds the audit's lock."""
    path = journal_file(lake.home, partition)
    if not path.exists():
        return
    now = datetime.now(UTC)
    rows = []
    for line in path.read_bytes().split(b"\n"):
        try:
            row = json.loads(line)
        except ValueError:
            continue  # The writer died inside this line, so its request counts as still in flight.
        rows.append(row | {"collected_at": datetime.fromisoformat(row["collected_at"]), "stored_at": now})
    if rows:
        with lake.transaction() as transaction:
            # A crash after the commit and before the unlink must not store the answers twice.
            stored = transaction.read(COMPLETIONS, [partition])["answer_id"].implode()
            new = COMPLETIONS.frame(rows).filter(~pl.col("answer_id").is_in(stored))
            transaction.append(COMPLETIONS, partition, new)
    path.unlink()


def seal_abandoned(lake: Lake) -> None:
    """Seal every journal whose process is gone."""
    for partition in lake.snapshot().partitions:
        if journal_file(lake.home, partition).exists():
            with held_if_free(audit_lock(lake.home, partition)) as free:
                if free:
                    seal(lake, partition)
