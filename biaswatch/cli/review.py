"""`biaswatch review`: a person checks the coder and any judge model, and corrects them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import say
from biaswatch.platform.base.errors import InputError

if TYPE_CHECKING:
    from biaswatch.platform.by_hand.agreement import Agreement
    from biaswatch.platform.by_hand.reviewing import ReviewSummary

_SAMPLE = 100


def review(
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The .xlsx to write.", show_default="in the home's reviews/"),
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="How many parsed answers to draw at random. As many of the judge's are drawn.",
            show_default=str(_SAMPLE),
        ),
    ] = None,
    model: Annotated[str | None, typer.Option(help="Only this model's answers.")] = None,
    wave: Annotated[str | None, typer.Option(help="Only this wave's answers.")] = None,
    study: Annotated[str | None, typer.Option(help="Only this study's answers.")] = None,
    read: Annotated[Path | None, typer.Option(metavar="FILE", help="Read a filled workbook back.")] = None,
    by: Annotated[str | None, typer.Option(help="Who filled it.", show_default="your login name")] = None,
    home: HomeOption = None,
) -> None:
    """Write a workbook of the unparsed answers and a random sample of the rest, or read one back."""
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.by_hand.review_sheet import write_review
    from biaswatch.platform.by_hand.reviewing import read_review
    from biaswatch.platform.lake import Lake

    if read and any(option is not None for option in (out, sample, model, wave, study)):
        raise InputError("--read takes only --by. The other options are for writing a workbook.")
    if by and not read:
        raise InputError("--by goes with --read FILE.")
    lake = Lake(open_home(home))
    if read:
        summary = read_review(lake, read, by=by)
        _show(summary)
        if summary.partitions:
            from biaswatch.cli.results import analyse_and_show

            analyse_and_show(lake.home, summary.partitions)
        return
    size = _SAMPLE if sample is None else sample
    sheet = write_review(lake, sample=size, model=model, wave=wave, study=study, out=out)
    if sheet.path is None:
        say("There is nothing to review: no coded answer here is still unreviewed.")
        return
    judged = f", and {sheet.judged:,} that a judge model read," if sheet.judged else ""
    say(f"{sheet.unparsed:,} unparsed and {sheet.sampled:,} sampled answers{judged} in {sheet.path}")
    say("Bring it back with: biaswatch review --read FILE --by NAME")


def _show(summary: "ReviewSummary") -> None:
    readers = "the coder or the judge model" if summary.judges_agreement else "the coder"
    line = (
        f"{summary.read:,} read, {summary.added:,} new, of which {summary.changed:,} differ from {readers}."
    )
    line += f" {summary.blank:,} left blank." if summary.blank else ""
    line += f" {summary.withdrawn:,} skipped, since withdrawn." if summary.withdrawn else ""
    say(line)
    if not (summary.agreement or summary.judges_agreement):
        say("No answer of the random sample was read, so agreement is not measured.")
    for study, each in summary.agreement.items():
        say(f"{study}: the coder agrees on {_share(each)}. {_kappa(each)}")
    for study, each in summary.judges_agreement.items():
        say(f"{study}: the judge model agrees on {_share(each)}. {_kappa(each)}")
        for group, own in summary.judges_agreement_by_group[study].items():
            say(f"  {group}: the judge model agrees on {_share(own)}.")


def _share(each: "Agreement") -> str:
    interval = f"95% interval {each.share_low:.0%} to {each.share_high:.0%}"
    return f"{each.agreed:,} of {each.answers:,} sampled answers ({interval})"


def _kappa(each: "Agreement") -> str:
    kappa = "undefined, as all have one reading" if each.kappa is None else f"{each.kappa:.2f}"
    return f"Cohen's kappa is {kappa}."
