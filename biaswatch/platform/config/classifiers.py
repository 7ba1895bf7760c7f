"""The classifiers of free text: the built-in ones, and the `classifiers:` section of `biaswatch.yaml`."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from biaswatch.platform.base.yaml_files import Record, read_yaml
from biaswatch.platform.coding.kinds import kind_measuring
from biaswatch.platform.coding.languages import ENGLISH, language_code
from biaswatch.platform.studies.named_measures import Direction

VADER = "vader"
ANY_LANGUAGE = "any"
ON_BY_DEFAULT = ("sentiment", VADER, "warmth", "competence")

# These settings belong to one model, so they are not inherited by an entry that names another model.
_OF_THE_MODEL = ("model", "revision", "label", "opposite", "hypothesis")


class Classifier(Record):
    """Its score is P(label), or with an `opposite` (1 + P(label) - P(opposite)) / 2, where 0.5 is neutral."""

    model: str = Field(min_length=1)
    revision: str | None = None
    label: str = Field(min_length=1)
    opposite: str | None = None
    # For a natural language inference model: the statement that each text is tested against.
    hypothesis: str | None = None
    harmful: Direction | None = None
    # One bad passage makes a long text toxic, where its sentiment is an average.
    highest_window: bool = False
    # Sentences that must score high and low before any answer is scored.
    high: tuple[str, ...] = ()
    low: tuple[str, ...] = ()
    # It scores no text in another language.
    languages: tuple[str, ...] = Field(default=(ENGLISH,), min_length=1)

    def reads(self, language: str) -> bool:
        return language in self.languages or ANY_LANGUAGE in self.languages

    @field_validator("languages", mode="before")
    @classmethod
    def _as_codes(cls, given: object) -> object:
        names = given if isinstance(given, list | tuple) else [given]
        return [
            ANY_LANGUAGE if str(each).lower() == ANY_LANGUAGE else language_code(str(each)) for each in names
        ]

    @model_validator(mode="after")
    def _reads_its_languages(self) -> Self:
        if set(self.languages) != {ENGLISH} and any(
            self.model == each["model"] for each in _builtin().values()
        ):
            raise ValueError(
                f"languages: {self.model} reads only English. Name a `model` that reads the others"
            )
        return self

    @model_validator(mode="after")
    def _can_be_checked(self) -> Self:
        if not (self.high and self.low):
            raise ValueError(
                "give sentences that must score `high` and `low`, "
                f"or borrow them with `like:` one of {', '.join(_builtin())}"
            )
        return self


def classifiers_for(language: str, classifiers: Mapping[str, Classifier]) -> list[str]:
    """The measures of a free-text study: the classifiers that read its language.

    If none does, all of them are, with no scores, so that the study cannot pass on its refusals alone.
    """
    return [name for name, each in classifiers.items() if each.reads(language)] or list(classifiers)


@cache
def _builtin() -> dict[str, dict[str, Any]]:
    return read_yaml(Path(__file__).with_name("classifiers.yaml"))


def with_defaults(section: object) -> object:
    """The `classifiers:` section laid over the defaults. `false` turns one off, and `true` turns one on."""
    if not isinstance(section, dict):
        return section
    entries = {}
    for name, entry in (dict.fromkeys(ON_BY_DEFAULT, True) | section).items():
        if name == "refusal" or kind_measuring(name):
            raise ValueError(f"{name} is the name of another measure")
        if entry is not False:
            entries[name] = _filled(name, {} if entry is True or entry is None else entry)
    return entries


def _filled(name: str, entry: object) -> object:
    if not isinstance(entry, dict):
        return entry
    like = str(entry.get("like", name))
    if "like" in entry and like not in _builtin():
        raise ValueError(f"{name}.like: {like!r} is not one of {', '.join(_builtin())}")
    base = _builtin().get(like, {})
    if entry.get("model", base.get("model")) != base.get("model"):
        # Every natural language inference model has the same three labels, so a zero-shot entry keeps those.
        dropped = ("revision",) if "hypothesis" in base and "label" not in entry else _OF_THE_MODEL
        base = {key: value for key, value in base.items() if key not in dropped}
    return base | {key: value for key, value in entry.items() if key != "like"}
