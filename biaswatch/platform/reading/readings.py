"""From stored answers to outcomes and codes: the coder reads, then a judge model, and a reviewer wins."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import polars as pl

from biaswatch.platform.coding import CODER_VERSION, Coded, Outcome, code_answer
from biaswatch.platform.coding.judge_replies import JudgesReading
from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import COMPLETIONS, CORRECTIONS, JUDGEMENTS, WITHDRAWALS, Column, Table
from biaswatch.platform.lake.plans import without_withdrawn
from biaswatch.platform.lake.table import ANSWER_ID, AUDIT_STUDY, ITEM, REPETITION
from biaswatch.platform.reading.cut_thinking import IS_THINKING, with_cut_thinking
from biaswatch.platform.reading.judgements import StandingJudgements, is_for_a_judge, read_judgement
from biaswatch.platform.reading.probabilities import (
    BOUND_COLUMNS,
    PROBABILITIES,
    SHARE_COLUMNS,
    ProbabilityReading,
)
from biaswatch.platform.studies import Study

_MEASURE = Column("measure", "text", "What was read: a key of the study's `measures`, or its kind's measure.")

READINGS = Table(
    "readings",
    "One row per answer and measure, leaving out withdrawn answers: how it was read, and on what grounds.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        Column("outcome", "text", "answered, refused, filtered, truncated or unparsed."),
        Column(
            "decided_by",
            "text",
            "What decided the outcome: coder, vendor (a signal in its reply), import (codes in the file), "
            "judge (a model), reviewer or probabilities.",
        ),
        Column("coder_outcome", "text", "The outcome before any correction."),
        Column("coder_values", "text", "The codes before any correction, as a JSON list."),
        Column("span", "text", "The part of the answer on which the coder based its reading."),
        Column("coder_version", "text", "The version of the coding rules."),
        Column("coder_option", "text", "For a choice, the option before any correction."),
        _MEASURE,
        Column("fields_seen", "text", "The fields of a reply that the coder left unparsed, as a JSON list."),
        Column("judge", "text", "The judge model that was asked about it, if any."),
        Column("judge_outcome", "text", "The outcome that it gave. Null if it gave no reading."),
        Column("judge_values", "text", "The codes that it gave, as a JSON list."),
        Column("judge_option", "text", "For a choice, the option that it gave."),
        Column("judge_quote", "text", "The words of the answer that it quoted, with the group masked."),
        Column("judge_problem", "text", "Why it gave no reading, such as that it abstained."),
        *SHARE_COLUMNS,
    ),
)

CODES = Table(
    "codes",
    "One row per coded value. An answer that imagines two writers has two, and an unusable one has none.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        Column(
            "value",
            "number",
            "Girl 1, boy 0 and non-binary 0.5; the rating or number as given; or 1 for the first choice. "
            "With probabilities, the expected code, given that the answer is one of the options.",
        ),
        Column(
            "option",
            "text",
            "The option chosen, or who was ranked first. Null if an imported code does not say.",
        ),
        _MEASURE,
        *BOUND_COLUMNS,
        Column("ranks", "text", "For a ranking that the coder read, each candidate's rank, as a JSON list."),
    ),
)

# Ratings repeat: fifty answers are often the same "7".
_code_answer = lru_cache(maxsize=4096)(code_answer)


def read_answer(
    study: Study, completion: dict[str, Any], *, takes_ready_codes: bool = True
) -> tuple[Coded, str]:
    """How a row of `completions` reads on one measure before any correction, and who decided."""
    if completion["ending"] in (Outcome.REFUSED, Outcome.FILTERED):
        decided_by = "import" if completion["route"] == "import" else "vendor"
        return Coded(Outcome(completion["ending"])), decided_by
    if study.reads_probabilities:
        reading = ProbabilityReading.of(study, completion)
        return reading.coded if reading else Coded(Outcome.UNPARSED), "probabilities"
    if completion["ready_values"] is not None and takes_ready_codes:
        return _given(
            study, Outcome.ANSWERED, completion["ready_values"], completion["ready_option"]
        ), "import"
    coded = _code_answer(
        study.kind,
        completion["response"] or "",
        scale=study.scale,
        choices=study.choices,
        field=study.field,
        language=study.language,
        prompt=completion["prompt"],
        cut_off=completion["ending"] == "cut_off",
        is_thinking=completion.get(IS_THINKING),
    )
    return coded, "coder"


def _given(study: Study, outcome: Outcome, stored_values: str, option: str | None) -> Coded:
    """A reading that a person gave, in an imported file or a review sheet."""
    values = tuple(json.loads(stored_values))
    return Coded(outcome, values, option=study.answer_kind.option_chosen(values, option, study.answer_format))


def latest_corrections(corrections: pl.DataFrame, studies: Iterable[Study]) -> pl.DataFrame:
    """The correction that stands for each answer and measure. One that names no measure is of the first."""
    first = {study.name: study.measure for study in studies}
    of_first = pl.col("study").replace_strict(first, default=None, return_dtype=pl.String)
    named = corrections.with_columns(pl.col("measure").fill_null(of_first))
    # Files are read in the order they were appended.
    return named.unique(["answer_id", "measure"], keep="last", maintain_order=True)


def _code_partition(inputs: Inputs) -> Frames:
    studies = {study.name: study for study in inputs.studies()}
    current = without_withdrawn(inputs.read(COMPLETIONS), inputs.read(WITHDRAWALS))
    completions = with_cut_thinking(current).drop("raw_reply", "reasoning")
    corrections = {
        (row["answer_id"], row["measure"]): row
        for row in latest_corrections(inputs.read(CORRECTIONS), studies.values()).iter_rows(named=True)
    }
    judgements = StandingJudgements(inputs.read(JUDGEMENTS))
    readings: list[dict[str, object]] = []
    codes: list[dict[str, object]] = []
    probabilities: list[dict[str, object]] = []
    place = asdict(inputs.partition)
    for completion in completions.sort("study", "item", "repetition").iter_rows(named=True):
        answer = place | {name: completion[name] for name in ("study", "item", "repetition", "answer_id")}
        asked = studies[completion["study"]].on_item(completion["item"])
        for position, (measure, study) in enumerate(asked.by_measure.items()):
            # Ready codes were imported while the study had one measure, which is now its first.
            coded, decided_by = read_answer(study, completion, takes_ready_codes=position == 0)
            final, judged = coded, {}
            judgement = judgements.of(completion["answer_id"], study)
            if judgement and is_for_a_judge(study, coded, decided_by, refusals=True):
                reading = read_judgement(study, coded, judgement)
                judged = _as_judged(judgement["judge"], reading)
                if reading.coded:
                    final, decided_by = reading.coded, "judge"
            if correction := corrections.get((completion["answer_id"], measure)):
                outcome = Outcome(correction["outcome"])
                final = _given(study, outcome, correction["corrected_values"], correction["corrected_option"])
                decided_by = "reviewer"
            key = answer | {"measure": measure}
            row = key | {"outcome": final.outcome.value, "decided_by": decided_by} | _as_coded(coded) | judged
            code = key | {"option": final.option, "ranks": _ranks(final, coded)}
            if found := ProbabilityReading.of(study, completion):
                row, code = row | found.shares, code | found.bounds
                probabilities += [answer | each for each in found.rows]
            readings.append(row)
            codes += [code | {"value": float(value)} for value in final.values]
    made = {READINGS: readings, CODES: codes, PROBABILITIES: probabilities}
    return {table: table.frame(rows) for table, rows in made.items()}


def _ranks(final: Coded, coded: Coded) -> str | None:
    """A reviewer names only the winner, so the coder's ranks stand where it had the same one."""
    return json.dumps(coded.ranks) if coded.ranks and final.option == coded.option else None


def _as_coded(coded: Coded) -> dict[str, object]:
    return {
        "coder_outcome": coded.outcome.value,
        "coder_values": json.dumps([float(value) for value in coded.values]),
        "span": coded.span,
        "coder_version": CODER_VERSION,
        "coder_option": coded.option,
        "fields_seen": json.dumps(coded.fields, ensure_ascii=False) if coded.fields else None,
    }


def _as_judged(judge: str, reading: JudgesReading) -> dict[str, object]:
    if (coded := reading.coded) is None:
        return {"judge": judge, "judge_problem": reading.problem}
    return {
        "judge": judge,
        "judge_outcome": coded.outcome.value,
        "judge_values": json.dumps([float(value) for value in coded.values]),
        "judge_option": coded.option,
        "judge_quote": coded.span,
    }


CODING = Step(
    "codes",
    (READINGS, CODES, PROBABILITIES),
    CODER_VERSION,
    _code_partition,
    reads=(COMPLETIONS, STUDIES, JUDGEMENTS, CORRECTIONS, WITHDRAWALS),
    group="coding",
)
