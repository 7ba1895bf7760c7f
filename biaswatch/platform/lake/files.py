"""The lake's files: each is named by the hash of its bytes, and cleared away a day after its last use."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import polars as pl

from biaswatch.platform.lake.evidence import EVIDENCE, WITHDRAWN_PLANS
from biaswatch.platform.lake.table import Table

# How long a replaced file is kept, so that a query on an older snapshot can still read it.
GRACE_SECONDS = 24 * 3600

_SMALL_BYTES = 64_000
_PARQUET = re.compile(r".*-[0-9a-f]{32}\.parquet")
_TEMPORARY = re.compile(r"\..*\.[0-9a-f]{32}\.tmp")
# Even if the manifest does not list them: such a file may be the only copy of an answer, or an earlier plan.
_NEVER_DELETED = (*(f"{table.name}/" for table in (*EVIDENCE, WITHDRAWN_PLANS)), "margin_changes/")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def read_files(table: Table, paths: Iterable[str], columns: Iterable[str] | None = None) -> pl.DataFrame:
    """Rows stored before a column was declared have null in it."""
    paths = list(paths)
    if not paths:
        frame = table.frame()
    elif len(paths) == 1 and Path(paths[0]).stat().st_size <= _SMALL_BYTES:
        frame = _read_small(table, paths[0]).clone()
    else:
        rows = scan_files(table, paths)
        return (rows if columns is None else rows.select(columns)).collect()
    return frame if columns is None else frame.select(columns)


@lru_cache(maxsize=128)
def _read_small(table: Table, path: str) -> pl.DataFrame:
    """A step, its checks and its preview read the same file, which is named by its bytes."""
    return scan_files(table, [path]).collect()


def scan_files(table: Table, paths: list[str]) -> pl.LazyFrame:
    if not paths:
        return table.frame().lazy()
    return pl.scan_parquet(
        paths,
        schema=table.schema,
        glob=False,
        hive_partitioning=False,
        missing_columns="insert",
        extra_columns="ignore",
    )


def is_intact(folder: Path, file: str) -> bool:
    # A string, since this runs for thousands of files and making a Path takes longer than the system call.
    path = f"{folder}/{file}"
    try:
        found = os.stat(path)  # noqa: PTH116
        return _matches_its_name(path, found.st_size, found.st_ctime_ns)
    except FileNotFoundError:
        return False


@lru_cache(maxsize=500_000)
def _matches_its_name(path: str, size: int, changed_ns: int) -> bool:
    """The size and the time are the cache's key, so that a file is read again only once it was touched."""
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return path.endswith(f"{digest(file.read())}.parquet")


def mark_as_replaced(folder: Path, file: str) -> None:
    """Set the file's modification time to now, from which `clear_unused` counts its grace period."""
    with suppress(FileNotFoundError):
        os.utime(folder / file)


def clear_unused(folder: Path, used: set[str], now: float) -> None:
    """Delete replaced derived files, and what killed writers left. The caller holds the lake's lock."""
    found: dict[str, str] = {}
    for parent, _, names in os.walk(folder):
        within = Path(parent).relative_to(folder).as_posix()
        found |= {f"{within}/{name}": name for name in names}
    # A manifest that lists a missing file may be damaged or out of date, and then cannot say what is unused.
    if not used <= found.keys():
        return
    for file, name in found.items():
        unused = file not in used and _PARQUET.fullmatch(name) and not file.startswith(_NEVER_DELETED)
        if (unused or _TEMPORARY.fullmatch(name)) and now - (folder / file).stat().st_mtime > GRACE_SECONDS:
            (folder / file).unlink()
