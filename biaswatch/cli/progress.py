"""The progress bar of a collection."""

import time
from typing import Any

from rich import progress

from biaswatch.cli.terminal import IN_NOTEBOOK, err, plain, warn
from biaswatch.platform.base.partitions import Partition

_REFRESHES_A_SECOND = 4


class ProgressBar:
    def __init__(self) -> None:
        self._task = progress.TaskID(0)
        self._bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(elapsed_when_finished=True),
            console=err,
            refresh_per_second=_REFRESHES_A_SECOND,
            disable=IN_NOTEBOOK,
        )
        self._notebook_output: Any = None
        self._next_refresh = 0.0

    def begin(self, partition: Partition, requests: int, *, judge: str | None = None) -> None:
        self._bars.start()
        judged = f"{partition.model}, wave {partition.wave}, " if judge else ""
        self._task = self._bars.add_task(f"  {judged}{partition.demographic}", total=requests)
        self._show_in_notebook()

    def advance(self) -> None:
        self._bars.advance(self._task)
        if time.monotonic() >= self._next_refresh:
            self._show_in_notebook()

    def notice(self, text: str) -> None:
        warn(text)

    def decided(self, text: str, most_to_come: int) -> None:
        err.print(plain(f"  {text}"), soft_wrap=not err.is_terminal)
        task = next(each for each in self._bars.tasks if each.id == self._task)
        self._bars.update(self._task, total=task.completed + most_to_come)

    def close(self) -> None:
        if self._bars.tasks:
            self._bars.stop()
            self._show_in_notebook()

    def _show_in_notebook(self) -> None:
        """Rich's own live display would need ipywidgets there."""
        if not IN_NOTEBOOK:
            return
        from IPython.display import display

        self._next_refresh = time.monotonic() + 1 / _REFRESHES_A_SECOND
        table = self._bars.make_tasks_table(self._bars.tasks)
        if self._notebook_output:
            self._notebook_output.update(table)
        else:
            self._notebook_output = display(table, display_id=True)
