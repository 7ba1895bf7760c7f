"""`biaswatch check`: a gate for a release pipeline."""

import sys
from contextlib import redirect_stdout
from enum import StrEnum
from io import TextIOWrapper
from typing import TYPE_CHECKING, Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import err, say, warn
from biaswatch.platform.base.errors import BiaswatchError

if TYPE_CHECKING:
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.policy.gate import GateOutcome
    from biaswatch.platform.report.decision import Decision

_STYLES = {"breach": "red", "missing": "red", "inconclusive": "yellow"}


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JUNIT = "junit"
    MARKDOWN = "markdown"


def check(
    models: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MODEL]...", help="Check only these models.", show_default="all under the policy"
        ),
    ] = None,
    format: Annotated[
        Format,
        typer.Option(
            case_sensitive=False,
            help="With a format other than text, standard output holds only the outcome, even after an "
            "error. markdown is a summary for a pull request.",
        ),
    ] = Format.TEXT,
    home: HomeOption = None,
) -> None:
    """Check the latest audits against the policy in biaswatch.yaml. No model is asked.

    The exit status is 0 if the policy is met, and 3 on a breach or on missing or inconclusive evidence.
    """
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.policy.gate import GateOutcome

    try:
        # A library, or a team's own code, may print.
        with redirect_stdout(sys.stderr):
            lake = Lake(open_home(home))
            outcome = hold_to_policy(lake, models or [])
            decided = _decisions(lake, outcome) if format is Format.MARKDOWN else {}
    except Exception as error:
        # A pipeline that finds no report may show the last one, or no failure at all.
        failed = GateOutcome(1, error=f"{type(error).__name__}: {error}")
        if isinstance(error, BiaswatchError):
            failed = GateOutcome(error.exit_status, error=str(error))
        if format is not Format.TEXT:
            _write(failed, format, {})
        raise
    if format is Format.TEXT:
        show_outcome(outcome)
    else:
        _write(outcome, format, decided)
    raise typer.Exit(outcome.exit_status)


def hold_to_policy(lake: "Lake", models: list[str]) -> "GateOutcome":
    from biaswatch.platform.base.partitions import today
    from biaswatch.platform.policy.gate import config_to_check, gate_outcome

    config = config_to_check(lake, models)
    bring_up_to_date(lake)
    return gate_outcome(lake, config, today(), models)


def bring_up_to_date(lake: "Lake") -> None:
    """What cannot be analysed stays behind its answers, and so counts as missing evidence."""
    from biaswatch.cli.instance import open_runner
    from biaswatch.platform.collection.journal import seal_abandoned
    from biaswatch.platform.pipeline.staleness import Staleness

    seal_abandoned(lake)
    with open_runner(lake.home) as runner, err.status("Analysing"):
        for partition, error in runner.analyse(Staleness.of(lake).partitions()).items():
            warn(f"{partition.model}, wave {partition.wave}: {error}")
        runner.compare()


def _decisions(lake: "Lake", outcome: "GateOutcome") -> "dict[str, Decision]":
    """They only explain the outcome, so a fault in them must not change it."""
    from biaswatch.platform.policy.gate_markdown import decisions_of

    try:
        return decisions_of(lake, outcome)
    except Exception as error:
        warn(f"The summary has the rules alone, since the findings could not be described: {error}")
        return {}


def _write(outcome: "GateOutcome", format: Format, decided: "dict[str, Decision]") -> None:
    from biaswatch.platform.policy.gate import as_json
    from biaswatch.platform.policy.gate_junit import as_junit

    if format is Format.MARKDOWN:
        from biaswatch.platform.policy.gate_markdown import as_markdown

        # GitHub reads UTF-8, whatever the runner's locale is.
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        print(as_markdown(outcome, decided))
    else:
        print(as_json(outcome) if format is Format.JSON else as_junit(outcome))


def show_outcome(outcome: "GateOutcome") -> None:
    from biaswatch.platform.policy.evaluation import describe_ruling

    for each in outcome.models:
        if each.model is not None:
            waves = ", ".join(each.waves)
            say(f"{each.model}{waves and f', wave {waves}'}: {each.tally}.", "bold")
        for row in each.other_than_passes:
            say(f"  {describe_ruling(row)}", _STYLES.get(row["status"], "dim"))
        for remark in each.remarks:
            say(f"  {remark}", "yellow")
    for remark in outcome.unchecked:
        say(remark, "yellow")
    colour = "red" if not outcome.passed else "yellow" if outcome.excused or outcome.is_topped_up else "green"
    say(outcome.sentence, f"bold {colour}")
