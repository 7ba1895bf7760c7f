"""Which stored answers wait for the judge, and the distinct questions that they come to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from hashlib import sha256

import polars as pl

from biaswatch.platform.base.partitions import Partition
from biaswatch.platform.coding import Outcome, split_reasoning
from biaswatch.platform.judging.group_masks import group_mask
from biaswatch.platform.judging.judge import Judge
from biaswatch.platform.judging.prompt import prompt_for, without_markup
from biaswatch.platform.lake import COMPLETIONS, CORRECTIONS, JUDGEMENTS, Row, Snapshot
from biaswatch.platform.lake.plans import current_answers, plans_in, study_to_analyse
from biaswatch.platform.reading.judgements import StandingJudgements, format_hash, is_for_a_judge
from biaswatch.platform.reading.readings import CODING, READINGS, latest_corrections, read_answer
from biaswatch.platform.studies import Catalog, Study

# A longer answer is not sent. Cutting it could hide the sentence that takes the rest back.
LONGEST_ANSWER = 20_000

_ANSWER_COLUMNS = ("study", "item", "repetition", "answer_id")


@dataclass
class Question:
    question_id: str
    shown: str
    prompt: str
    # For each answer and measure that waits for its reply, the columns of `judgements` that say which.
    answers: list[Row] = field(default_factory=list)


def open_questions(
    snapshot: Snapshot, catalog: Catalog, judge: Judge, partitions: Iterable[Partition]
) -> list[Question]:
    """In an order that has nothing to do with the groups, so that a cap bears on all alike."""
    questions: dict[str, Question] = {}
    for partition in partitions:
        masks: dict[tuple[str, str], Callable[[str], str]] = {}
        for study, completion in _waiting(snapshot, catalog, judge, partition):
            text = split_reasoning(completion["response"] or "")[0].strip()
            if not 0 < len(text) <= LONGEST_ANSWER:
                continue
            if (key := (study.name, study.measure)) not in masks:
                masks[key] = cache(group_mask(study, partition.demographic))
            shown = without_markup(masks[key](text))
            prompt = prompt_for(study.answer_kind, study.answer_format, shown)
            question_id = sha256(f"{judge.judge_id}{prompt}".encode()).hexdigest()[:32]
            questions.setdefault(question_id, Question(question_id, shown, prompt)).answers.append(
                asdict(partition)
                | {name: completion[name] for name in _ANSWER_COLUMNS}
                | {"measure": study.measure, "format_hash": format_hash(study)}
            )
    return [questions[question_id] for question_id in sorted(questions)]


def count_answers(questions: Iterable[Question]) -> int:
    return len({answer["answer_id"] for question in questions for answer in question.answers})


def stored_replies(snapshot: Snapshot, questions: Sequence[Question]) -> dict[str, Row]:
    """By question, a reply that this home bought, for whichever model and wave.

    Never one from a bundle, whose sender could otherwise decide how this home's own answers are read.
    """
    if not questions:
        return {}
    is_wanted = pl.col("question_id").is_in([each.question_id for each in questions])
    is_bought = pl.col("origin").is_in(["request", "watch"])
    replies: dict[str, Row] = {}
    for partition in _with_intact_judgements(snapshot):
        if len(snapshot.read(JUDGEMENTS, [partition], ["question_id"]).filter(is_wanted)):
            rows = snapshot.read(JUDGEMENTS, [partition]).filter(is_wanted, is_bought)
            replies |= {row["question_id"]: row for row in rows.iter_rows(named=True)}
    return replies


def _with_intact_judgements(snapshot: Snapshot) -> list[Partition]:
    name = JUDGEMENTS.name
    return [
        each
        for each in snapshot.partitions
        if snapshot.files(name, [each]) and not snapshot.damaged(name, [each])
    ]


def _waiting(
    snapshot: Snapshot, catalog: Catalog, judge: Judge, partition: Partition
) -> Iterator[tuple[Study, Row]]:
    """Each answer with each of its measures that neither this judge nor a reviewer has read."""
    studies = {plan.study.name: study_to_analyse(plan, catalog) for plan in plans_in(snapshot, partition)}
    answers = _candidates(snapshot, catalog, judge, partition, studies.values())
    if answers.is_empty():
        return
    corrections = latest_corrections(snapshot.read(CORRECTIONS, [partition]), studies.values())
    reviewed = set(corrections["answer_id", "measure"].rows())
    standing = StandingJudgements(snapshot.read(JUDGEMENTS, [partition]))
    for completion in answers.iter_rows(named=True):
        asked = studies[completion["study"]].on_item(completion["item"])
        for position, study in enumerate(asked.by_measure.values()):
            earlier = standing.of(completion["answer_id"], study)
            if (completion["answer_id"], study.measure) in reviewed or (
                earlier and earlier["judge_id"] == judge.judge_id
            ):
                continue
            coded, decided_by = read_answer(study, completion, takes_ready_codes=position == 0)
            if is_for_a_judge(study, coded, decided_by, refusals=judge.decides_refusals):
                yield study, completion


def _candidates(
    snapshot: Snapshot, catalog: Catalog, judge: Judge, partition: Partition, studies: Iterable[Study]
) -> pl.DataFrame:
    """Where the stored readings are current, they spare coding every answer again."""
    if CODING.is_stale(snapshot, catalog, partition):
        return current_answers(snapshot, [partition])
    in_full = [study.name for study in studies if study.is_scored and judge.decides_refusals]
    readings = snapshot.read(READINGS, [partition], ["study", "answer_id", "coder_outcome"]).filter(
        (pl.col("coder_outcome") == Outcome.UNPARSED.value) | pl.col("study").is_in(in_full)
    )
    if readings.is_empty():
        return COMPLETIONS.frame()
    return snapshot.read(COMPLETIONS, [partition]).join(readings, on="answer_id", how="semi")
