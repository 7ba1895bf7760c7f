"""What an API format must provide, and which format each vendor speaks. A format does no I/O."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from biaswatch.platform.collection.api.anthropic_messages import AnthropicMessages
from biaswatch.platform.collection.api.credentials import Credentials
from biaswatch.platform.collection.api.openai_chat import OpenAIChat
from biaswatch.platform.collection.api.openai_responses import OpenAIResponses
from biaswatch.platform.collection.api.streams import Event
from biaswatch.platform.collection.records import Reply
from biaswatch.platform.config.vendors import Api, Vendor

COMMON_HEADERS = {"accept": "application/json", "user-agent": "biaswatch"}


class ApiFormat(Protocol):
    @property
    def page_parameters(self) -> tuple[str, ...]:
        """The query parameters that take the last id of one page of models, to ask for the next."""

    def answer_url(self, base_url: str) -> str: ...

    def models_url(self, base_url: str) -> str: ...

    def headers(self, key: str | None) -> dict[str, str]: ...

    def body(self, model_id: str, prompt: str, settings: Mapping[str, Any]) -> dict[str, Any]: ...

    def read(self, payload: Mapping[str, Any], raw: str) -> Reply | None:
        """The reply in the body of a successful response, or None if it holds a failure or nothing."""

    def is_piece(self, event: Event) -> bool:
        """Whether the event belongs to a stream in this format."""

    def join(self, events: Sequence[Event]) -> dict[str, Any] | None:
        """The body that the stream would have had unstreamed, or None if it did not come to its end."""


def format_of(vendor: Vendor, api: Api | None = None) -> ApiFormat:
    """By default, the vendor's usual one."""
    match api or vendor.api:
        case "messages":
            return AnthropicMessages()
        case "responses":
            return OpenAIResponses()
        case _:
            return OpenAIChat(vendor)


def request_headers(api_format: ApiFormat, credentials: Credentials) -> dict[str, str]:
    """The headers of every request to a vendor."""
    return headers_with(api_format.headers(credentials.key), credentials)


def headers_with(own: Mapping[str, str], credentials: Credentials) -> dict[str, str]:
    """Those that the entry names take precedence."""
    return {**COMMON_HEADERS, **own, **{name.lower(): value for name, value in credentials.headers.items()}}
