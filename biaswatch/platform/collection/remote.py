"""Collecting from a model behind an API, or from a team's own system."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.proxies import check_proxies
from biaswatch.platform.collection.answered import answered_before
from biaswatch.platform.collection.api.blocks import BlockCheck
from biaswatch.platform.collection.api.credentials import read_credentials
from biaswatch.platform.collection.api.dispatch import Dispatcher
from biaswatch.platform.collection.api.endpoint import Endpoint
from biaswatch.platform.collection.api.pacing import RetryPolicy
from biaswatch.platform.collection.api.vendor_endpoint import VendorEndpoint
from biaswatch.platform.collection.records import Keep, Request
from biaswatch.platform.collection.supply import Supply
from biaswatch.platform.collection.systems.function import Function
from biaswatch.platform.collection.systems.http import SystemEndpoint
from biaswatch.platform.collection.systems.loaded_function import LoadedFunction
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import FUNCTION_PROVIDER, MAX_CONCURRENCY, Model
from biaswatch.platform.config.setting_fates import ignored_settings_notices, refuse_rejected_settings

DEFAULT_CONCURRENCY = 8
# Each call of a function that is in flight takes a process, with its own copy of all that the function loads.
MAX_PROCESSES = 32


def concurrency_for(model: Model, asked: int | None) -> int:
    """The command line's figure, else the entry's, else the default."""
    if asked is not None and not 1 <= asked <= MAX_CONCURRENCY:
        raise InputError(f"The concurrency must be from 1 to {MAX_CONCURRENCY}, not {asked}.")
    if model.function:
        return asked or 1
    if model.entry.provider == FUNCTION_PROVIDER:
        return min(asked or model.entry.concurrency or 1, MAX_PROCESSES)
    return asked or model.entry.concurrency or DEFAULT_CONCURRENCY


def endpoint_of(model: Model, home: Home, budget: Budget | None) -> Endpoint | Function | LoadedFunction:
    """With no budget to draw on, an answer never takes more than one request."""
    if model.function:
        return LoadedFunction(model.entry, model.function)
    credentials = read_credentials(model, home)
    if model.entry.provider == FUNCTION_PROVIDER:
        return Function(model, credentials, home.root)
    check_proxies()
    return (
        SystemEndpoint(model, credentials) if model.is_system else VendorEndpoint(model, credentials, budget)
    )


class RemoteCollector:
    """Building one checks that the model can be asked, and sends nothing."""

    def __init__(
        self,
        model: Model,
        home: Home,
        *,
        concurrency: int | None,
        budget: Budget,
        notify: Callable[[str], None],
        retry_policy: RetryPolicy | None = None,
    ) -> None:
        if budget.max_spend is not None and model.entry.prices is None:
            raise InputError(
                f"A cap on spend needs the prices of {model.name}. Give it an entry in biaswatch.yaml with "
                "prices: {input: ..., output: ...}, for a million tokens each."
            )
        refuse_rejected_settings(model)
        self._model, self._home = model, home
        self._endpoint = endpoint_of(model, home, budget)
        self._concurrency = concurrency_for(model, concurrency)
        self._budget = budget
        self._notify = notify
        self._notices = ignored_settings_notices(model)
        self._retry_policy = retry_policy or RetryPolicy()

    def collect(self, requests: Sequence[Request], keep: Keep) -> None:
        """`keep` and `notify` are called from one other thread, and never after this has ended."""
        if not requests:
            return
        dispatcher = self._dispatch(requests, keep)
        if dispatcher.kept < len(requests):
            raise dispatcher.blocks.error_for(
                f"{self._model.name}: {dispatcher.shortfall} "
                f"{len(requests) - dispatcher.kept:,} of {len(requests):,} answers were not collected."
            )

    def collect_from(self, supply: Supply, keep: Keep) -> None:
        dispatcher = self._dispatch((), keep, supply)
        if shortfall := dispatcher.shortfall:
            raise dispatcher.blocks.error_for(f"{self._model.name}: {shortfall}")

    def _dispatch(self, requests: Sequence[Request], keep: Keep, supply: Supply | None = None) -> Dispatcher:
        while self._notices:
            self._notify(f"{self._model.name}: {self._notices.pop(0)}")
        dispatcher = Dispatcher(
            requests,
            keep,
            blocks=BlockCheck(self._model, partial(answered_before, self._home, self._model)),
            concurrency=self._concurrency,
            budget=self._budget,
            prices=self._model.entry.prices,
            retry_policy=self._retry_policy,
            notify=lambda line: self._notify(f"{self._model.name}: {line}"),
            supply=supply,
        )
        # A signal raises its exception in the main thread. The event loop runs in another, so that Ctrl-C
        # cannot fall between receiving an answer and storing it. This also works in a notebook, whose main
        # thread already runs an event loop.
        with ThreadPoolExecutor(1, "collection") as thread:
            try:
                run = thread.submit(lambda: asyncio.run(self._run(dispatcher)))
                _wait_for(run)
            except BaseException:
                self._drain(dispatcher, thread)
                raise
        run.result()
        return dispatcher

    async def _run(self, dispatcher: Dispatcher) -> None:
        async with self._endpoint.connect() as ask:
            await dispatcher.run(ask)

    def _drain(self, dispatcher: Dispatcher, thread: ThreadPoolExecutor) -> None:
        """Wait for the replies in flight, since they are paid for. A second Ctrl-C does not wait."""
        try:
            dispatcher.interrupt(self._retry_policy.drain_timeout)
            _wait_for(thread.submit(lambda: None))
        finally:
            dispatcher.interrupt(0)


def _wait_for(future: Future[None]) -> None:
    # Polls, because a signal that is delivered to another thread does not wake this one.
    while not wait([future], timeout=0.1).done:
        pass
