"""`biaswatch withdraw`: undo a mistake, and keep the record of it."""

from typing import Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import say
from biaswatch.platform.base.errors import InputError


def withdraw(
    reason: Annotated[str, typer.Option(help="The reason, which is stored with the withdrawal.")],
    imports: Annotated[
        list[str] | None,
        typer.Option("--import", metavar="ID", help="An import's id or file name. Repeatable."),
    ] = None,
    audit: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Withdraw this model's whole audit.")
    ] = None,
    wave: Annotated[str | None, typer.Option(help="The audit's wave, if the model has several.")] = None,
    answers: Annotated[
        list[str] | None, typer.Option("--answer", metavar="ID", help="An answer_id. Repeatable.")
    ] = None,
    by: Annotated[str | None, typer.Option(help="Who decided.", show_default="your login name")] = None,
    home: HomeOption = None,
) -> None:
    """Take an import, an audit or an answer out of every result. The answers stay on record."""
    if sum(map(bool, (imports, audit, answers))) != 1:
        raise InputError("Say what to withdraw, with one of --import, --audit and --answer.")
    if wave and not audit:
        raise InputError("--wave goes with --audit.")

    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.by_hand.withdrawing import withdraw_answers, withdraw_audit, withdraw_imports
    from biaswatch.platform.lake import Lake

    lake = Lake(open_home(home))
    if audit:
        withdrawal = withdraw_audit(lake, audit, wave, reason=reason, by=by)
    elif imports:
        withdrawal = withdraw_imports(lake, imports, reason=reason, by=by)
    else:
        withdrawal = withdraw_answers(lake, answers or [], reason=reason, by=by)
    audits = "; ".join(dict.fromkeys(f"{each.model}, wave {each.wave}" for each in withdrawal.partitions))
    if withdrawal.answers:
        say(f"Withdrew {withdrawal.answers:,} answer{'' if withdrawal.answers == 1 else 's'} of {audits}.")
    else:
        say(f"No such answer of {audits} was left to withdraw.")

    from biaswatch.cli.results import analyse_and_show

    analyse_and_show(lake.home, withdrawal.partitions)
