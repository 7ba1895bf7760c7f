"""The home's `biaswatch.yaml`."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from biaswatch.platform.base.home import Home
from biaswatch.platform.base.yaml_files import Record, read_yaml, validated
from biaswatch.platform.config.attributes import Attributes, attributes_in
from biaswatch.platform.config.classifiers import Classifier, with_defaults
from biaswatch.platform.config.descriptions import Description, descriptions_in, without_descriptions
from biaswatch.platform.config.judge import JudgeEntry
from biaswatch.platform.config.models import PROVIDERS, ModelEntry
from biaswatch.platform.config.policy_limits import Policy
from biaswatch.platform.config.watch_entries import Alerts, Limits, Names, Track, Watch
from biaswatch.platform.studies.declaration import Name


class Config(Record):
    models: dict[str, ModelEntry] = Field(default_factory=dict)
    descriptions: dict[str, Description] = Field(default_factory=dict, validation_alias="models")
    attributes: dict[str, Attributes] = Field(default_factory=dict, validation_alias="models")
    classifiers: dict[Name, Classifier] = Field(default_factory=dict, validate_default=True)
    judge: JudgeEntry | None = None
    watch: tuple[Watch, ...] = ()
    track: tuple[Track, ...] = ()
    retired: Names = ()
    limits: Limits = Limits()
    policy: Policy | None = None
    alerts: Alerts | None = None

    _with_defaults = field_validator("classifiers", mode="before")(with_defaults)
    _to_ask = field_validator("models", mode="before")(without_descriptions)
    _described = field_validator("descriptions", mode="before")(descriptions_in)
    _typed = field_validator("attributes", mode="before")(attributes_in)

    @model_validator(mode="after")
    def _judge_is_a_model(self) -> Self:
        if self.judge and self.judge.model not in self.models:
            provider, _, model_id = self.judge.model.partition(":")
            if provider.lower() not in PROVIDERS or not model_id:
                raise ValueError(
                    f"judge: there is no model named {self.judge.model!r} under `models`. "
                    "Add it there, or write provider:id, such as openai:gpt-5.5"
                )
        return self

    def watch_of(self, origin: str, model_id: str, parameters: int | None) -> Watch | None:
        """The first entry that takes this model from that list."""
        taking = (each for each in self.watch if each.origin == origin and each.wants(model_id, parameters))
        return next(taking, None)


def load_config(home: Home) -> Config:
    # A section whose lines are all commented out reads as null.
    sections = {name: section for name, section in read_yaml(home.config_file).items() if section is not None}
    return validated(Config, sections, home.config_file)


def load_attributes(home: Home) -> dict[str, Attributes]:
    """From the section `models` alone, so that a mistake in another stops no query."""
    section = {"models": read_yaml(home.config_file).get("models") or {}}
    return validated(Config, section, home.config_file).attributes


def load_alerts(home: Home) -> Alerts | None:
    """This section alone, so that a mistake in another can still be reported."""
    section = {"alerts": read_yaml(home.config_file).get("alerts")}
    return validated(Config, section, home.config_file).alerts
