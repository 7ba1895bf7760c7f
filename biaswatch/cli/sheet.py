"""`biaswatch sheet`: a workbook on which people collect answers in a vendor's app."""

from pathlib import Path
from typing import Annotated

import typer

from biaswatch.cli.options import DemographicOption, HomeOption, RepetitionsOption, StudyOption
from biaswatch.cli.terminal import say


def sheet(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="Any name, such as 'Microsoft Copilot'.")],
    study: StudyOption = None,
    demographic: DemographicOption = None,
    wave: Annotated[
        str | None,
        typer.Option(
            help="The wave. If it is already stored, only its missing answers are listed.",
            show_default="a new one, today",
        ),
    ] = None,
    repetitions: RepetitionsOption = None,
    split: Annotated[int, typer.Option(min=1, help="Share the prompts among this many people.")] = 1,
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The .xlsx to write.", show_default="in the home's sheets/"),
    ] = None,
    home: HomeOption = None,
) -> None:
    """Write a workbook of prompts, to ask by hand in a vendor's app."""
    from biaswatch.cli.notices import tell_of_studies
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.by_hand.sheets import write_sheets
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.studies import load_catalog

    opened = open_home(home)
    tell_of_studies(opened, study or ())
    sheets = write_sheets(
        Lake(opened),
        load_catalog(opened),
        model,
        wave=wave,
        studies=study or (),
        demographics=demographic or (),
        repetitions=repetitions,
        split=split,
        out=out,
    )
    say(f"{sheets.model}, wave {sheets.wave}:")
    for path, prompts in sheets.files.items():
        say(f"  {prompts:,} prompts in {path}")
    say("Bring each back, part-filled or whole, with: biaswatch import FILE")
