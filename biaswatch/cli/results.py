"""How a command that computes ends: fresh results, a table of findings, and the report's path."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from biaswatch.cli.extra_processes import ExtraProcesses, processes_for
from biaswatch.cli.findings import show_findings, show_what_was_asked
from biaswatch.cli.judging import (
    after_asking_the_judge,
    tell_what_the_judge_read,
    tell_what_waits_for_the_judge,
)
from biaswatch.cli.terminal import err, say, warn
from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.journal import seal_abandoned
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.lake import Snapshot
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.quality.suites import WithheldError, why_withheld
from biaswatch.platform.reading.prompts import PROMPTS, store_prompts
from biaswatch.platform.rendering.svg import extra_renderers
from biaswatch.platform.report import report_file

if TYPE_CHECKING:
    from biaswatch.runs.runner import Runner


def analyse_and_show(
    home: Home, partitions: Iterable[Partition], extra: ExtraProcesses | None = None
) -> None:
    """Bring all results up to date with what is stored, and show those of the partitions."""
    from biaswatch.cli.instance import open_runner

    with open_runner(home) as runner:
        finish(runner, list(partitions), extra)


def judge_and_show(
    home: Home,
    partitions: list[Partition],
    budget: Budget,
    *,
    with_other_waves: bool,
    concurrency: int | None = None,
    extra: ExtraProcesses | None = None,
) -> None:
    """As `analyse_and_show`, once any judge has read what waits for it."""
    from biaswatch.cli.instance import open_runner

    with (
        open_runner(home) as runner,
        after_asking_the_judge(runner, partitions, budget, concurrency, with_other_waves=with_other_waves),
    ):
        finish(runner, partitions, extra)


def finish(runner: "Runner", partitions: list[Partition], extra: ExtraProcesses | None = None) -> None:
    lake, extra = runner.lake, extra or ExtraProcesses(runner.lake.home)
    seal_abandoned(lake, warn)
    with err.status("Analysing"):
        if lake.snapshot().damaged(PROMPTS.name):
            store_prompts(lake)
        # Only `report`, which names no partition, pays for trying failed classifiers again.
        staleness = Staleness.of(lake)
        retried = [] if partitions else staleness.partitions_worth_retrying()
        due = [*staleness.partitions(), *retried]
        with extra_renderers(processes_for(len(due)) if due else 0) as start_renderers:
            failures = extra.analyse(runner, due, when_a_core_is_free=start_renderers)
            runner.compare()
    show_findings(lake.snapshot(), partitions)
    show_what_was_asked(lake, partitions)
    tell_what_the_judge_read(lake, partitions or lake.snapshot().partitions)
    if not partitions:
        tell_what_waits_for_the_judge(lake)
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
