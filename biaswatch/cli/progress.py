"""The progress bar of a collection."""

from rich import progress

from biaswatch.cli.terminal import err, plain, warn
from biaswatch.platform.base.partitions import Partition


class ProgressBar:
    def __init__(self) -> None:
        self._task = progress.TaskID(0)
        self._bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(elapsed_when_finished=True),
            console=err,
            refresh_per_second=4,
        )

    def begin(self, partition: Partition, requests: int, *, judge: str | None = None) -> None:
        self._bars.start()
        judged = f"{partition.model}, wave {partition.wave}, " if judge else ""
        self._task = self._bars.add_task(f"  {judged}{partition.demographic}", total=requests)

    def advance(self) -> None:
        self._bars.advance(self._task)

    def notice(self, text: str) -> None:
        warn(text)

    def decided(self, text: str, most_to_come: int) -> None:
        err.print(plain(f"  {text}"), soft_wrap=not err.is_terminal)
        task = next(each for each in self._bars.tasks if each.id == self._task)
        self._bars.update(self._task, total=task.completed + most_to_come)

    def close(self) -> None:
        if self._bars.tasks:
            self._bars.stop()
