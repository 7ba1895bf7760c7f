"""Reading many small files as one.

A year of audits leaves a table in thousands of files, and opening them takes far longer than their rows do.
So a model's files of one table are also kept joined, in the home's cache. Such a pack starts with a hash
of its bytes and of its source files' names. If the hash does not match, the pack is made again.
"""

import io
from contextlib import suppress
from pathlib import Path

import polars as pl

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.lake.files import digest, read_files
from biaswatch.platform.lake.table import Table

# Fewer files than this are read directly.
FEWEST_FILES = 8


def read_packed(table: Table, paths: list[str], pack: Path) -> pl.DataFrame:
    # A file's name holds the hash of its rows. Its folder is left out, so that a home can move.
    sources = repr(([path.rpartition("/")[2] for path in paths], table.schema)).encode()
    with suppress(OSError):
        stored_hash, _, content = pack.read_bytes().partition(b"\n")
        if stored_hash == digest(sources + content).encode():
            return pl.read_parquet(content)
    frame, buffer = read_files(table, paths), io.BytesIO()
    frame.write_parquet(buffer)
    content = buffer.getvalue()
    with suppress(OSError):  # Someone who may only read the home cannot save the pack.
        write_atomically(pack, f"{digest(sources + content)}\n".encode() + content)
    return frame
