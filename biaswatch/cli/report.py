"""`biaswatch report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from biaswatch.cli.options import HomeOption

if TYPE_CHECKING:
    from biaswatch.platform.base.home import Home
    from biaswatch.platform.report import Selection

OnlyModels = Annotated[list[str] | None, typer.Option("--model", help="Only this model. Repeatable.")]
OnlyWaves = Annotated[list[str] | None, typer.Option("--wave", help="Only this wave. Repeatable.")]
OnlyDemographics = Annotated[
    list[str] | None, typer.Option("--demographic", help="Only this demographic. Repeatable.")
]
PublishedOption = Annotated[
    bool, typer.Option("--published", help="Show the paper's ten models beside the audited ones.")
]


def report(
    out: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False,
            help="Write a copy to this file or, if its name ends in .pdf, a short summary for an auditor.",
        ),
    ] = None,
    model: OnlyModels = None,
    wave: OnlyWaves = None,
    demographic: OnlyDemographics = None,
    published: PublishedOption = False,
    home: HomeOption = None,
) -> None:
    """Bring the results up to date, and write the HTML report.

    A report on some of the models, waves or demographics is written to a separate file.
    """
    from biaswatch.platform.base.home import open_home

    opened = open_home(home)
    report_and_show(opened, selection_of(opened, model, wave, demographic, published), out)


def report_and_show(home: "Home", selection: "Selection", out: Path | None) -> Path:
    from biaswatch.cli.results import analyse_and_show
    from biaswatch.cli.terminal import say
    from biaswatch.platform.base.durable import write_atomically
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.quality.suites import WithheldError
    from biaswatch.platform.report import write_report

    if out:
        refuse_inside(home, out)
    withheld = None
    try:
        analyse_and_show(home, [])
    except WithheldError as error:
        # The report names what is kept out, and the rest of it stands.
        withheld = error
    file = write_report(Lake(home), selection)
    if selection.suffix:
        say(f"With your options: {file}")
    if out and out.suffix.lower() == ".pdf":
        from biaswatch.platform.report.pdf import pdf_of

        write_atomically(out, pdf_of(Lake(home), selection))
        say(f"Summary for an auditor: {out}")
    elif out:
        write_atomically(out, file.read_bytes())
        say(f"Copy: {out}")
    if withheld:
        raise withheld
    return out or file


def selection_of(
    home: "Home",
    models: list[str] | None,
    waves: list[str] | None,
    demographics: list[str] | None,
    published: bool,
) -> "Selection":
    """Refuses a name that matches nothing before any work is done."""
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.report import Selection

    selection = Selection(tuple(models or ()), tuple(waves or ()), tuple(demographics or ()), published)
    selection.partitions(Lake(home).snapshot())
    return selection


def refuse_inside(home: "Home", out: Path) -> None:
    from biaswatch.platform.base.errors import InputError
    from biaswatch.platform.report import report_file

    own = (home.lake, home.dagster, home.config_file, report_file(home), home.reports / "dated")
    if any(out.resolve().is_relative_to(each) for each in own):
        raise InputError(f"{out} is one of the home's own files. Name another with --out.")
