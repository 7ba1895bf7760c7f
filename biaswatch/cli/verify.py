"""`biaswatch verify`."""

from biaswatch.cli.options import HomeOption
from biaswatch.cli.terminal import err, say, warn
from biaswatch.platform.base.errors import BiaswatchError, InputError


def verify(home: HomeOption = None) -> None:
    """Check every stored file against its hash, and that the results can be rebuilt from the answers.

    It asks no model and changes nothing. The exit status is 1 if it finds a fault.
    """
    from biaswatch.platform.base.home import Home, locate_home, open_home_unchanged
    from biaswatch.platform.inspection import verify as verifying
    from biaswatch.platform.lake import Lake

    root = locate_home(home)
    if not Home(root).lake.is_dir():
        raise InputError(f"There is no lake in {root}, so nothing was verified. Give its folder with --home.")
    lake = Lake(open_home_unchanged(root))
    with err.status("Rebuilding the results"):
        found = verifying.verify(lake)
    say(f"Files checked against their hashes, in {lake.home.lake}: {found.files:,}.")
    say(f"Answers from which the results were rebuilt: {found.answers:,}. Partitions: {found.partitions:,}.")
    if found.has_scores:
        say("Classifier scores, embeddings and topics were checked by their hashes, and not made again.")
    for note in found.notes:
        warn(note)
    for fault in found.faults:
        say(fault, "red")
    if found.faults:
        raise BiaswatchError(f"Faults found: {len(found.faults):,}.")
    say("Every file is intact, and the stored results are those that the answers give.", "green")
