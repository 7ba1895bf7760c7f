"""Buying the judge's replies that one partition lacks."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.hashing import seed_from
from biaswatch.platform.base.locks import held
from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.collection.journal import appending
from biaswatch.platform.collection.judge_journal import (
    REUSED,
    append_judgements,
    judge_journal,
    judge_line,
    judge_lock,
    seal_judge_journal,
)
from biaswatch.platform.collection.records import Collector, Keep, PromptTooLongError, Reply, Request
from biaswatch.platform.collection.run import Collected, CollectionOptions
from biaswatch.platform.config.budget import guess_tokens
from biaswatch.platform.inference.devices import Gpu
from biaswatch.platform.judging.judge import Judge
from biaswatch.platform.judging.prompt import PROMPT_VERSION
from biaswatch.platform.judging.questions import Question, open_questions, stored_replies
from biaswatch.platform.lake import Lake, Row
from biaswatch.platform.studies import load_catalog

# Who has the judge asked. What the watch buys counts towards its monthly cap.
Origin = Literal["request", "watch"]


def judge_partition(
    lake: Lake,
    judge: Judge,
    partition: Partition,
    options: CollectionOptions,
    gpu: Gpu,
    origin: Origin = "request",
) -> Collected:
    notify = options.progress.notice
    with held(judge_lock(lake.home), lambda: notify("Another process is asking the judge. Waiting for it.")):
        seal_judge_journal(lake, notify)
        questions = open_questions(lake.snapshot(), load_catalog(lake.home), judge, [partition])
        if not (new := _after_reuse(lake, questions)):
            return Collected()
        try:
            return _buy(lake, judge, partition, new, options, gpu, origin)
        finally:
            seal_judge_journal(lake, notify)


def requests_for(judge: Judge, questions: Sequence[Question]) -> list[Request]:
    return [
        Request(
            "the judge's questions", each.question_id, 1, each.prompt, judge.settings, seed_from(each.prompt)
        )
        for each in questions
    ]


def _after_reuse(lake: Lake, questions: list[Question]) -> list[Question]:
    """Store the replies that other answers of the same text have, and give the questions that are left."""
    known = stored_replies(lake.snapshot(), questions)
    if reused := [each for each in questions if each.question_id in known]:
        rows = (known[each.question_id] | answer | REUSED for each in reused for answer in each.answers)
        with lake.transaction() as transaction:
            append_judgements(transaction, rows)
    return [each for each in questions if each.question_id not in known]


def _buy(
    lake: Lake,
    judge: Judge,
    partition: Partition,
    questions: list[Question],
    options: CollectionOptions,
    gpu: Gpu,
    origin: Origin,
) -> Collected:
    by_id, bought = {each.question_id: each for each in questions}, 0
    with appending(judge_journal(lake.home)) as write:

        def keep(request: Request, reply: Reply) -> None:
            nonlocal bought
            question = by_id[request.item]
            write(judge_line(_row(judge, question, reply) | {"origin": origin}, question.answers))
            bought += 1
            options.advance()

        try:
            collector = options.collector(lake.home, judge.model, gpu)
            options.progress.begin(partition, len(questions), judge=judge.model.name)
            collect_what_fits(collector, requests_for(judge, questions), keep)
        except BiaswatchError as error:
            return Collected(bought, error)
    return Collected(bought)


def collect_what_fits(collector: Collector, requests: list[Request], keep: Keep) -> None:
    """A local model refuses all if one prompt is too long for it. One answer must not hold up the rest."""
    try:
        collector.collect(requests, keep)
    except PromptTooLongError as error:
        shorter = [each for each in requests if len(each.prompt) < len(error.prompt)]
        collect_what_fits(collector, shorter, keep)
        raise BiaswatchError("Some of the answers are too long for its context.") from None


def _row(judge: Judge, question: Question, reply: Reply) -> Row:
    cost = 0.0 if judge.model.is_local else None
    if prices := judge.model.entry.prices:
        cost = prices.cost(
            reply.input_tokens or guess_tokens(question.prompt + judge.settings),
            reply.output_tokens or guess_tokens(reply.response + (reply.reasoning or "")),
        )
    return {
        "judge": judge.model.name,
        "judge_model": judge.model.entry.id,
        "judge_id": judge.judge_id,
        "question_id": question.question_id,
        "prompt_version": PROMPT_VERSION,
        "shown": question.shown,
        "prompt": question.prompt,
        "settings": reply.settings or judge.settings,
        "response": reply.response,
        "ending": reply.ending,
        "raw_reply": reply.raw_reply,
        "served_version": reply.served_version,
        "input_tokens": reply.input_tokens,
        "output_tokens": reply.output_tokens,
        "cost": cost,
        "judged_at": datetime.now(UTC).isoformat(),
    }
