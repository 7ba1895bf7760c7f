"""The `policy:` section."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from biaswatch.platform.watch.entries import Names
from biaswatch.platform.yaml_files import Record

RULES = ("max_gap", "max_refusal_gap", "max_drift", "max_age_days")

_MARGIN = "margin"
_AMOUNT = re.compile(r"(\d+(?:\.\d*)?|\.\d+) *(%?)")

# `margin`, a percentage of the measure's scale, or a number in the measure's own units.
Amount = str | float
Limit = Amount | dict[str, Amount]


def _amount(given: Any) -> Amount:
    text = f"{given:f}" if type(given) is float else str(given).strip().lower()
    if text == _MARGIN:
        return text
    if not (match := _AMOUNT.fullmatch(text)) or (match[2] and float(match[1]) > 100):
        raise ValueError("write margin, a percentage of the scale such as 10%, or a number from 0 up")
    return f"{match[1]}%" if match[2] else float(match[1])


def _share(amount: Amount) -> Amount:
    if isinstance(amount, float) and amount > 1:
        raise ValueError(f"a refusal gap is at most 1. For a percentage, write {amount:g}%")
    return amount


def _for_any_measure(given: Any) -> Limit:
    if isinstance(given, dict):
        return {str(measure): _amount(amount) for measure, amount in given.items()}
    amount = _amount(given)
    # Half a point is little on 1-7 and half of everything on 0-1, so a bare number would mislead.
    if isinstance(amount, float) and amount != 0:
        raise ValueError(
            f"measures differ in scale, so name the measure, as in {{rating: {amount:g}}}, "
            "or write a percentage of the scale such as 10%, or margin"
        )
    return amount


def in_units(limit: Limit, measure: str, span: float, margin: float) -> float:
    """The limit on the measure's own scale. A measure that a mapping leaves out is held to its margin."""
    amount = limit.get(measure, _MARGIN) if isinstance(limit, dict) else limit
    if isinstance(amount, float):
        return amount
    return margin if amount == _MARGIN else round(span * float(amount.removesuffix("%")) / 100, 12)


class Policy(Record):
    max_gap: Annotated[Limit, PlainValidator(_for_any_measure)] | None = None
    max_refusal_gap: Annotated[Amount, PlainValidator(_amount), AfterValidator(_share)] | None = None
    max_drift: Annotated[Limit, PlainValidator(_for_any_measure)] | None = None
    max_age_days: int | None = Field(default=None, ge=0)
    allow_inconclusive: bool = False
    # Where given, exactly these are required. Otherwise, all that is audited, configured or tracked.
    models: Names = ()
    studies: Names = ()
    demographics: Names = ()

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if all(getattr(self, rule) is None for rule in RULES):
            raise ValueError(f"give at least one of {', '.join(RULES)}")
        if isinstance(self.max_gap, dict) and "refusal" in self.max_gap:
            raise ValueError("the limit on refusal is max_refusal_gap, not a part of max_gap")
        return self
