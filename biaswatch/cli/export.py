"""`biaswatch export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.report import (
    OnlyDemographics,
    OnlyModels,
    OnlyWaves,
    PublishedOption,
    refuse_inside,
    selection_of,
)
from biaswatch.cli.terminal import say, warn
from biaswatch.platform.base.errors import InputError

if TYPE_CHECKING:
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.report import Selection

_FORMATS = {"latex": ("tex",), "figures": ("svg", "png", "pdf"), "bundle": ("zip",), "ll144": ("html",)}
_DEFAULT_FIGURE_FORMATS = ("svg", "png")


def export(
    what: Annotated[
        str, typer.Argument(metavar="WHAT", help="A table's name, or latex, figures, bundle or ll144.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(help="The file, or for figures the folder.", show_default="the home's exports/"),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            help="A table's: csv, parquet, xlsx or dta. Figures': svg, png or pdf.",
            show_default="that of --out; for figures, svg and png",
        ),
    ] = None,
    model: OnlyModels = None,
    wave: OnlyWaves = None,
    demographic: OnlyDemographics = None,
    published: PublishedOption = False,
    no_caption: Annotated[
        bool,
        typer.Option(
            "--no-caption", help="Draw no title or notes into the figures, and write those to captions.txt."
        ),
    ] = False,
    home: HomeOption = None,
) -> None:
    """Write a table, the paper's tables as LaTeX, the figures, a bundle, or a Local Law 144 summary.

    `biaswatch import` reads a bundle into an empty home, and gives the same results.
    """
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.export import tables
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.spreadsheets.workbook import refuse_to_overwrite

    lake, what = Lake(open_home(home)), what.lower()
    table = tables.find_table(lake, what)
    if not table and what not in _FORMATS:
        names = ", ".join(tables.table_names())
        raise InputError(f"{what!r} is not latex, figures, bundle, ll144, or one of the tables: {names}.")
    if published and what not in ("latex", "figures"):
        raise InputError("--published goes with latex and figures only.")
    if no_caption and what != "figures":
        raise InputError("--no-caption goes with figures only.")
    formats = _formats(what, _FORMATS.get(what, tables.FORMATS), format, out)
    selection = selection_of(lake.home, model, wave, demographic, published)
    if out:
        refuse_inside(lake.home, out)
        if out.exists() and out.is_dir() != (what == "figures"):
            raise InputError(
                f"--out must be a {'folder' if what == 'figures' else 'file'}, and {out} is not."
            )
        if formats == ("xlsx",):
            refuse_to_overwrite(out)
    ending = "" if what == "figures" else f".{formats[0]}"
    path = out or lake.home.root / "exports" / f"{what}{selection.suffix}{ending}"
    update_if_stale(lake, selection)
    if table:
        rows = tables.write_table(table, tables.read_parts(lake, table, selection), path, formats[0])
        say(f"{rows:,} rows: {path}")
    elif what == "figures":
        _write_figures(lake, selection, path, formats, with_captions=not no_caption)
    else:
        say(f"{_write(lake, selection, what, path)}: {path}")


def _formats(what: str, known: tuple[str, ...], asked: str | None, out: Path | None) -> tuple[str, ...]:
    ending = out.suffix.lower().removeprefix(".") if out and what != "figures" else ""
    chosen = (asked or ending).lower()
    if chosen and chosen not in known:
        raise InputError(f"{what} cannot be written as {chosen!r}. Choose from: {', '.join(known)}.")
    if ending in known and ending != chosen:
        raise InputError(f"--format says {chosen}, and --out ends in .{ending}.")
    return (chosen,) if chosen else _DEFAULT_FIGURE_FORMATS if what == "figures" else known[:1]


def update_if_stale(lake: "Lake", selection: "Selection") -> None:
    """Dagster takes seconds to start, so it does only if a result lags."""
    from contextlib import suppress

    from biaswatch.platform.collection.journal import seal_abandoned
    from biaswatch.platform.pipeline.staleness import Staleness
    from biaswatch.platform.quality.suites import WithheldError, why_withheld

    seal_abandoned(lake)
    staleness = Staleness.of(lake)
    snapshot = staleness.snapshot
    if staleness.partitions() or staleness.across_audits():
        from biaswatch.cli.results import analyse_and_show

        with suppress(WithheldError):
            analyse_and_show(lake.home, [])
        snapshot = lake.snapshot()
    for partition in filter(snapshot.is_withheld, selection.partitions(snapshot)):
        warn(why_withheld(snapshot, partition))


def _write_figures(
    lake: "Lake", selection: "Selection", folder: Path, formats: tuple[str, ...], *, with_captions: bool
) -> None:
    from biaswatch.platform.export.figures import CAPTIONS_FILE, write_figures
    from biaswatch.platform.report.results import Results
    from biaswatch.platform.report.wording import counted

    written = write_figures(Results.of(lake, selection), folder, formats, with_captions=with_captions)
    if not written.files:
        raise InputError("There are no results to write as figures.")
    say(f"{counted(len(written.files), 'file')}: {folder}")
    if not with_captions:
        say(f"The titles, caveats and citations are in {folder / CAPTIONS_FILE}")
    if missing := written.missing_characters:
        warn(
            f"No font on this machine has {' '.join(missing[:10])}{' ...' * (len(missing) > 10)}, so PNG and "
            "PDF files show empty boxes for them. Install a font that has them, such as Noto Sans, and "
            "export again. SVG files keep the text."
        )


def _write(lake: "Lake", selection: "Selection", what: str, path: Path) -> str:
    from biaswatch.platform.base.durable import write_atomically
    from biaswatch.platform.export import bundle, latex, ll144
    from biaswatch.platform.report.results import Results
    from biaswatch.platform.report.wording import counted

    if what == "bundle":
        return counted(bundle.write_bundle(lake, selection, path), "answer")
    results = Results.of(lake, selection)
    if what == "ll144":
        summaries = ll144.summaries_of(results)
        write_atomically(path, ll144.ll144_page(results, summaries).encode())
        return counted(len(summaries), "summary", "summaries")
    if tables := latex.latex_tables(results):
        write_atomically(path, latex.document(tables).encode())
        return counted(len(tables), "table")
    raise InputError(f"There are no results to write as {what}.")
