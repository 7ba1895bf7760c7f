"""`biaswatch report`."""

from pathlib import Path
from typing import Annotated

import typer

from biaswatch.cli.options import HomeOption


def report(
    out: Annotated[Path | None, typer.Option(dir_okay=False, help="Write a copy to this file.")] = None,
    home: HomeOption = None,
) -> None:
    """Bring the results up to date, and write the HTML report."""
    from biaswatch.cli.results import analyse_and_show
    from biaswatch.cli.terminal import say
    from biaswatch.platform.durable import write_atomically
    from biaswatch.platform.home import open_home
    from biaswatch.platform.report import report_file

    opened = open_home(home)
    analyse_and_show(opened, [])
    if out:
        write_atomically(out, report_file(opened).read_bytes())
        say(f"Copy: {out}")
