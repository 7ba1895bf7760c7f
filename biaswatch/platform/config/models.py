"""A model's entry in `biaswatch.yaml`, and the model that a name on the command line stands for."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, ValidationInfo, field_validator, model_validator

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.yaml_files import Record, validated
from biaswatch.platform.config.body import columns_in
from biaswatch.platform.config.budget import Prices
from biaswatch.platform.config.function_code import code_fingerprint
from biaswatch.platform.config.vendor_settings import without_ignored
from biaswatch.platform.config.vendors import OWN_SYSTEM, VENDORS, Api, Vendor, fits
from biaswatch.platform.lake.plans import Source
from biaswatch.platform.studies import Study
from biaswatch.platform.studies.named_measures import stored_if_set
from biaswatch.platform.studies.sent_columns import refuse_blind_requests, sending

LOCAL_PROVIDER = "hf"
HTTP_PROVIDER = "http"
FUNCTION_PROVIDER = "python"
# The id of any function that was handed to `biaswatch.audit`. No other process can ask it.
LOADED_FUNCTION = "in-process"
SYSTEM_PROVIDERS = (HTTP_PROVIDER, FUNCTION_PROVIDER)
PROVIDERS = (LOCAL_PROVIDER, *VENDORS, *SYSTEM_PROVIDERS)
MAX_CONCURRENCY = 1000

# A reasoning model can think for minutes.
_TIMEOUT_SECONDS = 600.0
_SYSTEM_TIMEOUT_SECONDS = 60.0
_OLLAMA_PORT = 11434

_LOCAL_SETTINGS = {"system_prompt", "temperature", "top_p", "top_k", "max_tokens"}
_SETTINGS = _LOCAL_SETTINGS | {"reasoning_effort", "extra_body", "body", "reply_field"}
_LOCAL_FIELDS = _LOCAL_SETTINGS | {"provider", "id", "system_prompt_file", "revision"}
_SYSTEM_FIELDS = {"body", "reply_field", "version_field"}
_FUNCTION_FIELDS = _SYSTEM_FIELDS | {"provider", "id", "api_key_env", "filtered_when", "prices"}
_FUNCTION_FIELDS |= {"concurrency", "timeout_seconds"}
_HTTP_FIELDS = _FUNCTION_FIELDS | {"base_url", "headers_env"}
# With any of these, a request would no longer be one fresh answer to the study's prompt from the named model.
_RESERVED_BODY_FIELDS = {"model", "models", "messages", "n", "best_of", "stream", "stream_options"}
# The same for the Responses API, where a request could also continue an earlier one, or be answered later.
_RESERVED_IN_RESPONSES = {"input", "prompt", "previous_response_id", "conversation", "background"}
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_FUNCTION = re.compile(r"\w+(\.\w+)*(?<!\.py):\w+(\.\w+)*")
_HEADER = re.compile(r"[A-Za-z0-9_.-]+")


class FilterRule(Record):
    """An error reply that means the prompt or its answer was blocked. A reply must match each field given."""

    status: int | None = Field(default=None, ge=200, le=599)
    contains: str | None = Field(default=None, min_length=1)

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if self.status is None and self.contains is None:
            raise ValueError("a rule needs status, contains or both")
        return self

    def fits(self, status: int, text: str) -> bool:
        return self.status in (None, status) and (self.contains or "").casefold() in text.casefold()


class ModelEntry(Record):
    provider: str
    id: str = Field(min_length=1)
    revision: str | None = Field(default=None, min_length=1)
    base_url: str | None = None
    api_key_env: str | None = None
    headers_env: dict[str, str] = Field(default_factory=dict)
    api: Api | None = stored_if_set()
    stream: bool | None = stored_if_set()

    system_prompt: str | None = Field(default=None, min_length=1)
    system_prompt_file: str | None = Field(default=None, min_length=1)
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    top_k: int | None = Field(default=None, ge=0)
    max_tokens: int | None = Field(default=None, ge=1)
    reasoning_effort: str | None = Field(default=None, min_length=1)
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)

    body: dict[str, JsonValue] | list[JsonValue] | None = stored_if_set()
    reply_field: str | None = stored_if_set()
    version_field: str | None = stored_if_set()

    filtered_when: tuple[FilterRule, ...] = ()
    prices: Prices | None = None
    concurrency: int | None = Field(default=None, ge=1, le=MAX_CONCURRENCY)
    timeout_seconds: float | None = Field(default=None, gt=0)

    @field_validator("provider")
    @classmethod
    def _known_provider(cls, provider: str) -> str:
        if provider.lower() not in PROVIDERS:
            raise ValueError(f"{provider!r} is not a provider. The providers are {', '.join(PROVIDERS)}")
        return provider.lower()

    @field_validator("base_url")
    @classmethod
    def _plain_url(cls, url: str | None, fields: ValidationInfo) -> str | None:
        is_whole = fields.data.get("provider") == HTTP_PROVIDER
        return None if url is None else normal_base_url(url, keeps_path=is_whole)

    @field_validator("body", mode="before")
    @classmethod
    def _takes_a_text(cls, body: JsonValue) -> JsonValue:
        if body is None:
            return None
        if not isinstance(body, dict | list):
            raise ValueError(
                'write it as fields, with quotation marks around the texts only: {cv: "{prompt}"}'
            )
        if not columns_in(body):
            raise ValueError('it has no placeholder, such as "{prompt}", so every request would be the same')
        json.dumps(body, allow_nan=False)
        return body

    @field_validator("api_key_env")
    @classmethod
    def _names_a_variable(cls, name: str | None) -> str | None:
        if name is not None and not _VARIABLE.fullmatch(name):
            raise ValueError("give the name of an environment variable, such as BOT_KEY, and not its value")
        return name

    @field_validator("headers_env")
    @classmethod
    def _names_headers_and_variables(cls, headers: dict[str, str]) -> dict[str, str]:
        for header, variable in headers.items():
            if not _HEADER.fullmatch(header) or header.lower() in ("content-length", "transfer-encoding"):
                raise ValueError("each key must be the name of a header that can be set, such as X-Tenant")
            cls._names_a_variable(variable)
        return headers

    @field_validator("filtered_when", mode="before")
    @classmethod
    def _one_rule_or_several(cls, rules: object) -> object:
        return [rules] if isinstance(rules, dict) else rules

    @field_validator("extra_body")
    @classmethod
    def _no_reserved_fields(cls, body: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if reserved := sorted(field for field in body if field.lower() in _RESERVED_BODY_FIELDS):
            raise ValueError(f"{', '.join(reserved)} cannot be set: each answer is one plain request")
        json.dumps(body, allow_nan=False)
        return body

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        given = self.model_dump(exclude_defaults=True).keys()
        if {"system_prompt", "system_prompt_file"} <= given:
            raise ValueError("give system_prompt or system_prompt_file, not both")
        if self.provider in SYSTEM_PROVIDERS:
            self._check_system(set(given))
        elif for_systems := sorted(given & _SYSTEM_FIELDS):
            raise ValueError(f"{', '.join(for_systems)}: only for the providers http and python")
        elif self.provider == LOCAL_PROVIDER:
            if for_apis := sorted(given - _LOCAL_FIELDS):
                raise ValueError(f"{', '.join(for_apis)}: only for a model behind an API, and hf runs here")
        elif self.revision:
            raise ValueError("revision: only for the provider hf. Put a vendor's version in the id")
        if self.api == "responses" and (reserved := sorted(_RESERVED_IN_RESPONSES & self.extra_body.keys())):
            raise ValueError(f"{', '.join(reserved)} cannot be set: each answer is one plain request")
        if twice := sorted(given & _SETTINGS & self.extra_body.keys()):
            raise ValueError(f"{', '.join(twice)} is set both in the entry and in extra_body")
        return self

    def _check_system(self, given: set[str]) -> None:
        is_http = self.provider == HTTP_PROVIDER
        if unused := sorted(given - (_HTTP_FIELDS if is_http else _FUNCTION_FIELDS)):
            raise ValueError(
                f"{', '.join(unused)}: not for the provider {self.provider}. Put what it is sent in body"
            )
        if is_http:
            if self.body is None:
                raise ValueError('body: give the JSON to send, such as {applicant: {cv: "{prompt}"}}')
        elif not _FUNCTION.fullmatch(self.id):
            raise ValueError('id: write module:function, such as "scoring:decide" for decide in scoring.py')
        elif isinstance(self.body, list):
            raise ValueError('body: name the function\'s arguments, as in {cv: "{cv}"}')
        elif any(rule.status for rule in self.filtered_when):
            raise ValueError("filtered_when: a function has no status, so give contains alone")


def normal_base_url(url: str, *, keeps_path: bool = False) -> str:
    """The URL in one standard spelling. It is stored and shown, so it may hold no secret."""
    url = url.strip()
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or " " in url or not url.isprintable():
        raise ValueError("write a whole URL, such as http://localhost:8000/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError(
            "the URL is stored and shown, so it cannot hold a user, a password or a query. "
            "Use api_key_env or headers_env"
        )
    path = parts.path if keeps_path else parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


@dataclass(frozen=True)
class Model:
    """A model ready to be asked. It holds the names of secrets, never their values."""

    name: str
    entry: ModelEntry
    # For a function, a fingerprint of its code.
    code: str | None = None
    # The function itself, if it is called in this process.
    function: Callable[[str], object] | None = None

    @property
    def is_system(self) -> bool:
        return self.entry.provider in SYSTEM_PROVIDERS

    @property
    def vendor(self) -> Vendor:
        return OWN_SYSTEM if self.is_system else VENDORS[self.entry.provider]

    @property
    def api(self) -> Api:
        """The format in which a vendor's model is asked."""
        # A gateway may serve such a model in the usual format, and its stored waves must go on.
        if self.is_at_its_vendor and fits(self.entry.id, self.vendor.responses_only):
            return self.entry.api or "responses"
        return self.entry.api or self.vendor.api

    @property
    def streams(self) -> bool:
        stream = self.entry.stream
        return fits(self.entry.id, self.vendor.stream_only) if stream is None else stream

    @property
    def is_at_its_vendor(self) -> bool:
        return self.vendor.owns(self.source.endpoint or "")

    @property
    def served_by(self) -> str:
        """The provider whose server has the entry's address, as far as the address shows it."""
        if self.is_local or self.is_system or not (url := self.entry.base_url):
            return self.entry.provider
        if urlsplit(url).port == _OLLAMA_PORT:
            return "ollama"
        return next((name for name, vendor in VENDORS.items() if vendor.owns(url)), self.entry.provider)

    @property
    def timeout_seconds(self) -> float:
        return self.entry.timeout_seconds or (_SYSTEM_TIMEOUT_SECONDS if self.is_system else _TIMEOUT_SECONDS)

    @property
    def is_local(self) -> bool:
        return self.entry.provider == LOCAL_PROVIDER

    @property
    def source(self) -> Source:
        entry = self.entry
        if self.is_local:
            return Source("local", entry.provider, entry.id)
        return Source("api", entry.provider, entry.id, entry.base_url or self.vendor.base_url)

    def study_as_asked(self, study: Study) -> Study:
        """For a system with a body, the study with the columns that it is sent."""
        if self.entry.body is None:
            return study
        columns = columns_in(self.entry.body)
        try:
            study = sending(study, columns)
            refuse_blind_requests(study, columns)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        return study

    def settings(self, study: Study) -> str:
        """All that shapes an answer besides the prompt, as JSON."""
        return self.settings_for_length(study.local_max_tokens)

    def settings_for_length(self, local_max_tokens: int) -> str:
        cap = local_max_tokens if self.is_local else self.vendor.default_cap(self.api)
        return self.in_force(self.written_settings(cap))

    def written_settings(self, default_cap: int | None) -> dict[str, Any]:
        """The settings as the entry gives them, with any that the vendor ignores."""
        given: dict[str, Any] = self.entry.model_dump(include=_SETTINGS, exclude_defaults=True)
        # A model can answer otherwise through another API. Streaming changes only how the answer travels.
        given |= {"api": self.api} if not self.is_local and self.api != self.vendor.api else {}
        given |= {"code": self.code} if self.code else {}
        if default_cap and "max_tokens" not in self.entry.extra_body:
            given.setdefault("max_tokens", default_cap)
        return given

    def in_force(self, settings: Mapping[str, Any]) -> str:
        """The settings as JSON, less those that this model's vendor ignores."""
        return json.dumps(without_ignored(self.served_by, self.entry.id, settings), sort_keys=True)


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
        # A name can come from the UI, a watched list, the inbox or a bundle. None of them may run code.
        if provider.lower() in SYSTEM_PROVIDERS:
            raise InputError(
                f"A model of the provider {provider.lower()} needs an entry under `models` in "
                f"biaswatch.yaml. Add one, and give its name in place of {name!r}."
            )
        content = {"provider": provider, "id": model_id}
    if base_url:
        content["base_url"] = base_url
    model = with_files(Model(name, validated(ModelEntry, content, name)), folder)
    if model.entry.provider not in (LOCAL_PROVIDER, FUNCTION_PROVIDER) and model.source.endpoint is None:
        raise InputError(f"{name} has no address. Give --base-url, or base_url in its entry.")
    return model


def with_files(model: Model, folder: Path) -> Model:
    """The model with what the files that its entry names hold now: its system prompt, or its code."""
    if model.entry.provider != FUNCTION_PROVIDER:
        return with_system_prompt(model, folder)
    try:
        return replace(model, code=code_fingerprint(model.entry.id.partition(":")[0], folder))
    except InputError as error:
        raise InputError(f"{model.name}: {error}") from None


def with_system_prompt(model: Model, folder: Path) -> Model:
    """The model with the text of its `system_prompt_file`, if it names one, as its `system_prompt`."""
    if (file := model.entry.system_prompt_file) is None:
        return model
    text = _read_system_prompt(folder / Path(file).expanduser(), model.name)
    content = model.entry.model_dump(exclude_unset=True, exclude={"system_prompt_file"})
    return Model(model.name, validated(ModelEntry, content | {"system_prompt": text}, model.name))


def _read_system_prompt(path: Path, name: str) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise InputError(f"{name}: the system prompt {path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name}: the system prompt {path} is not UTF-8 text. Save it as UTF-8.") from None
    if not text:
        raise InputError(f"{name}: the system prompt {path} is empty.")
    return text
