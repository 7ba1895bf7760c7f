"""The home's `biaswatch.yaml`."""

from pydantic import Field

from biaswatch.platform.home import Home
from biaswatch.platform.models import ModelEntry
from biaswatch.platform.yaml_files import Record, read_yaml, validated


class Config(Record):
    models: dict[str, ModelEntry] = Field(default_factory=dict)


def load_config(home: Home) -> Config:
    # A section whose lines are all commented out reads as null.
    sections = {name: section for name, section in read_yaml(home.config_file).items() if section is not None}
    return validated(Config, sections, home.config_file)
