"""A judge's replies go on disk as they arrive, as answers do, and move into the lake when it is done.

A home has one such journal and one lock for it, since the same text may wait in any of its audits.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.lake import JUDGEMENTS, Lake, Row, Transaction
from biaswatch.platform.lake.files import digest

REUSED = {"origin": "reused", "cost": 0.0}


def judge_journal(home: Home) -> Path:
    return home.lake / "judge-journal.jsonl"


def judge_lock(home: Home) -> Path:
    """Held while the judge is asked, so that two processes never pay for one text."""
    return home.locks / "judge.lock"


def judge_journals_set_aside(home: Home) -> Path:
    return home.lake / "set_aside" / "judge"


def judge_line(reply: Row, answers: list[Row]) -> bytes:
    """`reply` has the columns of `judgements` that the answers share, with its time as text."""
    # UTF-8 cannot hold half of an emoji, and the checksum must be of what is written.
    content = json.loads(json.dumps([reply, answers], ensure_ascii=False).encode(errors="replace"))
    return json.dumps([fingerprint(content), content]).encode()


def append_judgements(transaction: Transaction, rows: Iterable[Row]) -> None:
    by_partition = defaultdict(list)
    for row in rows:
        model = transaction.current_name(row["model"])
        by_partition[Partition(model, row["wave"], row["demographic"])].append(row | {"model": model})
    for partition, own in by_partition.items():
        transaction.append(JUDGEMENTS, partition, JUDGEMENTS.frame(own))


def seal_judge_journal(lake: Lake, notify: Callable[[str], None]) -> None:
    """Move the journal's replies into the lake. The caller holds the judge's lock."""
    path = judge_journal(lake.home)
    if not path.exists():
        return
    content = path.read_bytes()
    lines = [_rows_in(line) for line in content.split(b"\n") if line]
    if intact := [rows for rows in lines if rows]:
        with lake.transaction() as transaction:
            # A crash between the commit and the journal's removal must not store a reply twice.
            if not _is_stored(transaction, intact[0][0]):
                append_judgements(transaction, (row for rows in intact for row in rows))
    if len(intact) == len(lines):
        path.unlink()
        return
    kept = judge_journals_set_aside(lake.home) / f"{digest(content)}.jsonl"
    kept.parent.mkdir(parents=True, exist_ok=True)
    path.replace(kept)
    notify(
        f"The judge's journal has unfinished or damaged replies: {len(lines) - len(intact):,}. It will be "
        f"asked for those again. Sound replies stored: {len(intact):,}. The journal is kept as {kept}"
    )


def _rows_in(line: bytes) -> list[Row]:
    """No rows if the line is damaged. The first row is the one that was paid for."""
    try:
        checksum, (reply, answers) = json.loads(line)
    except (ValueError, TypeError):
        return []
    if checksum != fingerprint([reply, answers]):
        return []
    reply["judged_at"] = datetime.fromisoformat(reply["judged_at"])
    return [reply | answer | (REUSED if place else {}) for place, answer in enumerate(answers)]


def _is_stored(transaction: Transaction, row: Row) -> bool:
    """A journal is stored in one commit, so one of its rows tells for all."""
    partition = Partition(transaction.current_name(row["model"]), row["wave"], row["demographic"])
    stored = transaction.read(JUDGEMENTS, [partition], ["question_id", "judged_at"])
    return not stored.filter(question_id=row["question_id"], judged_at=row["judged_at"]).is_empty()
