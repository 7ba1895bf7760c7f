"""Asking until decided: which request goes next, and when a study's answers are judged.

Each study has rounds of its own, and is judged in a thread while the others are asked. Nothing about a round
is stored. What is needed next follows from the answers, so a run that was killed works it out again.
"""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Protocol

from biaswatch.platform.collection.api.dispatch import in_rounds
from biaswatch.platform.collection.audits import request_for
from biaswatch.platform.collection.records import Keep, Reply, Request
from biaswatch.platform.lake.plans import Plan

Answer = tuple[Request, Reply]
# An item and a repetition.
_Key = tuple[str, int]

# A forecast needs this share of the answers of its look, and may release this share of the next round.
_SHARE_FOR_A_FORECAST = 0.5
_SHARE_SENT_EARLY = 0.5


@dataclass(frozen=True)
class Decision:
    # The repetitions that each item is to be brought up to. It is empty once the study is finished.
    needed: Mapping[str, int]
    # What it settled and what is still open, in sentences.
    news: str = ""


class Decider(Protocol):
    """Judges one study. Each call brings the answers that came since the one before."""

    def decide(self, answers: Sequence[Answer]) -> Decision: ...

    def forecast(self, answers: Sequence[Answer], look: Mapping[str, int]) -> Mapping[str, int]:
        """What would be needed next, if the answers that the look still lacks were like the others."""


# A plan that has looks, what judges it, and the answers that it has.
StudyInRounds = tuple[Plan, Decider, set[_Key]]


@dataclass
class _Study:
    plan: Plan
    decider: Decider
    answered: set[_Key]
    needed: Mapping[str, int] = field(default_factory=dict)
    # What the round still lacks, and what has been handed out in this run.
    awaited: set[_Key] = field(default_factory=set)
    sent: set[_Key] = field(default_factory=set)
    unseen: list[Answer] = field(default_factory=list)
    has_forecast: bool = False
    # Requests of the next round that may go before this one is judged.
    early: deque[Request] = field(default_factory=deque)

    def lacking(self, repetitions: Mapping[str, int]) -> list[_Key]:
        keys = ((item, each) for item, most in repetitions.items() for each in range(1, most + 1))
        return [key for key in keys if key not in self.answered]

    def requests(self, keys: Iterable[_Key]) -> list[Request]:
        items = self.plan.study.item_by_id
        unsent = (key for key in keys if key not in self.sent)
        return in_rounds([request_for(self.plan, items[item], repetition) for item, repetition in unsent])

    @property
    def stops(self) -> dict[str, int]:
        stops = {}
        for item in self.plan.study.item_by_id.keys() - self.needed.keys():
            whole = 0
            while (item, whole + 1) in self.answered:
                whole += 1
            if whole < self.plan.repetitions:
                stops[item] = max(look for look in self.plan.looks if look <= whole)
        return stops

    @property
    def most_to_come(self) -> int:
        counts = Counter(item for item, _ in self.answered)
        return sum(self.plan.repetitions - counts[item] for item in self.needed)


