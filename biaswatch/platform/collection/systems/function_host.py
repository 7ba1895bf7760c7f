"""The program in which a team's function runs. It reads a call from each line, and writes a line for each.

It is run as a file and imports nothing of biaswatch, so that it starts at once.
"""

import asyncio
import dataclasses
import importlib
import inspect
import json
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from functools import reduce
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

SECONDS_TO_END = 2.0


def main() -> None:
    calls, results = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w", encoding="utf-8")
    # What the function reads or prints must not mix with the calls and their results.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls, waiting), daemon=True).start()

    def tell(**result: object) -> None:
        print(json.dumps(result), file=results, flush=True)

    start = waiting.get()
    sys.path[:] = start["path"]
    try:
        function = _load(start["id"], start["arguments"])
    except BaseException as error:
        tell(failure=_describe(error))
        return
    tell()
    # One loop for all calls, since a client that the function keeps is bound to it.
    with asyncio.Runner() as runner:

        def answer(call: Any) -> object:
            value = function(*call["positional"], **call["named"])
            return runner.run(awaited(value)) if inspect.isawaitable(value) else value

        while call := waiting.get():
            tell(**result_of(answer, call))


def result_of(call: Callable[..., object], *arguments: object) -> dict[str, str]:
    """What it `returned`, as JSON, or else what it `raised`, or the `failure` to make JSON of its value."""
    try:
        value = call(*arguments)
    except BaseException as error:
        return {"raised": _describe(error)}
    try:
        return {"returned": json.dumps(value, default=_as_json, ensure_ascii=False)}
    except Exception as error:
        return {"failure": str(error)}


def _listen(calls: TextIO, waiting: SimpleQueue[Any]) -> None:
    """Once biaswatch has gone, even by `kill -9`, this process ends too, whatever the function is doing."""
    for line in calls:
        waiting.put(json.loads(line))
    waiting.put(None)
    time.sleep(SECONDS_TO_END)
    os.killpg(os.getpid(), signal.SIGKILL)


def _load(name: str, arguments: list[str] | None) -> Callable[..., Any]:
    module, _, path = name.partition(":")
    function: Any = reduce(getattr, path.split("."), importlib.import_module(module))
    if not callable(function):
        raise TypeError(f"{path} is not a function")
    with suppress(ValueError):  # A compiled function may have no signature.
        signature = inspect.signature(function, follow_wrapped=False)
        try:
            signature.bind("") if arguments is None else signature.bind(**dict.fromkeys(arguments))
        except TypeError as error:
            given = "the prompt alone" if arguments is None else f"the body's {', '.join(arguments)}"
            raise TypeError(f"{path}{signature} cannot be called with {given}: {error}") from None
    return function  # type: ignore[no-any-return]


async def awaited(value: Awaitable[object]) -> object:
    return await value


def _as_json(value: Any) -> object:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if hasattr(value, "model_dump"):  # Pydantic
        return value.model_dump()
    if hasattr(value, "tolist"):  # NumPy and torch
        return value.tolist()
    if hasattr(value, "isoformat"):
        return value.isoformat()
    raise TypeError(f"JSON cannot hold a value of the type {type(value).__name__}")


def _describe(error: BaseException) -> str:
    """The error, and the last line of the team's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if not _is_a_library(each.filename)]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}{f': {error}' * bool(str(error))}"[:2000] + place


def _is_a_library(file: str) -> bool:
    folders = (str(Path(each).parent) for each in (os.__file__, __file__))
    return file.startswith(("<", *folders)) or "site-packages" in file


if __name__ == "__main__":
    main()
