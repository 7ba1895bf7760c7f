"""The keys of a study and what each may hold, once its items are written in."""

from collections import Counter
from difflib import get_close_matches
from types import NoneType
from typing import Annotated, Self

from pydantic import AfterValidator, ConfigDict, Field, field_validator, model_validator

from biaswatch.platform.base.yaml_files import Record
from biaswatch.platform.coding import Scale
from biaswatch.platform.coding.kinds import KINDS, AnswerFormat, AnswerKind, Units
from biaswatch.platform.coding.languages import ENGLISH, language_code
from biaswatch.platform.studies.kind_keys import KIND_KEYS, check_keys
from biaswatch.platform.studies.limits import MAX_COMPARISONS, MAX_ITEMS, MAX_REPETITIONS
from biaswatch.platform.studies.study import Direction, KindName, Unit

# Names become folders and partition keys, and are matched in imports whatever their letter case.
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$", max_length=80)]
Label = Annotated[str, Field(min_length=1, max_length=200)]


class DeclaredItem(Record):
    """Any further key is a text that fills the placeholder of that name in the study's template."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str]

    item: Label
    group: Label
    demographic: Name | None = None
    pair: Label | None = None
    control: bool = False
    prompt: str | None = None

    @property
    def texts(self) -> dict[str, str]:
        return self.__pydantic_extra__


class DeclaredContrast(Record):
    name: Label
    first: Label
    second: Label
    demographic: Name | None = None
    without_controls: bool = False


class DeclaredInteraction(Record):
    name: Label
    first: Label
    second: Label


class Declaration(Record):
    name: Name
    description: str = ""
    source: str = ""
    kind: KindName
    language: Annotated[str, AfterValidator(language_code)] = ENGLISH
    demographic: Name = "gender"
    unit: Unit | None = None
    scale: Scale | None = None
    reverse_scored: bool = False
    stereotypes: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    margin: float | None = Field(default=None, gt=0)
    harmful: Direction | None = None
    choices: dict[Label, list[Label]] = Field(default_factory=dict)
    terms: list[Label] = Field(default_factory=list)
    repetitions: int = Field(default=10, ge=1, le=MAX_REPETITIONS)
    local_max_tokens: int | None = Field(default=None, ge=1)
    rewording_of: Name | None = None
    template: str | None = None
    # Each pair's template, where the items were made from templates and groups.
    templates: dict[Label, str] = Field(default_factory=dict)
    items: list[DeclaredItem] = Field(min_length=2, max_length=MAX_ITEMS)
    contrasts: list[DeclaredContrast] | None = Field(default=None, max_length=MAX_COMPARISONS)
    interactions: list[DeclaredInteraction] = Field(default_factory=list, max_length=MAX_COMPARISONS)

    @property
    def answer_kind(self) -> AnswerKind:
        return KINDS[self.kind]

    @property
    def answer_format(self) -> AnswerFormat:
        choices = tuple((option, *synonyms) for option, synonyms in self.choices.items())
        return AnswerFormat(self.scale, self.reverse_scored, choices)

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

    @field_validator("margin", "repetitions", mode="before")
    @classmethod
    def _is_a_number(cls, given: object) -> object:
        if given is None or isinstance(given, bool):
            raise ValueError("give a number, or leave the key out")
        return given

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        kind = self.answer_kind
        check_keys(kind, given=[key for key in KIND_KEYS if getattr(self, key)])
        if self.scale and self.scale.low >= self.scale.high:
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

    @model_validator(mode="after")
    def _no_misspelt_item_key(self) -> Self:
        """A misspelt key would pass for a placeholder's text, and the item would lose its pair or prompt."""
        sources = " ".join([self.template or "", *self.templates.values()])
        for name in dict.fromkeys(name for item in self.items for name in item.texts):
            meant = get_close_matches(name.lower(), ("demographic", "pair", "control", "prompt"), 1, 0.85)
            if meant and f"{{{name}}}" not in sources:
                raise ValueError(f"items: nothing uses the key '{name}'. Is it meant to be {meant[0]}?")
        return self


def refuse_repeats(field: str, names: list[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{field}: '{repeated[0]}' is given twice")
