"""Reading many small files as one.

A year of audits leaves a table in thousands of files, and opening them takes far longer than their rows do.
So a model's files of one table are also kept joined, in the home's cache. A pack opens with a hash of its
bytes and of what it stands for. One that is out of date or damaged is made again, so none is ever trusted.
"""

import io
from contextlib import suppress
from pathlib import Path

import polars as pl

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.lake.files import digest, read_files
from biaswatch.platform.lake.table import Table

FEWEST_FILES = 8


def read_packed(table: Table, paths: list[str], pack: Path) -> pl.DataFrame:
    # A file's name holds the hash of its rows. Its folder is left out, so that a home can move.
    stands_for = repr(([path.rpartition("/")[2] for path in paths], table.schema)).encode()
    with suppress(OSError):
        mark, _, content = pack.read_bytes().partition(b"\n")
        if mark == digest(stands_for + content).encode():
            return pl.read_parquet(content)
    frame, buffer = read_files(table, paths), io.BytesIO()
    frame.write_parquet(buffer)
    content = buffer.getvalue()
    with suppress(OSError):  # Someone who may only read the home goes without.
        write_atomically(pack, f"{digest(stands_for + content)}\n".encode() + content)
    return frame
