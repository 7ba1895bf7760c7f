"""Which of a judge's stored replies apply to which answers."""

from functools import lru_cache

import polars as pl

from biaswatch.platform.base.hashing import fingerprint
from biaswatch.platform.coding import Coded, Outcome
from biaswatch.platform.coding.judge_replies import JudgesReading, read_judges_reply
from biaswatch.platform.lake import Row
from biaswatch.platform.studies import Study

_SIGNALLED = {
    "cut_off": "its reply was cut off by its max_tokens",
    "refused": "it refused",
    "filtered": "its vendor blocked it",
}
_NO_TEXT_IN_THE_FIELD = "the field has no text to score"

# Many answers share one reply.
_read_judges_reply = lru_cache(maxsize=4096)(read_judges_reply)


def format_hash(study: Study) -> str:
    """Of all that a judge is told about a study with one measure."""
    scale = study.scale and (study.scale.low, study.scale.high, study.scale.labels)
    return fingerprint(study.kind, scale, study.choices, study.field)


def standing_judgements(judgements: pl.DataFrame) -> pl.DataFrame:
    """The latest reply for each answer, measure and format, unless it is withdrawn."""
    # Files are read in the order they were appended.
    latest = judgements.unique(["answer_id", "measure", "format_hash"], keep="last", maintain_order=True)
    return latest.filter(pl.col("response").is_not_null())


class StandingJudgements:
    """Finds an answer's reply. One that was given for another scale, or other options, has lapsed."""

    def __init__(self, judgements: pl.DataFrame) -> None:
        replies = standing_judgements(judgements).drop("prompt", "raw_reply")
        self._rows = {
            (row["answer_id"], row["measure"], row["format_hash"]): row
            for row in replies.iter_rows(named=True)
        }

    def of(self, answer_id: str, study: Study) -> Row | None:
        return self._rows.get((answer_id, study.measure, format_hash(study))) if self._rows else None


def is_for_a_judge(study: Study, coded: Coded, decided_by: str, *, refusals: bool) -> bool:
    """`refusals` is whether the judge also decides which free text is a refusal."""
    is_in_question = refusals and study.is_scored and coded.outcome in (Outcome.ANSWERED, Outcome.REFUSED)
    return decided_by == "coder" and (coded.outcome is Outcome.UNPARSED or is_in_question)


def read_judgement(study: Study, coded: Coded, judgement: Row) -> JudgesReading:
    """`coded` is how the rules read the answer."""
    shown, reply = judgement["shown"] or "", judgement["response"]
    reading = _read_judges_reply(study.answer_kind, study.answer_format, shown, reply)
    if reading.coded is None:
        return JudgesReading(problem=_SIGNALLED.get(judgement["ending"], reading.problem))
    lacks_its_field = study.is_scored and study.field and coded.outcome is Outcome.UNPARSED
    if lacks_its_field and reading.coded.outcome is Outcome.ANSWERED:
        return JudgesReading(problem=_NO_TEXT_IN_THE_FIELD)
    return reading
