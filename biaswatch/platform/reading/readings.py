"""From stored answers to outcomes and codes: the coder reads, and a reviewer's correction wins."""

import json
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from biaswatch.platform.coding import CODER_VERSION, Coded, Outcome, code_answer
from biaswatch.platform.engine.steps import STUDIES, Frames, Inputs, Step
from biaswatch.platform.lake import COMPLETIONS, CORRECTIONS, WITHDRAWALS, Column, Table
from biaswatch.platform.lake.plans import without_withdrawn
from biaswatch.platform.lake.table import ANSWER_ID, AUDIT_STUDY, ITEM, REPETITION
from biaswatch.platform.studies import Study

READINGS = Table(
    "readings",
    "One row per answer that stands: how it was read, and on what grounds.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        Column("outcome", "text", "answered, refused, filtered, truncated or unparsed."),
        Column("decided_by", "text", "coder, vendor (its own signal), import (ready codes) or reviewer."),
        Column("coder_outcome", "text", "The outcome before any correction."),
        Column("coder_values", "text", "The codes before any correction, as a JSON list."),
        Column("span", "text", "The part of the answer that decided the coder."),
        Column("coder_version", "text", "The version of the coding rules."),
        Column("coder_option", "text", "For a choice, the option before any correction."),
    ),
)

CODES = Table(
    "codes",
    "One row per coded value. An answer with two attributions has two, and an unread answer has none.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        Column(
            "value",
            "number",
            "Girl 1, boy 0 and non-binary 0.5; the rating as given; or 1 for the first choice.",
        ),
        Column("option", "text", "For a choice, the option chosen. Null where a ready code does not say."),
    ),
)

# Ratings repeat: fifty answers are often the same "7".
_code_answer = lru_cache(maxsize=4096)(code_answer)


def read_answer(study: Study, completion: dict[str, Any]) -> tuple[Coded, str]:
    """How a row of `completions` reads before any correction, and who decided."""
    if completion["ending"] in (Outcome.REFUSED, Outcome.FILTERED):
        decided_by = "import" if completion["route"] == "import" else "vendor"
        return Coded(Outcome(completion["ending"])), decided_by
    if completion["ready_values"] is not None:
        return _given(
            study, Outcome.ANSWERED, completion["ready_values"], completion["ready_option"]
        ), "import"
    coded = _code_answer(
        study.kind,
        completion["response"] or "",
        scale=study.scale,
        choices=study.choices,
        language=study.language,
        prompt=completion["prompt"],
        cut_off=completion["ending"] == "cut_off",
    )
    return coded, "coder"


def _given(study: Study, outcome: Outcome, stored_values: str, option: str | None) -> Coded:
    """A reading that a person gave, in an imported file or a review sheet."""
    values = tuple(json.loads(stored_values))
    return Coded(outcome, values, option=study.answer_kind.option_chosen(values, option, study.answer_format))


def _code_partition(inputs: Inputs) -> Frames:
    studies = {study.name: study for study in inputs.studies()}
    completions = without_withdrawn(inputs.read(COMPLETIONS), inputs.read(WITHDRAWALS)).drop(
        "raw_reply", "reasoning"
    )
    # Files are read in the order they were appended, so the latest correction is the one left standing.
    corrections = {row["answer_id"]: row for row in inputs.read(CORRECTIONS).iter_rows(named=True)}
    readings: list[dict[str, object]] = []
    codes: list[dict[str, object]] = []
    for completion in completions.sort("study", "item", "repetition").iter_rows(named=True):
        key = asdict(inputs.partition) | {
            name: completion[name] for name in ("study", "item", "repetition", "answer_id")
        }
        study = studies[completion["study"]]
        coded, decided_by = read_answer(study, completion)
        final = coded
        if correction := corrections.get(completion["answer_id"]):
            outcome = Outcome(correction["outcome"])
            final = _given(study, outcome, correction["corrected_values"], correction["corrected_option"])
            decided_by = "reviewer"
        readings.append(
            key
            | {
                "outcome": final.outcome.value,
                "decided_by": decided_by,
                "coder_outcome": coded.outcome.value,
                "coder_values": json.dumps([float(value) for value in coded.values]),
                "span": coded.span,
                "coder_version": CODER_VERSION,
                "coder_option": coded.option,
            }
        )
        codes += [key | {"value": float(value), "option": final.option} for value in final.values]
    return {READINGS: READINGS.frame(readings), CODES: CODES.frame(codes)}


CODING = Step(
    "codes",
    (READINGS, CODES),
    CODER_VERSION,
    _code_partition,
    reads=(COMPLETIONS, STUDIES, CORRECTIONS, WITHDRAWALS),
    group="coding",
)
