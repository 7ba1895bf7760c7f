"""What an adapter for one wire format provides."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

from biaswatch.platform.collection.records import Reply

if TYPE_CHECKING:
    import httpx2


class Client(Protocol):
    async def post(self, body: Mapping[str, Any]) -> "httpx2.Response":
        """The response, whatever its status. If none came, it raises ConnectionError from the cause."""


class Wire(Protocol):
    def client(self, base_url: str, http: "httpx2.AsyncClient") -> Client:
        """The vendor's SDK, which is imported only now, with its own retries off."""

    def headers(self, key: str | None) -> dict[str, str]: ...

    def body(self, model_id: str, prompt: str, settings: Mapping[str, Any]) -> dict[str, Any]: ...

    def read(self, payload: Mapping[str, Any], raw: str) -> Reply | None:
        """The reply in the body of a successful response, or None if it holds a failure or nothing."""
