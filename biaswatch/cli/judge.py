"""`biaswatch judge`."""

from typing import Annotated

import typer

from biaswatch.cli import options
from biaswatch.cli.terminal import say
from biaswatch.platform.base.errors import InputError


def judge(
    model: Annotated[str | None, typer.Option(help="Only this model's answers.")] = None,
    wave: Annotated[str | None, typer.Option(help="Only this wave's answers.")] = None,
    concurrency: options.ConcurrencyOption = None,
    max_requests: options.MaxRequestsOption = None,
    max_spend: options.MaxSpendOption = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Show the requests and the cost, and send nothing.")
    ] = False,
    withdraw: Annotated[
        bool, typer.Option("--withdraw", help="Take the judge's readings out of the results.")
    ] = False,
    home: options.HomeOption = None,
) -> None:
    """Have the judge in biaswatch.yaml read the stored answers that the rules could not."""
    from biaswatch.cli.estimates import show_judges_estimate
    from biaswatch.cli.results import analyse_and_show, judge_and_show
    from biaswatch.cli.terminal import warn
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.by_hand.decisions import partitions_named
    from biaswatch.platform.collection.journal import seal_abandoned
    from biaswatch.platform.config.budget import Budget
    from biaswatch.platform.judging.backlog import backlog
    from biaswatch.platform.judging.judge import configured_judge
    from biaswatch.platform.judging.withdrawing import withdraw_judgements
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.report.wording import counted
    from biaswatch.platform.studies import load_catalog

    if plan and withdraw:
        raise InputError("Give --plan or --withdraw, not both.")
    lake = Lake(open_home(home))
    seal_abandoned(lake, warn)
    partitions, configured = partitions_named(lake.snapshot(), model, wave), configured_judge(lake.home)
    if withdraw:
        count = withdraw_judgements(lake, partitions)
        say(f"The judge's replies about {counted(count, 'answer')} are withdrawn.")
        if count and configured:
            warn("Take `judge` out of biaswatch.yaml, or it will read these answers again.")
        if count:
            analyse_and_show(lake.home, partitions)
    elif configured is None:
        raise InputError(
            f"There is no judge in {lake.home.config_file}. Add a line such as: judge: openai:gpt-5.5"
        )
    elif plan:
        show_judges_estimate(lake, partitions, [])
        say("Nothing was sent.", "dim")
    elif waiting := backlog(lake.snapshot(), load_catalog(lake.home), configured, partitions).partitions:
        judge_and_show(
            lake.home,
            waiting,
            Budget(max_requests, max_spend),
            with_other_waves=False,
            concurrency=concurrency,
        )
    else:
        say("No answer waits for the judge.")
