"""The key `judge` of `biaswatch.yaml`."""

from pydantic import Field, model_validator

from biaswatch.platform.base.yaml_files import Record


class JudgeEntry(Record):
    # A name under `models`, or provider:id.
    model: str = Field(min_length=1)
    # Whether it also decides, of every free-text answer, if that is a refusal.
    refusals: bool = False

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, given: object) -> object:
        return given if isinstance(given, dict | JudgeEntry) else {"model": given}
