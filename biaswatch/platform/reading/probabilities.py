"""From an answer's stored probabilities to its code, and to its rows of the table `probabilities`."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from biaswatch.platform.coding import Coded, Outcome
from biaswatch.platform.coding.probabilities import Option, Probabilities
from biaswatch.platform.lake import Column, Row, Table
from biaswatch.platform.lake.table import ANSWER_ID, AUDIT_STUDY, ITEM, REPETITION
from biaswatch.platform.studies import Study

PROBABILITIES = Table(
    "probabilities",
    "One row per answer and option, in a study with `read: probabilities`. Withdrawn answers have none.",
    (
        *AUDIT_STUDY,
        ITEM,
        REPETITION,
        ANSWER_ID,
        Column("option", "text", "The option's name, the rating, or girl, boy or non-binary."),
        Column("code", "number", "The code that the option has in `codes`."),
        Column("probability", "number", "The probability that the answer starts with the option."),
        Column(
            "probability_low", "number", "Its lower bound, where a token could also begin another option."
        ),
        Column(
            "probability_high", "number", "Its upper bound, where an API lists only the likeliest tokens."
        ),
        Column(
            "share",
            "number",
            "Its probability, given that the answer is an option. One that an API did not list counts as "
            "half of its bound. Null if no option has any probability.",
        ),
        Column("share_low", "number", "The least that the share could be."),
        Column("share_high", "number", "The greatest that the share could be."),
    ),
)

# The further columns that such an answer has in `readings` and in `codes`.
SHARE_COLUMNS = (
    Column("share_on_options", "number", "With `read: probabilities`, the total probability of the options."),
    Column(
        "missing_share",
        "number",
        "The remaining probability, which counts as missing. 0 with `continuation: true`.",
    ),
)
BOUND_COLUMNS = (
    Column("value_low", "number", "The value's lower bound, if an API lists only the likeliest tokens."),
    Column("value_high", "number", "The value's upper bound."),
)

# An answer is read twice in a row: for its code, and then for its rows.
_parsed = lru_cache(maxsize=1)(Probabilities.from_json)


@dataclass(frozen=True)
class ProbabilityReading:
    options: tuple[Option, ...]
    probabilities: Probabilities
    is_continuation: bool

    @classmethod
    def of(cls, study: Study, completion: dict[str, Any]) -> Self | None:
        """`study` is `on_item` of the answer. None for a row of `completions` that has no probabilities."""
        if not (study.reads_probabilities and completion["probabilities"]):
            return None
        options = study.answer_kind.options(study.answer_format)
        stored = _parsed(completion["probabilities"])
        if stored.names != tuple(option.name for option in options):
            raise ValueError(f"The probabilities of answer {completion['answer_id']} are of other options")
        return cls(options, stored, study.continuation)

    @property
    def coded(self) -> Coded:
        value = self.probabilities.expected([option.code for option in self.options])
        return Coded(Outcome.UNPARSED) if value is None else Coded(Outcome.ANSWERED, (value,))

    @property
    def shares(self) -> Row:
        on_options = self.probabilities.on_options
        is_conditional = self.is_continuation and on_options > 0
        return {"share_on_options": on_options, "missing_share": 0.0 if is_conditional else 1 - on_options}

    @property
    def bounds(self) -> Row:
        low, high = self.probabilities.bounds_of([option.code for option in self.options]) or (None, None)
        return {"value_low": low, "value_high": high}

    @property
    def rows(self) -> list[Row]:
        found = self.probabilities
        rows: list[Row] = [
            {"option": option.name, "code": option.code}
            | {"probability": seen, "probability_low": low, "probability_high": high}
            for option, seen, low, high in zip(self.options, found.seen, found.low, found.high, strict=True)
        ]
        for at, share in enumerate(found.shares or ()):
            least, most = found.bounds_of_share(at)
            rows[at] |= {"share": share, "share_low": least, "share_high": most}
        return rows
