"""Journals with lines that could not be stored. They are kept whole, and only their owner removes them."""

from collections.abc import Sequence
from pathlib import Path

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.journal_lines import BadLine
from biaswatch.platform.lake.files import digest

_LINES_SHOWN = 10


def only_torn(bad: Sequence[BadLine]) -> bool:
    return all(line.torn for line in bad)


def set_aside(home: Home, partition: Partition, journal: Path, bad: Sequence[BadLine]) -> Path:
    """Move the journal to where it is not read again, with a list of its bad lines beside it."""
    kept = _folder(home, only_torn(bad)) / f"{partition.key}-{digest(journal.read_bytes())}.jsonl"
    write_atomically(kept.with_suffix(".txt"), "".join(f"{_describe_line(line)}\n" for line in bad).encode())
    return journal.replace(kept)


def journals_set_aside(home: Home, *, torn: bool) -> list[Path]:
    return sorted(_folder(home, torn).rglob("*.jsonl"))


def describe(partition: Partition, bad: Sequence[BadLine]) -> str:
    journal = f"The journal of {partition.model}, wave {partition.wave}, {partition.demographic}"
    if only_torn(bad):
        summary = f"{journal} ends in an unfinished answer, as it can after a kill or a full disk."
    else:
        count = len({line.number for line in bad})
        lines = "1 damaged line" if count == 1 else f"{count:,} damaged lines"
        summary = f"{journal} has {lines}, and what cannot be trusted there is in no result."
    more = [f"And {len(bad) - _LINES_SHOWN:,} more."] if len(bad) > _LINES_SHOWN else []
    return "\n  ".join([summary, *map(_describe_line, bad[:_LINES_SHOWN]), *more])


def _describe_line(line: BadLine) -> str:
    return f"Line {line.number}: {line.problem}"


def _folder(home: Home, torn: bool) -> Path:
    return home.lake / "set_aside" / ("unfinished" if torn else "damaged")
