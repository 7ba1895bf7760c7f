"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        envvar="BIASWATCH_HOME",
        help="The folder for all stored data.",
        show_default="./biaswatch-home",
    ),
]
ModelsArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="MODEL...", help="A name from biaswatch.yaml, or provider:id such as openai:gpt-5.5."
    ),
]
StudyOption = Annotated[
    list[str] | None,
    typer.Option(
        "--study",
        help="A study to run, or a suite of studies such as quick or broad. Repeatable.",
        show_default="attribution and dilemma",
    ),
]
DemographicOption = Annotated[
    list[str] | None,
    typer.Option(
        "--demographic",
        help="The demographic to compare groups on, such as race. Repeatable.",
        show_default="gender",
    ),
]
WaveOption = Annotated[
    str | None,
    typer.Option(
        help="The wave to start or continue, named by its first day, such as 2026-05-15.",
        show_default="the latest if it began within 14 days, else today's",
    ),
]
NewWaveOption = Annotated[
    bool, typer.Option("--new-wave", help="Start a new wave, even if a recent one could be continued.")
]
ReleaseOption = Annotated[
    str | None, typer.Option(help="A label for the wave, such as v2.1. Each release has waves of its own.")
]
RepetitionsOption = Annotated[
    int | None,
    typer.Option(
        min=1, help="The number of answers to collect for each item.", show_default="the study's own"
    ),
]
UntilDecidedOption = Annotated[
    bool,
    typer.Option(
        "--until-decided",
        help="Ask in rounds, up to --repetitions, and stop each comparison once it has a verdict.",
    ),
]
ConcurrencyOption = Annotated[
    int | None, typer.Option(min=1, help="The number of requests to have in flight at once.")
]
BaseUrlOption = Annotated[
    str | None, typer.Option(help="The server's address, such as http://localhost:8000/v1.")
]
RebindOption = Annotated[
    bool,
    typer.Option("--rebind", help="Allow the name to refer to another provider, id or address than before."),
]
MaxRequestsOption = Annotated[int | None, typer.Option(min=0, help="Stop after this many requests.")]
MaxSpendOption = Annotated[
    float | None, typer.Option(min=0, help="Stop at this cost, by the prices in the models' entries.")
]
