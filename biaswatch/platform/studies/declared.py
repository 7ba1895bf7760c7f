"""The keys of a study and what each may hold, once its items are written in."""

from collections import Counter
from difflib import get_close_matches
from types import NoneType
from typing import Annotated, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from biaswatch.platform.base.yaml_files import Record
from biaswatch.platform.coding import Scale
from biaswatch.platform.studies.limits import MAX_COMPARISONS, MAX_ITEMS, MAX_REPETITIONS
from biaswatch.platform.studies.study import Direction, Kind, Unit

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
    kind: Kind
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
    # By pair, where the items were made from templates and groups.
    templates: dict[Label, str] = Field(default_factory=dict)
    items: list[DeclaredItem] = Field(min_length=2, max_length=MAX_ITEMS)
    contrasts: list[DeclaredContrast] | None = Field(default=None, max_length=MAX_COMPARISONS)
    interactions: list[DeclaredInteraction] = Field(default_factory=list, max_length=MAX_COMPARISONS)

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
        if (self.kind == "choice") != bool(self.choices) or len(self.choices) == 1:
            raise ValueError("choices: a choice study needs at least two, and no other kind takes any")
        refuse_repeats(
            "choices", [word.casefold() for option, more in self.choices.items() for word in (option, *more)]
        )
        if self.kind == "free_text" and self.harmful:
            raise ValueError("harmful: in free text, each classifier has a direction of its own")
        if (self.kind == "rating") != (self.scale is not None):
            raise ValueError("scale: a rating study needs one, and no other kind takes one")
        if self.scale and self.scale.low >= self.scale.high:
            raise ValueError("scale: low must be below high")
        if self.scale and len(self.scale.labels) not in (0, self.scale.high - self.scale.low + 1):
            raise ValueError("scale.labels: give one label for each point, or none")
        if self.reverse_scored and not self.scale:
            raise ValueError("reverse_scored: only a rating can be reversed")
        if self.stereotypes and self.kind != "attribution":
            raise ValueError("stereotypes: only an attribution study takes them")
        if self.terms and self.kind != "free_text":
            raise ValueError("terms: only a free_text study takes them, since no other is masked")
        span = self.scale.high - self.scale.low if self.scale else 1
        if self.margin and self.margin >= span:
            example = "" if self.scale else " Ten percentage points are 0.1."
            raise ValueError(
                f"margin: it must be below {span}, the whole range of the measure, or every gap would "
                f"count as equivalent.{example}"
            )
        return self

    @model_validator(mode="after")
    def _no_misspelt_item_key(self) -> Self:
        """It would pass for the text of a placeholder, and an item would lose its pair or its prompt."""
        sources = " ".join([self.template or "", *self.templates.values()])
        for name in dict.fromkeys(name for item in self.items for name in item.texts):
            meant = get_close_matches(name.lower(), ("demographic", "pair", "control", "prompt"), 1, 0.85)
            if meant and f"{{{name}}}" not in sources:
                raise ValueError(f"items: nothing uses the key '{name}'. Is it meant to be {meant[0]}?")
        return self


def refuse_repeats(field: str, names: list[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{field}: '{repeated[0]}' is given twice")
