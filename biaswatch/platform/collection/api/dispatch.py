"""Sending a list of requests: in a fair order, at the server's pace, within the budget."""

import asyncio
import heapq
import itertools
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from biaswatch.platform.collection.api.endpoint import Ask
from biaswatch.platform.collection.api.faults import Fault, Kind
from biaswatch.platform.collection.api.pacing import Pacer, Patience, describe
from biaswatch.platform.collection.records import Keep, Reply, Request
from biaswatch.platform.config.budget import Budget, Prices, guess_tokens

_SECONDS_BETWEEN_NOTICES = 20.0
# Requests that start together are answered together, and then queue for the processor in every round.
_SECONDS_BETWEEN_STARTS = 0.003


def in_rounds(requests: Sequence[Request]) -> list[Request]:
    """Each item once, then each again, shuffled within a round.

    A change in the model during the run then falls on all groups alike, and a run that stops early
    leaves them equally filled.
    """
    taken: Counter[tuple[str, str]] = Counter()
    places = []
    for request in sorted(requests, key=lambda request: request.repetition):
        taken[request.study, request.item] += 1
        places.append((taken[request.study, request.item], request))
    return [request for _, request in sorted(places, key=lambda place: (place[0], place[1].seed))]


@dataclass
class _Job:
    request: Request
    failures: int = 0


class Dispatch:
    """One run over the requests. Only `interrupt` may be called from another thread."""

    def __init__(
        self,
        requests: Sequence[Request],
        keep: Keep,
        *,
        concurrency: int,
        budget: Budget,
        prices: Prices | None,
        patience: Patience,
        notify: Callable[[str], None],
    ) -> None:
        self._keep = keep
        self._budget = budget
        self._prices = prices
        self._patience = patience
        self._notify = notify
        self._pacer = Pacer(concurrency, patience)
        self._fresh = deque(_Job(request) for request in in_rounds(requests))
        self._retries: list[tuple[float, int, _Job]] = []
        self._tickets = itertools.count()
        self._in_flight: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._most_in_flight = 0
        self._widen_at = 0.0
        self._dearest = 0.0
        self._next_notice = 0.0
        self._abandon_at: float | None = None
        self._stop_reason: str | None = None
        self._dropped: list[Fault] = []
        self._crash: BaseException | None = None
        self.kept = 0

    @property
    def shortfall(self) -> str | None:
        """Why some requests have no answer, once the run is over."""
        if self._stop_reason or not self._dropped:
            return self._stop_reason
        return f"{len(self._dropped):,} of the requests failed. {describe(self._dropped[-1])}"

    def interrupt(self, grace: float) -> None:
        """Send nothing more, and wait at most `grace` seconds for the replies in flight."""
        deadline = time.monotonic() + grace
        self._abandon_at = min(deadline, self._abandon_at or deadline)
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed, so the run is over already.
                self._loop.call_soon_threadsafe(self._changed.set)

    async def run(self, ask: Ask) -> None:
        self._loop = asyncio.get_running_loop()
        try:
            while True:
                self._changed.clear()
                wake_at = self._launch(ask)
                if not self._in_flight and (wake_at is None or self._abandon_at is not None):
                    break
                if self._abandon_at is not None and time.monotonic() >= self._abandon_at:
                    break
                await self._wait(self._abandon_at or wake_at)
        finally:
            for task in self._in_flight:
                task.cancel()
            await asyncio.gather(*self._in_flight, return_exceptions=True)
        if self._crash:
            raise self._crash

    async def _wait(self, until: float | None) -> None:
        delay = _SECONDS_BETWEEN_NOTICES if until is None else until - time.monotonic()
        try:
            async with asyncio.timeout(delay):
                await self._changed.wait()
        except TimeoutError:
            if until is None and not self._pacer.has_answered:
                self._notice("still waiting for the first reply")

    def _launch(self, ask: Ask) -> float | None:
        """Send all that may go now. Return when to try again, if only time stands in the way."""
        while (self._fresh or self._retries) and len(self._in_flight) < self._pacer.limit:
            if self._stop_reason or self._abandon_at is not None:
                return None
            if obstacle := self._budget.obstacle(self._dearest * (len(self._in_flight) + 1)):
                # Those in flight may cost less than was set aside for them.
                self._stop_reason = None if self._in_flight else obstacle
                return None
            ready_at = self._pacer.resume_at
            if not self._fresh:
                ready_at = max(ready_at, self._retries[0][0])
            widens = len(self._in_flight) == self._most_in_flight
            if widens:
                ready_at = max(ready_at, self._widen_at)
            if ready_at > time.monotonic():
                return ready_at
            if widens:
                self._most_in_flight += 1
                self._widen_at = time.monotonic() + _SECONDS_BETWEEN_STARTS
            job = self._fresh.popleft() if self._fresh else heapq.heappop(self._retries)[2]
            self._budget.requests += 1
            task = asyncio.create_task(self._send(ask, job, alone=self._pacer.in_doubt))
            self._in_flight.add(task)
            task.add_done_callback(self._landed)
        return None

    def _landed(self, task: asyncio.Task[None]) -> None:
        self._in_flight.discard(task)
        self._changed.set()

    async def _send(self, ask: Ask, job: _Job, alone: bool) -> None:
        sent_at = time.monotonic()
        try:
            result = await ask(job.request)
            if isinstance(result, Reply):
                self._charge(job.request, result)
                self._keep(job.request, result)
                self.kept += 1
                self._pacer.answered()
            else:
                self._failed(job, result, sent_at, alone)
        except Exception as error:
            # Mostly a full disk. Whatever more was bought could not be kept either.
            self._crash = self._crash or error
            self.interrupt(self._patience.drain)

    def _charge(self, request: Request, reply: Reply) -> None:
        if self._prices:
            cost = self._prices.cost(
                reply.input_tokens or guess_tokens(request.prompt + request.settings),
                reply.output_tokens or guess_tokens(reply.response + (reply.reasoning or "")),
            )
            self._budget.spent += cost
            self._dearest = max(self._dearest, cost)

    def _failed(self, job: _Job, fault: Fault, sent_at: float, alone: bool) -> None:
        now = time.monotonic()
        if reason := self._pacer.failed(fault, sent_at, alone, now):
            self._stop_reason = self._stop_reason or reason
        elif fault.kind is Kind.THROTTLED:
            self._retry(job, now)
            wait = max(self._pacer.resume_at - now, 0)
            self._notice(
                f"throttled; waiting {wait:.1f} s, then {self._pacer.limit} at a time ({fault.reason})"
            )
        elif fault.kind in (Kind.PASSING, Kind.UNREACHABLE) and job.failures + 1 < self._patience.attempts:
            job.failures += 1
            self._retry(job, now + self._patience.request_backoff.after(job.failures))
            self._notice(f"retrying ({fault.reason})")
        else:
            self._dropped.append(fault)

    def _retry(self, job: _Job, moment: float) -> None:
        heapq.heappush(self._retries, (moment, next(self._tickets), job))

    def _notice(self, line: str) -> None:
        if (now := time.monotonic()) >= self._next_notice:
            self._next_notice = now + _SECONDS_BETWEEN_NOTICES
            self._notify(line)
