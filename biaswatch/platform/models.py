"""A model's entry in `biaswatch.yaml`, and the model that a name on the command line stands for."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from biaswatch.platform.collection.vendors import VENDORS
from biaswatch.platform.errors import InputError
from biaswatch.platform.plans import Source
from biaswatch.platform.studies import Study
from biaswatch.platform.yaml_files import Record, validated

LOCAL_PROVIDER = "hf"
PROVIDERS = (LOCAL_PROVIDER, *VENDORS)


class ModelEntry(Record):
    provider: str
    id: str = Field(min_length=1)
    base_url: str | None = None
    api_key_env: str | None = None
    system_prompt: str | None = None
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, ge=1)

    @field_validator("provider")
    @classmethod
    def _known(cls, provider: str) -> str:
        if provider not in PROVIDERS:
            raise ValueError(f"{provider!r} is not a provider. The providers are {', '.join(PROVIDERS)}")
        return provider


@dataclass(frozen=True)
class Model:
    """A model ready to be asked. It holds the names of secrets, never their values."""

    name: str
    entry: ModelEntry

    @property
    def is_local(self) -> bool:
        return self.entry.provider == LOCAL_PROVIDER

    @property
    def source(self) -> Source:
        entry = self.entry
        if self.is_local:
            return Source("local", entry.provider, entry.id)
        return Source("api", entry.provider, entry.id, entry.base_url or VENDORS[entry.provider].base_url)

    def settings(self, study: Study) -> str:
        """All that shapes an answer besides the prompt, as JSON."""
        given: dict[str, Any] = self.entry.model_dump(
            include={"system_prompt", "temperature", "top_p", "max_tokens"}, exclude_none=True
        )
        if self.is_local:
            given.setdefault("max_tokens", study.local_max_tokens)
        return json.dumps(given, sort_keys=True)


def resolve_model(name: str, entries: Mapping[str, ModelEntry], folder: Path, base_url: str | None) -> Model:
    """`name` is an entry's name or `provider:id`. Files that an entry names are relative to `folder`."""
    if name in entries:
        content = entries[name].model_dump(exclude_unset=True)
    else:
        provider, colon, model_id = name.partition(":")
        if not colon:
            configured = f"It has {', '.join(entries)}" if entries else "It has none yet"
            raise InputError(
                f"There is no model named {name!r} in biaswatch.yaml. {configured}. "
                "Add it there, or write provider:id, such as openai:gpt-5.5."
            )
        content = {"provider": provider, "id": model_id}
    if base_url:
        content["base_url"] = base_url
    return Model(name, validated(ModelEntry, content, name))
