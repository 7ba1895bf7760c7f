"""A process that takes tasks off this one's queue. It is not a fork, which polars does not survive.

It is only ever a help. Its output is dropped, and if it fails, the caller does the task and meets the fault.
"""

import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from threading import Lock, Thread
from typing import Any, TypeVar

_Task = TypeVar("_Task", bound=Hashable)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def taken(waiting: deque[_Task]) -> Iterator[_Task]:
    """The tasks that no other thread takes first."""
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


class ExtraProcess:
    """A module run as a program, which calls `ready`, and then answers each task with one result."""

    def __init__(self, module: str, *arguments: str) -> None:
        self._connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                # It must import the same code as this process, and none from the working folder besides.
                [sys.executable, "-P", "-m", module, *arguments],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        self._feeder: Thread | None = None
        self._at_work = Lock()

    def take_from(
        self, waiting: deque[_Task], results: dict[_Task, Any], then: Callable[[], None] | None = None
    ) -> None:
        """From when it is ready until the queue is empty. A task that it dies on gets no result."""

        def feed() -> None:
            with suppress(EOFError, OSError):
                self._connection.recv()
                with self._at_work:
                    for task in taken(waiting):
                        self._connection.send(task)
                        results[task] = self._connection.recv()
                if then:
                    then()

        self._feeder = Thread(target=feed, daemon=True)
        self._feeder.start()

    def wait(self) -> None:
        """Until the queue is empty or the process is dead."""
        if self._feeder:
            self._feeder.join()

    def end(self) -> None:
        """For when the queue is empty. It waits for a task that is under way, but not for a slow start."""
        try:
            with self._at_work:
                pass
        finally:
            self._process.kill()
            self._process.wait()
            self.wait()
            self._connection.close()


def ready() -> Connection:
    """In an extra process: asks for tasks. If its parent is killed, using the connection ends the process."""
    parent = Connection(os.dup(sys.stdin.fileno()))
    parent.send("ready")
    return parent