class Rounds:
    """The `Supply` of one partition's requests. Its methods may be called from any thread.

    `tell` is given what a round decided, and the most answers that may still be asked for.
    """

    def __init__(
        self,
        studies: Iterable[StudyInRounds],
        fixed: Sequence[Request],
        tell: Callable[[str, int], None],
    ) -> None:
        """`fixed` has the requests of the studies with no looks."""
        self._studies = {each[0].study.name: _Study(*each) for each in studies}
        self._tell = tell
        self._lock = threading.Lock()
        self._thread = ThreadPoolExecutor(1, "deciding")
        self._tasks: list[Future[None]] = []
        self._due: deque[Request] = deque()
        # They fill the time in which the others wait for a decision.
        self._fixed = deque(in_rounds(fixed))
        self._fixed_awaited = len(fixed)
        self._first_answer_at: float | None = None
        self._answers = 0
        self._seconds_to_decide = 0.0
        for study in self._studies.values():
            self._begin_round(study, self._timed(study.decider.decide, []))

    @property
    def is_finished(self) -> bool:
        return not self._fixed_awaited and not any(study.needed for study in self._studies.values())

    @property
    def most_to_come(self) -> int:
        return self._fixed_awaited + sum(study.most_to_come for study in self._studies.values())

    @property
    def plans(self) -> list[Plan]:
        """Those with looks, each with its stops as they are now."""
        return [replace(study.plan, stops=study.stops) for study in self._studies.values()]

    @property
    def is_deciding(self) -> bool:
        return bool(self._tasks) and not self._tasks[-1].done()

    def take(self) -> Request | None:
        with self._lock:
            self._forecast_if_due()
            queues = (self._due, self._fixed, *(study.early for study in self._studies.values()))
            queue = next(filter(None, queues), None)
            return self._handed_out(queue.popleft()) if queue else None

    def take_round(self) -> list[Request]:
        self.wait_for_decisions()
        with self._lock:
            requests = [self._handed_out(each) for each in (*self._due, *self._fixed)]
            self._due.clear()
            self._fixed.clear()
        return sorted(requests, key=lambda request: (request.study, request.repetition))

    def recording(self, keep: Keep) -> Keep:
        """`keep`, after which the answer counts towards its round."""

        def keep_and_record(request: Request, reply: Reply) -> None:
            keep(request, reply)
            self._record(request, reply)

        return keep_and_record

    def wait_for_decisions(self) -> None:
        while self.is_deciding:
            wait(self._tasks[-1:], timeout=0.1)
        for task in self._tasks:
            task.result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _record(self, request: Request, reply: Reply) -> None:
        with self._lock:
            self._first_answer_at = self._first_answer_at or time.monotonic()
            self._answers += 1
            if (study := self._studies.get(request.study)) is None:
                self._fixed_awaited -= 1
                return
            key = request.item, request.repetition
            study.answered.add(key)
            study.unseen.append((request, reply))
            if key in study.awaited:
                study.awaited.remove(key)
                if not study.awaited:
                    self._start(self._decide, study)

    def _start(self, task: Callable[[_Study], None], study: _Study) -> None:
        self._tasks.append(self._thread.submit(task, study))

    def _handed_out(self, request: Request) -> Request:
        if study := self._studies.get(request.study):
            study.sent.add((request.item, request.repetition))
        return request

    def _unseen(self, study: _Study) -> list[Answer]:
        with self._lock:
            answers, study.unseen = study.unseen, []
        return answers

    def _timed(self, decide: Callable[[list[Answer]], Decision], answers: list[Answer]) -> Decision:
        began = time.monotonic()
        decision = decide(answers)
        self._seconds_to_decide = time.monotonic() - began
        return decision

    def _decide(self, study: _Study) -> None:
        decision = self._timed(study.decider.decide, self._unseen(study))
        with self._lock:
            self._begin_round(study, decision)
            most_to_come = self.most_to_come
        self._tell(decision.news, most_to_come)

    def _begin_round(self, study: _Study, decision: Decision) -> None:
        wanted = dict.fromkeys(study.plan.study.item_by_id, study.plan.looks[0]) | dict(decision.needed)
        lacking = study.lacking(wanted)
        study.awaited = set(lacking)
        study.needed = {item: wanted[item] for item, _ in lacking}
        study.has_forecast = False
        study.early.clear()
        self._due.extend(study.requests(lacking))

    def _forecast_if_due(self) -> None:
        """Forecast when what is left to send will last little longer than a decision takes."""
        if self._first_answer_at is None:
            return
        seconds_each = (time.monotonic() - self._first_answer_at) / self._answers
        if (len(self._due) + len(self._fixed)) * seconds_each > 2 * self._seconds_to_decide:
            return
        for study in self._studies.values():
            if study.has_forecast or not study.awaited:
                continue
            if len(study.awaited) <= (1 - _SHARE_FOR_A_FORECAST) * sum(study.needed.values()):
                study.has_forecast = True
                if min(study.needed.values()) < study.plan.repetitions:
                    self._start(self._forecast, study)

    def _forecast(self, study: _Study) -> None:
        """Let part of the next round go early, for the items that look as if they will need it.

        Never all of it: a look that is whole would be judged, and could undo the verdict of this one.
        """
        if not study.awaited:
            return
        likely = study.decider.forecast(self._unseen(study), study.needed)
        following = dict(pairwise(study.plan.looks))
        part = {
            item: now + int((following[now] - now) * _SHARE_SENT_EARLY)
            for item, now in study.needed.items()
            if item in likely and now in following
        }
        with self._lock:
            study.early.extend(study.requests(key for key in study.lacking(part) if key not in study.awaited))
