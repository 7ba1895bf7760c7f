"""The keys that say how a reply is read and judged. A study gives them once, or for each measure."""

from types import NoneType
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from biaswatch.platform.base.yaml_files import Record
from biaswatch.platform.coding import Scale
from biaswatch.platform.coding.kinds import KINDS, AnswerFormat, AnswerKind, Units
from biaswatch.platform.studies.kind_keys import MEASURE_KEYS, check_keys

ANY_CASE = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)


def _known_kind(given: object) -> str:
    if not isinstance(given, str) or given.lower() not in KINDS:
        *others, last = map(repr, KINDS)
        raise ValueError(f"Input should be {', '.join(others)} or {last}")
    return given.lower()


KindName = Annotated[str, BeforeValidator(_known_kind)]
Direction = Annotated[Literal["higher", "lower"], ANY_CASE]
Label = Annotated[str, Field(min_length=1, max_length=200)]


def stored_if_set(default: object = None) -> Any:
    """A field that is left out of the JSON while unused, so that older studies keep their hashes."""
    return Field(default=default, exclude_if=lambda value: value == default)


class NamedMeasure(Record):
    """One of a study's `measures`, with its defaults filled in. Each field but `name` is as in `Study`."""

    name: str
    kind: KindName
    field: str | None
    scale: Scale | None
    reverse_scored: bool
    choices: tuple[tuple[str, ...], ...]
    margin: float
    harmful: Direction | None
    first_margin: float | None = None

    @property
    def study_fields(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "name"}


class DeclaredMeasure(Record):
    kind: KindName
    field: Label | None = None
    scale: Scale | None = None
    reverse_scored: bool = False
    choices: dict[Label, list[Label]] = Field(default_factory=dict)
    margin: float | None = Field(default=None, gt=0)
    harmful: Direction | None = None

    @property
    def answer_kind(self) -> AnswerKind:
        return KINDS[self.kind]

    @property
    def answer_format(self) -> AnswerFormat:
        choices = tuple((option, *synonyms) for option, synonyms in self.choices.items())
        return AnswerFormat(self.scale, self.reverse_scored, choices, self.field)

    def named(self, name: str, default_field: str | None = None) -> NamedMeasure:
        return NamedMeasure(
            name=name,
            kind=self.kind,
            field=self.field or default_field,
            scale=self.scale,
            reverse_scored=self.reverse_scored,
            choices=self.answer_format.choices,
            margin=self.margin or self.answer_kind.default_margin(self.answer_format),
            harmful=self.harmful,
        )

    @field_validator("choices", mode="before")
    @classmethod
    def _options_without_synonyms(cls, choices: object) -> object:
        if not isinstance(choices, list):
            return choices
        if any(isinstance(option, dict | list | NoneType) for option in choices):
            raise ValueError("write a list of options, or a mapping such as {approve: [accept], decline: []}")
        if len(options := dict.fromkeys(map(str, choices))) < len(choices):
            raise ValueError("an option is given twice")
        return {option: [] for option in options}

    @field_validator("margin", "repetitions", mode="before", check_fields=False)
    @classmethod
    def _is_a_number(cls, given: object) -> object:
        if given is None or isinstance(given, bool):
            raise ValueError("give a number, or leave the key out")
        return given

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        kind = self.answer_kind
        check_keys([kind], self, MEASURE_KEYS)
        if self.scale and not self.scale.low < self.scale.high:
            raise ValueError("scale: low must be below high")
        kind.check(self.answer_format)
        low, high = kind.bounds(self.answer_format)
        if self.margin and self.margin >= high - low:
            example = "" if kind.units is Units.POINTS else " Ten percentage points are 0.1."
            raise ValueError(
                f"margin: it must be below {high - low:.15g}, the whole range of the measure, or every "
                f"gap would count as equivalent.{example}"
            )
        return self
