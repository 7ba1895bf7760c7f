"""Any table as CSV, Parquet, xlsx or Stata's .dta."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl
import polars.selectors as cs

from biaswatch.platform.base.durable import open_atomically, write_atomically
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.attribute_table import MODEL_ATTRIBUTES, read_model_attributes
from biaswatch.platform.lake import Lake, Snapshot, Table
from biaswatch.platform.pipeline.registry import Pipeline
from biaswatch.platform.reading.prompts import PROMPTS, list_prompts
from biaswatch.platform.report import Selection
from biaswatch.platform.spreadsheets.workbook import Field, Tab, write_workbook
from biaswatch.platform.studies import load_catalog

FORMATS = ("csv", "parquet", "xlsx", "dta")

# Excel's limit, less the header.
_MOST_ROWS = 1_048_575
# For the formats that are made in memory, where they take about ten times as much.
_MOST_BYTES = 300_000_000
_PARTITIONS_A_PART = 20
# What a spreadsheet would run: text that opens with one of these, unless it is a plain number such as -3.
_FORMULA = r"^\s*[=+\-@＝＋－＠]"
_NUMBER = r"^\s*[+\-]?\d+(\.\d+)?\s*$"


def table_names() -> list[str]:
    return sorted({table.name for table in (*Pipeline().tables, MODEL_ATTRIBUTES)})


def find_table(lake: Lake, name: str) -> Table | None:
    if name == MODEL_ATTRIBUTES.name:
        return read_model_attributes(lake.home, lake.snapshot())[0]
    return next((table for table in Pipeline().tables if table.name == name), None)


def read_parts(lake: Lake, table: Table, selection: Selection) -> Iterator[pl.DataFrame]:
    """The selected rows of one snapshot, in parts that fit in memory."""
    snapshot = lake.snapshot()
    partitions = selection.partitions(snapshot)
    if not snapshot.files(table.name, snapshot.partitions):
        yield _across_audits(lake, snapshot, table, selection)
        return
    size = _PARTITIONS_A_PART if table.per_answer else len(partitions)
    for start in range(0, len(partitions), size):
        yield snapshot.read(table, partitions[start : start + size])


def _across_audits(lake: Lake, snapshot: Snapshot, table: Table, selection: Selection) -> pl.DataFrame:
    # As in `sql`, these two are read from the user's files as they are now.
    if table.name == MODEL_ATTRIBUTES.name:
        frame = read_model_attributes(lake.home, snapshot)[1]
    else:
        frame = list_prompts(load_catalog(lake.home)) if table == PROMPTS else snapshot.read(table)
    models = tuple(map(snapshot.current_name, selection.models))
    for column, names in (
        ("model", models),
        ("wave", selection.waves),
        ("demographic", selection.demographics),
    ):
        if names and not frame.is_empty():
            if column not in table.schema:
                raise InputError(f"The table {table.name} has no {column}, so --{column} cannot narrow it.")
            frame = frame.filter(pl.col(column).is_in(names))
    return frame


def write_table(table: Table, parts: Iterable[pl.DataFrame], path: Path, format: str) -> int:
    """Write the table to a file, and return the number of rows."""
    if format in ("csv", "parquet"):
        with open_atomically(path) as file:
            return (_write_csv if format == "csv" else _write_parquet)(table, parts, file)
    frame = _in_one_piece(table, parts, format)
    if format == "xlsx":
        _write_xlsx(table, frame, path)
    else:
        write_atomically(path, _as_dta(table, frame))
    return len(frame)


def _in_one_piece(table: Table, parts: Iterable[pl.DataFrame], format: str) -> pl.DataFrame:
    held, size = [], 0.0
    for part in parts:
        held.append(part)
        if (size := size + part.estimated_size()) > _MOST_BYTES:
            raise InputError(
                f"{table.name} is over the limit of {_MOST_BYTES // 10**6} MB for {format}. "
                "Narrow it with --model or --wave, or choose csv or parquet."
            )
    return pl.concat(held)


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Only Parquet holds a vector. Elsewhere it is a JSON list."""
    return frame.with_columns(
        pl.format("[{}]", pl.col(name).cast(pl.List(pl.String)).list.join(",")).alias(name)
        for name, dtype in frame.schema.items()
        if dtype == pl.List
    )


def _with_iso_times(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(cs.datetime().dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ"))


def _write_csv(table: Table, parts: Iterable[pl.DataFrame], file: BinaryIO) -> int:
    rows = 0
    for number, part in enumerate(parts):
        file.write(as_csv(part, opens_the_file=number == 0))
        rows += len(part)
    return rows


def as_csv(frame: pl.DataFrame, *, opens_the_file: bool = True) -> bytes:
    """Text that a spreadsheet would take for a formula gets an apostrophe. Excel needs the BOM for UTF-8."""
    text = cs.string()
    defused = (
        pl.when(text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)).then("'" + text).otherwise(text)
    )
    safe = _with_iso_times(_flat(frame)).with_columns(defused.name.keep())
    # Every text is quoted, or a spreadsheet that splits at semicolons would start a cell inside one.
    rows = safe.write_csv(quote_style="non_numeric", include_header=opens_the_file)
    return rows.encode("utf-8-sig" if opens_the_file else "utf-8")


def _write_parquet(table: Table, parts: Iterable[pl.DataFrame], file: BinaryIO) -> int:
    from pyarrow.parquet import ParquetWriter

    rows = 0
    with ParquetWriter(file, table.frame().to_arrow().schema, compression="zstd") as writer:
        for part in parts:
            writer.write_table(part.to_arrow())
            rows += len(part)
    return rows


def _write_xlsx(table: Table, frame: pl.DataFrame, path: Path) -> None:
    if len(frame) > _MOST_ROWS:
        raise InputError(
            f"{table.name} has {len(frame):,} rows, and a worksheet holds {_MOST_ROWS:,}. "
            "Narrow it with --model or --wave, or choose another format."
        )
    cells = _with_iso_times(_flat(frame)).with_columns(cs.boolean().cast(pl.Int8))
    longest = cells.select(cs.string().str.len_chars().max().clip(10, 60)).row(0, named=True)
    fields = [Field(name, (longest.get(name) or 10) + 2) for name in cells.columns]
    columns = [
        {"column": each.name, "type": each.type, "description": each.description} for each in table.columns
    ]
    dictionary = Tab("Columns", [Field("column", 24), Field("type"), Field("description", 90)], columns)
    write_workbook(path, (), [Tab(table.name, fields, cells.to_dicts()), dictionary])


def _as_dta(table: Table, frame: pl.DataFrame) -> bytes:
    """Stata 14's format, the first with Unicode. It has no missing text, no booleans and no time zones."""
    plain = _flat(frame).with_columns(
        cs.string().fill_null("").str.replace_all("\x00", "\ufffd"),
        (cs.boolean() | cs.integer()).cast(pl.Float64),
        cs.datetime().dt.replace_time_zone(None),
    )
    buffer = io.BytesIO()
    plain.to_pandas().to_stata(
        buffer,
        version=118,
        write_index=False,
        data_label=_stata_label(table.description),
        variable_labels={each.name: _stata_label(each.description) for each in table.columns},
        # A fixed-width text is as wide as its longest value in every row.
        convert_strl=[name for name in cs.expand_selector(plain, cs.string()) if _widest(plain[name]) > 244],
    )
    return buffer.getvalue()


def _widest(texts: pl.Series) -> int:
    return max(texts.str.len_bytes(), default=0)


def _stata_label(text: str) -> str:
    return text if len(text) <= 78 else text[:75] + "..."
