"""`biaswatch label`."""

from typing import Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import say
from biaswatch.platform.base.errors import InputError


def label(
    wave: Annotated[str, typer.Argument(metavar="MODEL@WAVE", help="The wave to label.")],
    release: Annotated[str | None, typer.Argument(metavar="[LABEL]", help="Such as v2.1.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the wave's label away.")] = False,
    home: HomeOption = None,
) -> None:
    """Give a stored wave a release label, or correct the one that it has."""
    from biaswatch.cli.instance import analyse_again
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.inspection.sides import find_side, waves_of
    from biaswatch.platform.lake import Lake
    from biaswatch.platform.lake.releases import label_wave

    if remove == (release is not None):
        raise InputError("Give a label or --remove, and not both.")
    lake = Lake(open_home(home))
    side = find_side(lake.snapshot(), wave)
    latest = waves_of(side.plans.values())[-1]
    partitions = label_wave(lake, side.model, latest, release)
    say(
        f"{side.model}, wave {latest}, "
        + (f"is now release {release.strip()}." if release else "has no label.")
    )
    analyse_again(lake.home, partitions)
