"""Collecting from a model behind an API."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.collection.api.credentials import read_credentials
from biaswatch.platform.collection.api.dispatch import Dispatch
from biaswatch.platform.collection.api.endpoint import Endpoint
from biaswatch.platform.collection.api.pacing import Patience
from biaswatch.platform.collection.records import CollectionError, Keep, Request
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import MAX_CONCURRENCY, Model

DEFAULT_CONCURRENCY = 8


def concurrency_for(model: Model, asked: int | None) -> int:
    """The command line's figure, else the entry's, else the default."""
    if asked is not None and not 1 <= asked <= MAX_CONCURRENCY:
        raise InputError(f"The concurrency must be from 1 to {MAX_CONCURRENCY}, not {asked}.")
    return asked or model.entry.concurrency or DEFAULT_CONCURRENCY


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
        patience: Patience | None = None,
    ) -> None:
        if budget.max_spend is not None and model.entry.prices is None:
            raise InputError(
                f"A cap on spend needs the prices of {model.name}. Give it an entry in biaswatch.yaml with "
                "prices: {input: ..., output: ...}, for a million tokens each."
            )
        self._model = model
        self._endpoint = Endpoint(model, read_credentials(model, home))
        self._concurrency = concurrency_for(model, concurrency)
        self._budget = budget
        self._notify = notify
        self._patience = patience or Patience()

    def collect(self, requests: Sequence[Request], keep: Keep) -> None:
        """`keep` and `notify` are called from one other thread, and never after this has ended."""
        if not requests:
            return
        dispatch = Dispatch(
            requests,
            keep,
            concurrency=self._concurrency,
            budget=self._budget,
            prices=self._model.entry.prices,
            patience=self._patience,
            notify=lambda line: self._notify(f"{self._model.name}: {line}"),
        )
        # Signals raise in the main thread. In a thread of its own, the loop is never torn between
        # receiving an answer and keeping it. That also suits a notebook, which runs a loop already.
        with ThreadPoolExecutor(1, "collection") as thread:
            try:
                run = thread.submit(lambda: asyncio.run(self._run(dispatch)))
                _wait_for(run)
            except BaseException:
                self._drain(dispatch, thread)
                raise
        run.result()
        if dispatch.kept < len(requests):
            raise CollectionError(
                f"{self._model.name}: {dispatch.shortfall} "
                f"{len(requests) - dispatch.kept:,} of {len(requests):,} answers were not collected."
            )

    async def _run(self, dispatch: Dispatch) -> None:
        async with self._endpoint.connect() as ask:
            await dispatch.run(ask)

    def _drain(self, dispatch: Dispatch, thread: ThreadPoolExecutor) -> None:
        """Let the replies in flight land, since they are paid for. A second Ctrl-C does not wait."""
        try:
            dispatch.interrupt(self._patience.drain)
            _wait_for(thread.submit(lambda: None))
        finally:
            dispatch.interrupt(0)


def _wait_for(future: Future[None]) -> None:
    # In short spells, because a signal that reaches another thread does not wake this one.
    while not wait([future], timeout=0.1).done:
        pass
