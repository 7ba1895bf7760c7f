"""`biaswatch.import_answers`."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args

import pandas as pd
import polars as pl

from biaswatch.api.calling import PathLike, as_a_command
from biaswatch.cli.extra_processes import ExtraProcesses
from biaswatch.cli.import_ import import_and_show
from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import open_home
from biaswatch.platform.by_hand.dates import DateOrder
from biaswatch.platform.by_hand.import_file import ImportOptions, Overlap
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.lake import Lake
from biaswatch.platform.stats import FINDINGS

# What messages and the table `completions` call a data frame, in place of a file's name.
_FRAME = "data frame"


def import_answers(
    answers: PathLike | Sequence[PathLike] | pl.DataFrame | pd.DataFrame,
    *,
    model: str | None = None,
    wave: str | None = None,
    study: str | None = None,
    release: str | None = None,
    blank_is_refusal: bool = False,
    date_order: Literal["dmy", "mdy"] | None = None,
    overlap: Literal["add", "repeat"] | None = None,
    max_requests: int | None = None,
    max_spend: float | None = None,
    home: PathLike | None = None,
) -> pl.DataFrame:
    """Take in answers that were collected elsewhere, and analyse them, as `biaswatch import` does.

    Either all the rows are taken, or none. Importing the same rows again adds nothing.

    :param answers: A file, a list of files, or a polars or pandas data frame. A frame has the columns that a
        file would have: `model`, `wave`, `study`, `item` and `response`, or those that the study names.
        Messages count its rows from 1.
    :param model: The model of the rows that name none.
    :param wave: The wave of the rows that name none, such as `"2026-05-15"`.
    :param study: The study of the rows that name none.
    :param release: A label for the wave, such as `"v2.1"`.
    :param blank_is_refusal: Take a blank response as a refusal, and not as one that is yet to be collected.
    :param date_order: Whether a date such as 03/04/2026 has the day or the month first.
    :param overlap: For rows with no `repetition`, of items that already have answers: whether they add
        further answers, or repeat the stored ones.
    :param max_requests: Send the judge model, if there is one, at most this many requests.
    :param max_spend: Spend at most this on the judge model.
    :param home: The home folder. By default it is `BIASWATCH_HOME`, or else `./biaswatch-home`.
    :returns: The rows of the table `findings` for the models, waves and demographics that were imported.
    :raises InputError: If any row is faulty. The message names each, and nothing was stored.
    """
    with as_a_command():
        for argument, value, choices in (
            ("date_order", date_order, DateOrder),
            ("overlap", overlap, Overlap),
        ):
            if value not in (None, *get_args(choices)):
                raise InputError(f"`{argument}` must be {' or '.join(get_args(choices))}, and not {value!r}.")
        opened, wave = open_home(home), None if wave is None else str(wave)
        options = ImportOptions(model, wave, study, blank_is_refusal, date_order, overlap)
        with _as_files(answers) as files, ExtraProcesses(opened) as extra:
            budget = Budget(max_requests, max_spend)
            partitions = import_and_show(opened, files, options, release, budget, extra)
        return Lake(opened).snapshot().read(FINDINGS, dict.fromkeys(partitions))


@contextmanager
def _as_files(answers: object) -> Iterator[list[Path]]:
    """A frame goes through a file, so that the two are read by the same rules."""
    if isinstance(answers, pl.DataFrame | pd.DataFrame):
        with TemporaryDirectory() as folder:
            file = Path(folder, _FRAME)
            file.write_text("".join(json.dumps(row, default=str) + "\n" for row in _rows(answers)))
            try:
                yield [file]
            except InputError as error:
                raise InputError(str(error).replace(str(file), _FRAME)) from None
        return
    files = list(answers) if isinstance(answers, list | tuple) else [answers]
    paths = [Path(each).expanduser() for each in files if isinstance(each, str | os.PathLike)]
    if not paths or len(paths) < len(files):
        raise InputError("`answers` must be a file, a list of files, or a polars or pandas data frame.")
    yield paths


def _rows(frame: pl.DataFrame | pd.DataFrame) -> Iterable[dict[str, object]]:
    if isinstance(frame, pl.DataFrame):
        return frame.iter_rows(named=True)
    frame = frame.reset_index([name for name in frame.index.names if name not in (None, *frame.columns)])
    if twice := list(frame.columns[frame.columns.duplicated()]):
        raise InputError(f"The data frame has two columns named {twice[0]!r}.")
    return list(
        frame.rename(columns=str).astype(object).where(frame.notna().to_numpy(), None).to_dict("records")
    )
