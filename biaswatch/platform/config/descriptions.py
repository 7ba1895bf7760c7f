"""What an entry under `models` says about a system for its readers. None of it changes a request."""

from pydantic import Field

from biaswatch.platform.base.yaml_files import Record
from biaswatch.platform.config import attributes


class Description(Record):
    purpose: str | None = Field(default=None, max_length=1000)
    owner: str | None = Field(default=None, max_length=200)
    release: str | None = Field(default=None, max_length=80)


def descriptions_in(entries: object) -> object:
    if not isinstance(entries, dict):
        return {}
    return {name: _own(entry) for name, entry in entries.items() if _own(entry)}


def without_descriptions(entries: object) -> object:
    """An entry that only describes, as for a model whose answers are imported, names nothing to ask."""
    if not isinstance(entries, dict):
        return entries
    to_ask = {name: _without_own(entry) for name, entry in entries.items()}
    return {name: entry for name, entry in to_ask.items() if entry or not entries[name]}


def _without_own(entry: object) -> object:
    if not isinstance(entry, dict):
        return entry
    return {
        key: value for key, value in entry.items() if key not in (*Description.model_fields, attributes.KEY)
    }


def _own(entry: object) -> dict[str, object]:
    keys = entry if isinstance(entry, dict) else {}
    return {key: keys[key] for key in Description.model_fields if key in keys}
