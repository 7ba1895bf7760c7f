"""Buying what one partition's plan lacks."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Protocol

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.locks import held
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.audits import Audit, already_bought, missing_requests
from biaswatch.platform.collection.journal import open_journal, partition_lock, seal
from biaswatch.platform.collection.records import CollectionError, Keep, Reply, Request
from biaswatch.platform.collection.rounds import Decider, Rounds, StudyInRounds
from biaswatch.platform.collection.supply import RoundsCollector
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import Model
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.lake import Lake
from biaswatch.platform.lake.plans import (
    Plan,
    merged_with_stored,
    plans_in,
    store_plans,
    store_stops,
    stored_plans,
)


class Progress(Protocol):
    def begin(self, partition: Partition, requests: int, *, judge: str | None = None) -> None:
        """`judge` is its name, if the requests are to the judge."""

    def advance(self) -> None: ...

    def notice(self, text: str) -> None: ...

    def decided(self, text: str, most_to_come: int) -> None:
        """What a round decided, and how many more answers may still be asked for."""


@dataclass
class CollectionOptions:
    """How models are reached, and within which limits."""

    progress: Progress
    concurrency: int | None = None
    budget: Budget = field(default_factory=Budget)
    # Asked after each answer. Once it is true, no further request is sent.
    is_cancelled: Callable[[], bool] = lambda: False
    # The audit's model, if it exists only in this process.
    given: Model | None = None

    def advance(self) -> None:
        """Call it after each reply is kept. It raises if the run has been cancelled."""
        self.progress.advance()
        if self.is_cancelled():
            raise CancelledError("The run was cancelled.")

    def collector(self, home: Home, model: Model, gpu: Gpu) -> RoundsCollector:
        """Sends and loads nothing. It raises `InputError` if the model's key is missing."""
        # Each side imports libraries that take seconds, and that the other does not need.
        if model.is_local:
            from biaswatch.platform.collection.local import LocalCollector

            return LocalCollector(model, gpu, self.budget, self.progress.notice)
        from biaswatch.platform.collection.remote import RemoteCollector

        return RemoteCollector(
            model, home, concurrency=self.concurrency, budget=self.budget, notify=self.progress.notice
        )


class CancelledError(BiaswatchError):
    """Someone stopped the run. The answers that were in flight are kept."""


@dataclass(frozen=True)
class Collected:
    bought: int = 0
    # Why the asking ended before every request had its reply.
    stopped: BiaswatchError | None = None


def collect(
    lake: Lake,
    audit: Audit,
    partition: Partition,
    options: CollectionOptions,
    gpu: Gpu,
    decider_for: Callable[[Plan], Decider] | None = None,
) -> Collected:
    """With no `decider_for`, a plan that has looks is asked up to the last of them."""
    waiting = f"Another process is collecting {partition.model}, wave {partition.wave}. Waiting for it."
    with held(partition_lock(lake.home, partition), lambda: options.progress.notice(waiting)):
        seal(lake, partition, options.progress.notice)
        snapshot = lake.snapshot()
        stored = stored_plans(snapshot, partition.model, partition.wave)
        plans = [merged_with_stored(stored, plan) for plan in audit.plans if plan.partition == partition]
        studies = [
            (plan, decider_for(plan), already_bought(snapshot, plan))
            for plan in plans
            if plan.looks and decider_for
        ]
        fixed = [plan for plan in plans if not (plan.looks and decider_for)]
        requests = [request for plan in fixed for request in missing_requests(snapshot, plan)]
        purchase = _Purchase(lake, audit, partition, options, gpu)
        return purchase.in_rounds(studies, requests) if studies else purchase.at_once(requests)


@dataclass
class _Purchase:
    lake: Lake
    audit: Audit
    partition: Partition
    options: CollectionOptions
    gpu: Gpu

    def at_once(self, requests: Sequence[Request]) -> Collected:
        first, rest = self._probabilities_first(requests)

        def ask(collector: RoundsCollector, keep: Keep) -> None:
            collector.collect(first, keep)
            collector.collect(rest, keep)

        return self._buy(len(requests), ask)

    def in_rounds(self, studies: Sequence[StudyInRounds], fixed: Sequence[Request]) -> Collected:
        first, rest = self._probabilities_first(fixed)
        rounds = Rounds(studies, rest, self.options.progress.decided)

        def ask(collector: RoundsCollector, keep: Keep) -> None:
            collector.collect(first, keep)
            try:
                collector.collect_from(rounds, rounds.recording(keep))
            except CollectionError as error:
                # The cap may fall on a request that went early, and that turns out not to be needed.
                rounds.wait_for_decisions()
                if not rounds.is_finished:
                    left = f"It is not decided yet, and may take up to {rounds.most_to_come:,} more answers."
                    raise CollectionError(f"{error} {left}") from None

        with closing(rounds):
            # A review or a new margin may have opened a comparison again.
            self._store_stops(rounds.plans)
            collected = self._buy(len(first) + rounds.most_to_come, ask)
            rounds.wait_for_decisions()
        self._store_stops(rounds.plans)
        return collected

    def _probabilities_first(self, requests: Sequence[Request]) -> tuple[list[Request], list[Request]]:
        """The first reply then shows whether the server gives `logprobs`, before anything else is bought."""
        if self.audit.model.is_local:
            return [], list(requests)
        return [each for each in requests if each.query], [each for each in requests if not each.query]

    def _store_stops(self, plans: Sequence[Plan]) -> None:
        stored = {plan.study.name: plan.stops for plan in plans_in(self.lake.snapshot(), self.partition)}
        if changed := [plan for plan in plans if stored.get(plan.study.name, plan.stops) != plan.stops]:
            with self.lake.transaction() as transaction:
                for plan in changed:
                    store_stops(transaction, plan)

    def _buy(self, most: int, ask: Callable[[RoundsCollector, Keep], None]) -> Collected:
        if not most:
            return Collected()
        try:
            with open_journal(self.lake.home, self.partition, self.audit.model.source.route) as write:
                return self._keep_answers(most, ask, write)
        finally:
            seal(self.lake, self.partition, self.options.progress.notice)

    def _keep_answers(
        self, most: int, ask: Callable[[RoundsCollector, Keep], None], write: Keep
    ) -> Collected:
        bought, options = 0, self.options

        def keep(request: Request, reply: Reply) -> None:
            nonlocal bought
            # The plan is stored with the first answer, so a mistyped address binds no name and no wave.
            if bought == 0:
                with self.lake.transaction() as transaction:
                    store_plans(transaction, self.audit.plans)
            write(request, reply)
            bought += 1
            options.advance()

        try:
            collector = options.collector(self.lake.home, self.audit.model, self.gpu)
            options.progress.begin(self.partition, most)
            ask(collector, keep)
        except BiaswatchError as error:
            return Collected(bought, error)
        return Collected(bought)
