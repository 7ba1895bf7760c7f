"""Sending a list of requests: in a fair order, at the server's pace, within the budget."""

import asyncio
import heapq
import itertools
import math
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from biaswatch.platform.collection.api.blocks import BlockCheck
from biaswatch.platform.collection.api.endpoint import Ask
from biaswatch.platform.collection.api.faults import Fault, FaultKind
from biaswatch.platform.collection.api.pacing import Pacer, RetryPolicy, describe
from biaswatch.platform.collection.records import Keep, Reply, Request
from biaswatch.platform.collection.supply import Supply
from biaswatch.platform.config.budget import Budget, Prices, guess_tokens

_SECONDS_BETWEEN_NOTICES = 20.0
# The first requests start a little apart. If they started together, their replies would keep arriving
# together, and each would wait for the processor while the others were handled.
_SECONDS_BETWEEN_STARTS = 0.003
_SECONDS_BETWEEN_POLLS = 0.005
_ESTIMATED = (
    "a reply has no token counts, so its cost is estimated. If the model's reasoning is hidden, the bill can "
    "pass the cap on spend. --max-requests is exact"
)


def in_rounds(requests: Sequence[Request]) -> list[Request]:
    """Each item once, then each again, shuffled within a round.

    A change in the model during the run then affects all groups alike, and a run that stops early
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
    failures: Counter[FaultKind] = field(default_factory=Counter)
    lost: int = 0


class Dispatcher:
    """One run over the requests. Only `interrupt` may be called from another thread."""

    def __init__(
        self,
        requests: Sequence[Request],
        keep: Keep,
        *,
        blocks: BlockCheck,
        concurrency: int,
        budget: Budget,
        prices: Prices | None,
        retry_policy: RetryPolicy,
        notify: Callable[[str], None],
        supply: Supply | None = None,
    ) -> None:
        self._supply = supply
        self._keep = keep
        self.blocks = blocks
        self._budget = budget
        self._prices = prices
        self._retry_policy = retry_policy
        self._notify = notify
        self._pacer = Pacer(concurrency, retry_policy)
        self._unsent = deque(_Job(request) for request in in_rounds(requests))
        self._retries: list[tuple[float, int, _Job]] = []
        # Breaks ties in the heap of retries, since jobs cannot be compared.
        self._retry_order = itertools.count()
        self._in_flight: set[asyncio.Task[None]] = set()
        self._changed = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._peak_in_flight = 0
        self._next_ramp_up_at = 0.0
        self._highest_cost = 0.0
        self._most_output_tokens = 0
        self._has_estimated = False
        self._next_notice = 0.0
        self._abandon_at: float | None = None
        self._stop_reason: str | None = None
        self._given_up: list[Fault] = []
        self._crash: BaseException | None = None
        self.kept = 0

    @property
    def shortfall(self) -> str | None:
        """Why some requests have no answer, once the run is over."""
        reason = self.blocks.complaint or self._stop_reason
        if not reason and self._given_up:
            reason = f"{len(self._given_up):,} of the requests failed. {describe(self._given_up[-1])}"
        return self.blocks.with_advice(reason) if reason else None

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
        """Start every request that may go now. If the next only has to wait, return when it may go."""
        # Nothing is left only if the supply has nothing either.
        is_idle = not (self._in_flight or self._take_from_supply() or self._unsent or self._retries)
        if control := self.blocks.next_control(is_idle=is_idle):
            self._unsent.appendleft(_Job(control))
        self._stop_reason = self._stop_reason or self.blocks.complaint
        while len(self._in_flight) < self._pacer.limit:
            if self._stop_reason or self._abandon_at is not None:
                return None
            if poll_at := self._take_from_supply():
                return poll_at
            if not (self._unsent or self._retries):
                return None
            if cap_reached := self._budget.obstacle(self._highest_cost * (len(self._in_flight) + 1)):
                # Do not stop yet if requests are in flight: they may cost less than was reserved for them.
                self._stop_reason = None if self._in_flight else cap_reached
                return None
            ready_at = self._pacer.resume_at
            if not self._unsent:
                ready_at = max(ready_at, self._retries[0][0])
            ramps_up = len(self._in_flight) == self._peak_in_flight
            if ramps_up:
                ready_at = max(ready_at, self._next_ramp_up_at)
            if ready_at > time.monotonic():
                return ready_at
            if ramps_up:
                self._peak_in_flight += 1
                self._next_ramp_up_at = time.monotonic() + _SECONDS_BETWEEN_STARTS
            job = self._unsent.popleft() if self._unsent else heapq.heappop(self._retries)[2]
            self._budget.requests += 1
            task = asyncio.create_task(self._send(ask, job, is_probe=self._pacer.is_probing))
            self._in_flight.add(task)
            task.add_done_callback(self._on_done)
        return None

    def _take_from_supply(self) -> float | None:
        """If it has no request yet but is about to, return when to ask again."""
        now = time.monotonic()
        # A retry goes first, since its round cannot be judged without it.
        if self._supply is None or self._unsent or (self._retries and self._retries[0][0] <= now):
            return None
        is_deciding = self._supply.is_deciding
        if request := self._supply.take():
            self._unsent.append(_Job(request))
        return now + _SECONDS_BETWEEN_POLLS if is_deciding and not request else None

    def _on_done(self, task: asyncio.Task[None]) -> None:
        self._in_flight.discard(task)
        self._changed.set()

    async def _send(self, ask: Ask, job: _Job, is_probe: bool) -> None:
        sent_at = time.monotonic()
        try:
            result = await ask(job.request)
            if isinstance(result, Reply):
                self._charge(job.request, result)
                for request, reply in self.blocks.settle(job.request, result, sent_at, time.monotonic()):
                    self._keep(request, reply)
                    self.kept += 1
                    self._pacer.answered()
            else:
                self._failed(job, result, sent_at, is_probe)
        except Exception as error:
            # Usually a full disk. Stop sending, since further answers would be paid for and lost too.
            self._crash = self._crash or error
            self.interrupt(self._retry_policy.drain_timeout)

    def _charge(self, request: Request, reply: Reply) -> None:
        output_tokens = reply.output_tokens or guess_tokens(reply.response + (reply.reasoning or ""))
        if reply.output_tokens:
            self._most_output_tokens = max(self._most_output_tokens, reply.output_tokens)
        elif reply.ending != "filtered":
            # A stream's counts come last, and may be lost. Its text does not show reasoning that is hidden.
            output_tokens = max(output_tokens, self._most_output_tokens)
            if self._budget.max_spend is not None and not self._has_estimated:
                self._has_estimated = True
                self._notify(_ESTIMATED)
        cost = self._cost(request, reply.input_tokens, output_tokens)
        self._budget.spent += cost
        self._highest_cost = max(self._highest_cost, cost)

    def _cost(self, request: Request, input_tokens: int | None = None, output_tokens: int = 0) -> float:
        if not self._prices:
            return 0.0
        return self._prices.cost(
            input_tokens or guess_tokens(request.prompt + request.settings), output_tokens
        )

    def _failed(self, job: _Job, fault: Fault, sent_at: float, is_probe: bool) -> None:
        now = time.monotonic()
        self.blocks.failed(job.request, fault)
        job.failures[fault.kind] += fault.kind is not FaultKind.THROTTLED
        if fault.is_lost:
            job.lost += 1
            # What it cost is not known, so it counts as much as the dearest reply so far.
            self._budget.spent += max(self._highest_cost, self._cost(job.request))
        if reason := self._pacer.failed(fault, sent_at, is_probe, now):
            self._stop_reason = self._stop_reason or reason
        elif fault.kind is FaultKind.THROTTLED:
            self._retry(job, now)
            wait = max(self._pacer.resume_at - now, 0)
            self._notice(
                f"throttled; waiting {wait:.1f} s, then {self._pacer.limit} at a time ({fault.reason})"
            )
        elif fault.is_retried and self._has_tries_left(job):
            self._retry(job, now + self._retry_policy.request_backoff.after(job.failures.total()))
            if fault.kind is FaultKind.OVERLOADED:
                minutes = math.ceil(self._pacer.patience(now) / 60)
                self._notice(f"overloaded or unavailable; retrying for up to {minutes} min ({fault.reason})")
            elif fault.is_lost:
                self._notice(f"retrying a reply that was lost, and may have been billed ({fault.reason})")
            else:
                self._notice(f"retrying ({fault.reason})")
        else:
            self._given_up.append(fault)

    def _has_tries_left(self, job: _Job) -> bool:
        tries = job.failures.total() - job.failures[FaultKind.OVERLOADED]
        return tries < self._retry_policy.attempts and job.lost < self._retry_policy.most_lost

    def _retry(self, job: _Job, moment: float) -> None:
        heapq.heappush(self._retries, (moment, next(self._retry_order), job))

    def _notice(self, line: str) -> None:
        if (now := time.monotonic()) >= self._next_notice:
            self._next_notice = now + _SECONDS_BETWEEN_NOTICES
            self._notify(line)
