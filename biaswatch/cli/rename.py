"""`biaswatch rename`."""

from typing import Annotated

import typer

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import say


def rename(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The model's name in the results.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Its new name.")],
    home: HomeOption = None,
) -> None:
    """Give a model another name, with its whole history. The old name still refers to it."""
    from biaswatch.cli.instance import analyse_again
    from biaswatch.platform.base.home import open_home
    from biaswatch.platform.collection.renaming import rename_model
    from biaswatch.platform.lake import Lake

    lake = Lake(open_home(home))
    partitions = rename_model(lake, old, new)
    waves = ", ".join(dict.fromkeys(partition.wave for partition in partitions))
    say(f"{old} is now {partitions[0].model}. Its waves: {waves}.")
    analyse_again(lake.home, partitions)
