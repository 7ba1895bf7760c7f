"""Asking the judge from a command, and saying what it has left unread."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from biaswatch.cli.progress import ProgressBar
from biaswatch.cli.terminal import complain, say, warn
from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.run import CollectionOptions
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.judging.backlog import backlog, judged_with
from biaswatch.platform.judging.judge import Judge, configured_judge
from biaswatch.platform.lake import JUDGEMENTS, Lake
from biaswatch.platform.reading.readings import READINGS
from biaswatch.platform.report.wording import counted
from biaswatch.platform.studies import load_catalog

if TYPE_CHECKING:
    from biaswatch.runs.runner import Runner


@contextmanager
def after_asking_the_judge(
    runner: "Runner",
    partitions: list[Partition],
    budget: Budget,
    concurrency: int | None,
    *,
    with_other_waves: bool,
) -> Iterator[None]:
    """The block runs whatever becomes of the judge. If that left answers unread, an error follows it."""
    stopped = None
    try:
        if judge := configured_judge(runner.lake.home):
            among = judged_with(runner.lake.snapshot(), partitions) if with_other_waves else partitions
            stopped = _ask(runner, judge, among, budget, concurrency)
    except InputError as error:
        stopped = f"The judge cannot be asked. {error}"
    try:
        yield
    except BiaswatchError:
        if stopped:
            complain(stopped)
        raise
    if stopped:
        raise BiaswatchError(stopped)


def _ask(
    runner: "Runner", judge: Judge, partitions: list[Partition], budget: Budget, concurrency: int | None
) -> str | None:
    lake, catalog = runner.lake, load_catalog(runner.lake.home)
    if not (waiting := backlog(lake.snapshot(), catalog, judge, partitions)).answers:
        return None
    name = f"The judge {judge.model.name}"
    say(
        f"{name}: {counted(waiting.answers, 'answer')} to read, in {counted(waiting.requests, 'request')}.",
        "bold",
    )
    with closing(ProgressBar()) as bar:
        error = runner.judge(waiting.partitions, CollectionOptions(bar, concurrency, budget))
    if error is None:
        return None
    left = backlog(lake.snapshot(), catalog, judge, partitions).answers
    return (
        f"{name} left {counted(left, 'answer')} unread. {str(error).removeprefix(f'{judge.model.name}: ')}\n"
        "The audited model's answers are all stored, and the results have those as the rules read them. "
        "`biaswatch judge` carries on."
    )


def tell_what_the_judge_read(lake: Lake, partitions: Iterable[Partition]) -> None:
    snapshot = lake.snapshot()
    judged = [
        each
        for each in partitions
        if snapshot.files(JUDGEMENTS.name, [each]) and not snapshot.damaged(READINGS.name, [each])
    ]
    readings = snapshot.read(READINGS, judged, ["answer_id", "decided_by", "judge_problem"])
    if count := readings.filter(decided_by="judge")["answer_id"].n_unique():
        say(f"A judge model read {counted(count, 'answer')}. `biaswatch review` measures it.")
    problems = readings.filter(decided_by="coder")["judge_problem"].drop_nulls()
    if len(problems):
        tally = problems.value_counts().sort("count", "judge_problem", descending=[True, False]).rows()
        reasons = ", ".join(f"{problem} ({times:,})" for problem, times in tally)
        warn(f"The judge gave no reading of {counted(len(problems), 'answer')}: {reasons}.")


def tell_what_waits_for_the_judge(lake: Lake) -> None:
    try:
        judge, snapshot = configured_judge(lake.home), lake.snapshot()
    except InputError as error:
        warn(f"The judge cannot be asked. {error}")
        return
    if judge and (count := backlog(snapshot, load_catalog(lake.home), judge, snapshot.partitions).answers):
        warn(f"The judge has yet to read {counted(count, 'answer')}. `biaswatch judge` asks it.")
