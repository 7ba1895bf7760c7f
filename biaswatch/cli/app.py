"""Registers the commands, and turns faults into one message and an exit status."""

import os
import sys
from typing import Annotated

import typer

from biaswatch.cli.audit import audit
from biaswatch.cli.check import check
from biaswatch.cli.compare import compare
from biaswatch.cli.demo import demo
from biaswatch.cli.export import export
from biaswatch.cli.fetch import fetch
from biaswatch.cli.import_ import import_
from biaswatch.cli.init import init
from biaswatch.cli.judge import judge
from biaswatch.cli.label import label
from biaswatch.cli.options import HomeOption
from biaswatch.cli.plan import plan
from biaswatch.cli.rename import rename
from biaswatch.cli.report import report
from biaswatch.cli.review import review
from biaswatch.cli.sheet import sheet
from biaswatch.cli.skipped_studies import telling_of_skipped_studies
from biaswatch.cli.sql import sql
from biaswatch.cli.studies import studies
from biaswatch.cli.terminal import complain
from biaswatch.cli.trace import trace
from biaswatch.cli.tuning import run_tuned
from biaswatch.cli.ui import ui
from biaswatch.cli.verify import verify
from biaswatch.cli.withdraw import withdraw
from biaswatch.cli.worker import worker
from biaswatch.platform.base.errors import BiaswatchError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)

app.command()(demo)
app.command()(init)
app.command()(studies)
app.command()(fetch)
app.command()(plan)
app.command()(audit)
app.command()(sheet)
app.command("import")(import_)
app.command()(judge)
app.command()(review)
app.command()(withdraw)
app.command()(rename)
app.command()(label)
app.command()(sql)
app.command()(report)
app.command()(export)
app.command()(check)
app.command()(compare)
app.command()(trace)
app.command()(verify)
app.command()(ui)
app.command()(worker)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"biaswatch {version('biaswatch')}")
        raise typer.Exit


VersionOption = Annotated[
    bool,
    typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit."),
]


@app.callback()
def biaswatch(home: HomeOption = None, version: VersionOption = False) -> None:
    """Audit language models for demographic bias, across vendors and over time."""
    # `--home` works before the command as well as after it.
    if home:
        os.environ["BIASWATCH_HOME"] = str(home)


def main(arguments: list[str] | None = None) -> None:
    try:
        with telling_of_skipped_studies():
            run_tuned(lambda: app(arguments, prog_name="biaswatch"))
    except BiaswatchError as error:
        complain(error)
        sys.exit(error.exit_status)
    except OSError as error:
        complain(error)
        sys.exit(1)
