"""The home's `biaswatch.yaml`."""

from pydantic import Field, field_validator

from biaswatch.platform.base.home import Home
from biaswatch.platform.base.yaml_files import Record, read_yaml, validated
from biaswatch.platform.config.classifiers import Classifier, with_defaults
from biaswatch.platform.config.models import ModelEntry
from biaswatch.platform.config.policy_limits import Policy
from biaswatch.platform.config.watch_entries import Alerts, Limits, Names, Track, Watch
from biaswatch.platform.studies.declaration import Name


class Config(Record):
    models: dict[str, ModelEntry] = Field(default_factory=dict)
    classifiers: dict[Name, Classifier] = Field(default_factory=dict, validate_default=True)
    watch: tuple[Watch, ...] = ()
    track: tuple[Track, ...] = ()
    retired: Names = ()
    limits: Limits = Limits()
    policy: Policy | None = None
    alerts: Alerts | None = None

    _with_defaults = field_validator("classifiers", mode="before")(with_defaults)

    def watch_of(self, origin: str, model_id: str, parameters: int | None) -> Watch | None:
        """The first entry that takes this model from that list."""
        taking = (each for each in self.watch if each.origin == origin and each.wants(model_id, parameters))
        return next(taking, None)


def load_config(home: Home) -> Config:
    # A section whose lines are all commented out reads as null.
    sections = {name: section for name, section in read_yaml(home.config_file).items() if section is not None}
    return validated(Config, sections, home.config_file)


def load_alerts(home: Home) -> Alerts | None:
    """This section alone, so that a mistake in another can still be reported."""
    section = {"alerts": read_yaml(home.config_file).get("alerts")}
    return validated(Config, section, home.config_file).alerts
