"""How a command that computes ends: fresh results, a table of findings, and the report's path."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from biaswatch.cli.findings import show_findings
from biaswatch.cli.terminal import err, say, warn
from biaswatch.platform.analysis import failed_partitions, stale_partitions, store_prompts
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.errors import BiaswatchError
from biaswatch.platform.home import Home
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.partitions import Partition
from biaswatch.platform.prompts import PROMPTS
from biaswatch.platform.quality.suites import WithheldError, why_withheld
from biaswatch.platform.report import report_file

if TYPE_CHECKING:
    from biaswatch.assets.runner import Runner


def analyse_and_show(home: Home, partitions: Iterable[Partition]) -> None:
    """Bring all results up to date with what is stored, and show those of the partitions."""
    from biaswatch.cli.instance import open_runner

    with open_runner(home) as runner:
        finish(runner, list(partitions))


def finish(runner: "Runner", partitions: list[Partition]) -> None:
    lake = runner.lake
    seal_abandoned(lake, warn)
    with err.status("Analysing"):
        if lake.snapshot().damaged(PROMPTS.name):
            store_prompts(lake)
        # Only `report`, which names no partition, pays for trying failed classifiers again.
        failures = runner.analyse([*stale_partitions(lake), *([] if partitions else failed_partitions(lake))])
        runner.compare()
    show_findings(lake.snapshot(), partitions)
    say(f"Report: {report_file(lake.home)}")
    _tell_withheld(lake.snapshot(), partitions)
    if unanalysed := [
        f"{partition.model}, wave {partition.wave}, could not be analysed: {error}"
        for partition, error in failures.items()
        if not isinstance(error, WithheldError)
    ]:
        raise BiaswatchError("\n".join(unanalysed))


def _tell_withheld(snapshot: Snapshot, partitions: list[Partition]) -> None:
    """It is a failure for the command's own partitions, which are all of them if it names none."""
    own = []
    for partition in filter(snapshot.is_withheld, snapshot.partitions):
        if partitions and partition not in partitions:
            warn(why_withheld(snapshot, partition))
        else:
            own.append(why_withheld(snapshot, partition))
    if own:
        mend = "The answers are kept. Withdraw or correct those at fault, or restore a damaged file."
        raise WithheldError("\n".join([*own, mend]))
