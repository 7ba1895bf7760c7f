"""`biaswatch import`: take in answers that were collected elsewhere, and analyse them."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from biaswatch.cli.options import HomeOption, ReleaseOption
from biaswatch.cli.terminal import say
from biaswatch.platform.base.errors import InputError

if TYPE_CHECKING:
    from biaswatch.cli.extra_processes import ExtraProcesses
    from biaswatch.platform.base.home import Home
    from biaswatch.platform.base.partitions import Partition
    from biaswatch.platform.by_hand.importing import FileSummary, ImportOptions
    from biaswatch.platform.config.budget import Budget
    from biaswatch.platform.lake import Lake

# About what the paper's two studies take for one model, with short answers.
_BYTES_A_PARTITION = 40_000


def import_(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="CSV, TSV, xlsx, JSON, JSON Lines, or a bundle (.zip)."),
    ],
    model: Annotated[str | None, typer.Option(help="The model of rows that name none.")] = None,
    wave: Annotated[str | None, typer.Option(help="The wave of rows that name none, as a date.")] = None,
    study: Annotated[str | None, typer.Option(help="The study of rows that name none.")] = None,
    release: ReleaseOption = None,
    blank_is_refusal: Annotated[
        bool,
        typer.Option(
            "--blank-is-refusal",
            help="Count a blank response as a refusal, and not as still to be collected.",
        ),
    ] = False,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="Whether 03/04/2026 has the day or the month first.")
    ] = None,
    overlap: Annotated[
        Literal["add", "repeat"] | None,
        typer.Option(
            help="For rows without repetitions, of items that already have answers: whether they add "
            "further answers or repeat the stored ones."
        ),
    ] = None,
    max_requests: Annotated[
        int | None, typer.Option(min=0, help="Send the judge, if there is one, at most this many requests.")
    ] = None,
    max_spend: Annotated[float | None, typer.Option(min=0, help="Spend at most this on the judge.")] = None,
    home: HomeOption = None,
) -> None:
    """Take in answers that were collected elsewhere, and analyse them.

    A file has the columns model, wave, study, item and response. A column `prompt` can replace study and
    item, and a column `value`, of answers that you have coded yourself, can replace response. If the file has
    other headers, name them in a study's `columns` and `factors`, and give --study. Either all the files are
    imported, or none. Importing a file again adds nothing.
    """
    from biaswatch.cli.extra_processes import ExtraProcesses
    from biaswatch.platform.base.home import open_home

    opened = open_home(home)
    with ExtraProcesses(opened) as extra:
        # Their imports take far longer than reading the files, so they start on a guess.
        with suppress(OSError):
            extra.start_for(sum(file.stat().st_size for file in files) // _BYTES_A_PARTITION)
        from biaswatch.platform.by_hand.importing import ImportOptions
        from biaswatch.platform.config.budget import Budget

        options = ImportOptions(model, wave, study, blank_is_refusal, date_order, overlap)
        import_and_show(opened, files, options, release, Budget(max_requests, max_spend), extra)


def import_and_show(
    home: "Home",
    files: list[Path],
    options: "ImportOptions",
    release: str | None,
    budget: "Budget",
    extra: "ExtraProcesses",
) -> "list[Partition]":
    """Gives the partitions that the files have answers for."""
    from biaswatch.platform.by_hand.importing import ImportOptions
    from biaswatch.platform.lake import Lake

    is_bundle = [file.suffix.lower() == ".zip" for file in files]
    if not any(is_bundle):
        return _import_answers(Lake(home), files, options, release, budget, extra)
    if options == ImportOptions() and release is None and all(is_bundle):
        return _import_bundles(Lake(home), files, extra)
    raise InputError("A bundle is imported as it is, with no other kind of file and no options.")


def _import_answers(
    lake: "Lake",
    files: list[Path],
    options: "ImportOptions",
    release: str | None,
    budget: "Budget",
    extra: "ExtraProcesses",
) -> "list[Partition]":
    from biaswatch.platform.by_hand.importing import import_files
    from biaswatch.platform.studies import load_catalog

    summary = import_files(lake, load_catalog(lake.home), files, options, release)
    for file in summary.files:
        say(_counts(file))
        for note in file.notes:
            say(f"  {note}")
    for (partition, name), missing in summary.missing.items():
        audit = f"{partition.model}, wave {partition.wave}"
        say(f"{audit}, {name} ({partition.demographic}): {missing:,} still to collect.")
    for (partition, name), groups in summary.absent.items():
        for group in groups:
            say(f"{partition.model}, wave {partition.wave}, {name}: {group}")
    if summary.partitions:
        from biaswatch.cli.results import judge_and_show

        judge_and_show(lake.home, summary.partitions, budget, extra=extra, with_other_waves=True)
    return summary.partitions


def _import_bundles(lake: "Lake", files: list[Path], extra: "ExtraProcesses") -> "list[Partition]":
    from biaswatch.cli.results import analyse_and_show
    from biaswatch.platform.export.bundle_import import import_bundles

    summaries = import_bundles(lake, files)
    for summary in summaries:
        added = "{completions:,} answers, {corrections:,} corrections and {withdrawals:,} withdrawals added"
        say(f"{summary.name}: {added.format(**summary.added)}.")
        for note in summary.notes:
            say(f"  {note}")
    partitions = [partition for summary in summaries for partition in summary.partitions]
    analyse_and_show(lake.home, partitions, extra)
    return partitions


def _counts(file: "FileSummary") -> str:
    added = f"{file.added:,} answer{'' if file.added == 1 else 's'} added"
    others = {
        "already stored": file.already_stored,
        "blank (not yet collected)": file.blank,
        "withdrawn before": file.still_withdrawn,
    }
    counts = [
        f"{added} as import {file.import_id}" if file.added else added,
        *(f"{count:,} {label}" for label, count in others.items() if count),
    ]
    return f"{file.name}: {', '.join(counts)}."
