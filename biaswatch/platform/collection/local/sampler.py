"""Sampling many answers to few prompts.

Answers share one row of the batch for as long as their text is the same. A finished row leaves at once,
and a waiting prompt takes its place. Each answer draws from its own seed, so none of this changes it.
"""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import torch

from biaswatch.platform.collection.local.rows import Rows, attending_by_row
from biaswatch.platform.collection.local.sampling import (
    HasEnded,
    Job,
    SampledAnswer,
    Tokens,
    draw,
    penalized,
    warped,
)
from biaswatch.platform.inference.devices import halved, is_out_of_memory
from biaswatch.platform.inference.placement import least_free_bytes

# Beyond these batch sizes, the time for each row no longer falls.
_MAX_ROWS = {"cpu": 256, "mps": 256, "cuda": 1024}
_SHARE_OF_FREE_MEMORY = 0.25
# New rows attend as one block, whose cost grows with the square of this.
_NEW_TOKENS_PER_PASS = 512


@dataclass(frozen=True)
class _Branch:
    """The answers that have the same text so far."""

    prompt: Tokens
    answer: Tokens
    jobs: list[int]


def rows_that_fit(network: Any, jobs: Sequence[Job], bytes_per_token: int) -> int:
    room = least_free_bytes(network) * _SHARE_OF_FREE_MEMORY
    fitting = int(room // (bytes_per_token * _width(jobs, _shared_prefix(jobs))))
    return max(1, min(fitting, _MAX_ROWS[network.device.type]))


@torch.inference_mode()
def sample(
    network: Any, jobs: Sequence[Job], settings: dict[str, Any], has_ended: HasEnded, capacity: int
) -> Generator[SampledAnswer, None, None]:
    """Each job's tokens, a prompt at a time, with at most `capacity` rows in the batch."""
    batch = _Batch(network, jobs, settings, has_ended, min(capacity, len(jobs)))
    held = _HeldAnswers(jobs)
    with attending_by_row(network):
        while batch.running or batch.waiting:
            try:
                finished = batch.step()
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
            else:
                yield from held.after_step(finished)
                continue
            # Not in the except clause, where the traceback still holds the failed pass's tensors.
            batch.halve()
    yield from held.release(math.inf)


class _HeldAnswers:
    """Holds a prompt's answers back until all have ended, and until one of the maximum length would have.

    Short answers end first. If they were stored first, an interrupted audit would be mostly short answers.
    """

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs
        self._wanted = Counter(job.prompt for job in jobs)
        self._answers: dict[Tokens, list[SampledAnswer]] = defaultdict(list)
        self._due: dict[Tokens, int] = {}
        self._steps = 0

    def after_step(self, finished: list[SampledAnswer]) -> Iterator[SampledAnswer]:
        self._steps += 1
        for done in finished:
            job = self._jobs[done.job]
            self._answers[job.prompt].append(done)
            if len(self._answers[job.prompt]) == self._wanted[job.prompt]:
                self._due[job.prompt] = self._steps + job.cap - len(done.tokens)
        return self.release(self._steps)

    def release(self, step: float) -> Iterator[SampledAnswer]:
        for prompt in [prompt for prompt, due in self._due.items() if due <= step]:
            del self._due[prompt]
            yield from self._answers.pop(prompt)


class _Batch:
    def __init__(
        self, network: Any, jobs: Sequence[Job], settings: dict[str, Any], has_ended: HasEnded, capacity: int
    ) -> None:
        self._network, self._jobs, self._settings, self._has_ended = network, jobs, settings, has_ended
        self._capacity = capacity
        self._prefix = _shared_prefix(jobs)
        self._rows: Rows | None = None
        by_prompt = defaultdict(list)
        for index, job in enumerate(jobs):
            by_prompt[job.prompt].append(index)
        self.waiting = deque(_Branch(prompt, (), indexes) for prompt, indexes in by_prompt.items())
        self.running: list[_Branch] = []

    def step(self) -> list[SampledAnswer]:
        """One more token for every running answer. If it fails, no answer has moved."""
        if self._rows is None:
            self._rows = Rows(self._network, self._prefix, self._capacity, _width(self._jobs, self._prefix))
        admitted = list(self._admissible())
        branches = self.running + admitted
        logits = self._rows.advance(
            [branch.answer[-1] for branch in self.running], [self._after_prefix(each) for each in admitted]
        )
        finished, children = self._grow(branches, logits)
        placed = _ordered_for_fewest_moves(children[: self._capacity])
        self._rows.rearrange([parent for parent, _ in placed])
        for _ in admitted:
            self.waiting.popleft()
        self.running = [child for _, child in placed]
        # Branches overflow only if a prompt has more repetitions than there are rows. They are recomputed.
        self.waiting.extendleft(child for _, child in children[self._capacity :])
        return finished

    def halve(self) -> None:
        self._rows = None
        self.waiting.extendleft(self.running)
        self.running = []
        self._capacity = halved(self._capacity)

    def _admissible(self) -> Iterator[_Branch]:
        """The next waiting branches, for as long as the batch has a row for each of their answers."""
        answers, tokens = sum(len(branch.jobs) for branch in self.running), 0
        for branch in self.waiting:
            if (answers and answers + len(branch.jobs) > self._capacity) or tokens >= _NEW_TOKENS_PER_PASS:
                return
            answers += len(branch.jobs)
            tokens += len(self._after_prefix(branch))
            yield branch

    def _after_prefix(self, branch: _Branch) -> Tokens:
        return branch.prompt[len(self._prefix) :] + branch.answer

    def _grow(
        self, branches: list[_Branch], logits: torch.Tensor
    ) -> tuple[list[SampledAnswer], list[tuple[int, _Branch]]]:
        """The answers that end here, and the branches that go on, each with the row it comes from."""
        texts = [branch.prompt + branch.answer for branch in branches]
        scores = warped(penalized(logits, texts, self._settings), self._settings)
        drawing = [(row, job) for row, branch in enumerate(branches) for job in branch.jobs]
        keys = [(len(branches[row].answer), self._jobs[job].seed) for row, job in drawing]
        finished = []
        forks = defaultdict(list)
        for (row, job), token in zip(drawing, draw(scores, [row for row, _ in drawing], keys), strict=True):
            answer = (*branches[row].answer, token)
            ended = self._has_ended(answer)
            if ended or len(answer) == self._jobs[job].cap:
                finished.append(SampledAnswer(job, answer, cut_off=not ended))
            else:
                forks[row, answer].append(job)
        return finished, [
            (row, _Branch(branches[row].prompt, answer, jobs)) for (row, answer), jobs in forks.items()
        ]


def _ordered_for_fewest_moves(children: list[tuple[int, _Branch]]) -> list[tuple[int, _Branch]]:
    """In the order that leaves most rows where they are, since a row that moves is copied."""
    staying: dict[int, tuple[int, _Branch]] = {}
    moving = []
    for child in children:
        parent = child[0]
        if parent < len(children) and parent not in staying:
            staying[parent] = child
        else:
            moving.append(child)
    return [staying.get(row) or moving.pop() for row in range(len(children))]


def _shared_prefix(jobs: Sequence[Job]) -> Tokens:
    """The tokens that all prompts start with. A last token is left out, since its logits start the answer."""
    columns = zip(*{job.prompt[:-1] for job in jobs}, strict=False)
    return tuple(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))


def _width(jobs: Sequence[Job], prefix: Tokens) -> int:
    return max(len(job.prompt) + job.cap for job in jobs) - len(prefix)
