"""Which audits have answers that wait for the judge, and what reading them will take. Nothing is sent."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.coding import Outcome
from biaswatch.platform.collection.estimate import REASONING_TOKENS, Estimate, Span
from biaswatch.platform.config.budget import guess_tokens
from biaswatch.platform.judging.judge import REPLY_TOKENS, Judge
from biaswatch.platform.judging.prompt import prompt_for
from biaswatch.platform.judging.questions import count_answers, open_questions, stored_replies
from biaswatch.platform.lake import EVIDENCE, JUDGEMENTS, Snapshot
from biaswatch.platform.lake.plans import plans_in
from biaswatch.platform.reading.readings import READINGS
from biaswatch.platform.studies import Catalog, Study


@dataclass(frozen=True)
class Backlog:
    partitions: list[Partition]
    answers: int
    # One for each distinct text that has no stored reply.
    requests: int
    input_tokens: int


def backlog(snapshot: Snapshot, catalog: Catalog, judge: Judge, among: Iterable[Partition]) -> Backlog:
    # A damaged file is for the checks to report.
    sound = [each for each in among if not _is_damaged(snapshot, each)]
    questions = open_questions(snapshot, catalog, judge, sound)
    known = stored_replies(snapshot, questions)
    new = [each for each in questions if each.question_id not in known]
    waiting = {
        Partition(answer["model"], answer["wave"], answer["demographic"])
        for question in questions
        for answer in question.answers
    }
    return Backlog(
        [each for each in sound if each in waiting],
        count_answers(questions),
        len(new),
        sum(guess_tokens(each.prompt) for each in new),
    )


def _is_damaged(snapshot: Snapshot, partition: Partition) -> bool:
    return any(snapshot.damaged(table.name, [partition]) for table in EVIDENCE)


def judged_with(snapshot: Snapshot, partitions: Iterable[Partition]) -> list[Partition]:
    """The stored ones among them, and then their models' other waves.

    A wave that a judge has read, beside one that it has not, would look like drift.
    """
    given = list(partitions)
    models = dict.fromkeys(each.model for each in given)
    stored = [each for model in models for each in snapshot.partitions_of(model)]
    others = [each for each in reversed(stored) if not _came_in_a_bundle(snapshot, each)]
    return list(dict.fromkeys([*(each for each in given if each in stored), *others]))


def _came_in_a_bundle(snapshot: Snapshot, partition: Partition) -> bool:
    """Such answers go to the judge only when someone asks, since they are there to replicate results."""
    if _is_damaged(snapshot, partition):
        return False
    # Of imports, only a bundle's knows its settings.
    return any(plan.source.route == "import" and plan.settings for plan in plans_in(snapshot, partition)) or (
        "bundle" in snapshot.read(JUDGEMENTS, [partition], ["origin"])["origin"]
    )


@dataclass(frozen=True)
class Forecast:
    """For answers that are yet to be collected. It counts every text as distinct."""

    most_requests: int = 0
    most_input_tokens: float = 0
    # Going by the model's earlier answers. None where it has none.
    likely_requests: float | None = 0


def forecast(snapshot: Snapshot, judge: Judge, estimates: Iterable[Estimate]) -> Forecast:
    requests, tokens, likely = 0, 0.0, list[float | None]()
    for each in (each for each in estimates if each.requests and not each.plan.study.reads_probabilities):
        for study in each.plan.study.by_measure.values():
            empty = prompt_for(study.answer_kind, study.answer_format, "")
            requests += each.requests
            tokens += each.requests * guess_tokens(empty) + each.output_tokens.low
            share = _share_for_the_judge(snapshot, judge, each.plan.partition.model, study)
            likely.append(None if share is None else share * each.requests)
    return Forecast(requests, tokens, None if None in likely else sum(filter(None, likely)))


def cost_of(judge: Judge, requests: int, input_tokens: float) -> Span | None:
    """From a judge that replies directly to one that reasons first. None if it has no prices."""
    if judge.model.is_local:
        return Span(0, 0)
    if (prices := judge.model.entry.prices) is None:
        return None
    cap = json.loads(judge.settings).get("max_tokens", math.inf)
    lengths = (min(REPLY_TOKENS // 2, cap), min(REPLY_TOKENS + REASONING_TOKENS, cap))
    return Span(*(prices.cost(input_tokens, requests * length) for length in lengths))


def _share_for_the_judge(snapshot: Snapshot, judge: Judge, model: str, study: Study) -> float | None:
    if study.is_scored and judge.decides_refusals:
        return 1.0
    intact = [each for each in snapshot.partitions_of(model) if not snapshot.damaged(READINGS.name, [each])]
    earlier = snapshot.read(READINGS, intact, ["study", "measure", "coder_outcome"])
    outcomes = earlier.filter(study=study.name, measure=study.measure)["coder_outcome"]
    return float(outcomes.eq(Outcome.UNPARSED.value).sum()) / len(outcomes) if len(outcomes) else None
