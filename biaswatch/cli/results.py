"""How a command that computes ends: fresh results, a table of findings, and the report's path."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from biaswatch.cli.findings import show_findings
from biaswatch.cli.terminal import err, say
from biaswatch.platform.analysis import stale_partitions
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.home import Home
from biaswatch.platform.partitions import Partition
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
    seal_abandoned(lake)
    with err.status("Analysing"):
        runner.analyse(stale_partitions(lake))
        runner.compare()
    show_findings(lake.snapshot(), partitions)
    say(f"Report: {report_file(lake.home)}")
