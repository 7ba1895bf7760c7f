"""A function that was handed to `biaswatch.audit`, called in this process.

It may hold a client or a model that no other process could be given. The price is that one that hangs cannot
be ended, so it has no time limit.
"""

import asyncio
import inspect
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache, partial
from threading import Thread

import anyio

from biaswatch.platform.collection.api.credentials import Credentials
from biaswatch.platform.collection.api.endpoint import Ask
from biaswatch.platform.collection.api.faults import Fault
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.collection.systems.function import read_result
from biaswatch.platform.collection.systems.function_host import awaited, result_of
from biaswatch.platform.config.models import ModelEntry


class LoadedFunction:
    def __init__(self, entry: ModelEntry, function: Callable[[str], object]) -> None:
        self._entry, self._function = entry, function

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Ask]:
        # The dispatcher limits the calls in flight.
        yield partial(self._ask, anyio.CapacityLimiter(math.inf), _loop())

    async def _ask(
        self, limiter: anyio.CapacityLimiter, loop: asyncio.AbstractEventLoop, request: Request
    ) -> Reply | Fault:
        def call() -> object:
            value = self._function(request.prompt)
            if inspect.isawaitable(value):
                return asyncio.run_coroutine_threadsafe(awaited(value), loop).result()
            return value

        result = await anyio.to_thread.run_sync(result_of, call, abandon_on_cancel=True, limiter=limiter)
        return read_result("The function", self._entry, Credentials(), result)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One loop for all audits, since a client that an async function keeps is bound to it."""
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="audited functions", daemon=True).start()
    return loop
