"""One model's endpoint: a request goes in, and a reply or a fault comes out."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Protocol

from biaswatch.platform.collection.api.blocks import read_block
from biaswatch.platform.collection.api.connection import Exchange, Post, connections
from biaswatch.platform.collection.api.credentials import Credentials
from biaswatch.platform.collection.api.faults import ErrorReply, Fault, FaultKind, one_line
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.config.models import Model

# A request that fails after this long has probably been worked on, and billed.
_LONG_REPLY_SECONDS = 10.0


class Ask(Protocol):
    async def __call__(self, request: Request) -> Reply | Fault: ...


class Endpoint(ABC):
    """The connection, and what errors mean. A subclass has the shape of the request and of the answer."""

    def __init__(self, model: Model, credentials: Credentials, headers: dict[str, str]) -> None:
        self._entry = model.entry
        self._url = model.source.endpoint or ""
        self._vendor = model.vendor
        self._credentials = credentials
        self._timeout = model.timeout_seconds
        self._headers = headers
        self.last_exchange: Exchange | None = None

    @abstractmethod
    def _url_and_body(self, request: Request) -> tuple[str, object]: ...

    @abstractmethod
    def _read(self, request: Request, exchange: Exchange) -> Reply | Fault:
        """Called once a response has begun, even if it then broke off."""

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Ask]:
        async with connections(self._headers, self._timeout) as post:
            yield partial(self._ask, post)

    async def _ask(self, post: Post, request: Request) -> Reply | Fault:
        exchange = self.last_exchange = await post(*self._url_and_body(request))
        result = self._read(request, exchange) if exchange.status else self._broken(exchange)
        was_long = exchange.was_sent and (exchange.timed_out or exchange.seconds >= _LONG_REPLY_SECONDS)
        # A 529 is the vendor's own word that it did no work. A 503 can be a gateway that tired of waiting.
        if was_long and exchange.status != 529 and isinstance(result, Fault) and result.is_retried:
            return replace(result, is_lost=True)
        return result

    def _broken(self, exchange: Exchange) -> Fault:
        place = self._url + f" through the proxy {exchange.proxy}" * bool(exchange.proxy)
        if exchange.timed_out and exchange.was_sent:
            return Fault(FaultKind.UNREACHABLE, f"no reply from {place} within {self._timeout:g} s")
        cause = one_line(self._credentials.redact(exchange.failure or ""))
        return Fault(FaultKind.UNREACHABLE, f"the connection to {place} failed: {cause}")

    def _read_error(self, exchange: Exchange, text: str, known: Fault | None = None) -> Reply | Fault:
        """`known` says what is wrong, unless the body shows a fault that calls for a pause or a stop."""
        if exchange.status == 407:
            return Fault(
                FaultKind.FATAL,
                "The proxy asks for a login (HTTP 407). Give it in the proxy's variable, "
                "as in http://USER:PASSWORD@HOST:PORT.",
            )
        raw = self._credentials.redact(text)
        error = ErrorReply.read(exchange.status, exchange.headers, raw)
        fault = error.fault(self._vendor, self._key_advice)
        if known and fault.kind not in (FaultKind.FATAL, FaultKind.THROTTLED):
            fault = known
        return read_block(self._entry, error, fault, exchange.status, raw) or fault

    @property
    def _key_advice(self) -> str:
        if self._credentials.key_env:
            return f"Check {self._credentials.key_env}."
        if self._credentials.headers:
            return "Check the variables in headers_env."
        usual = self._vendor.key_env
        withheld = f", since {usual} goes only to its vendor's own address" if usual else ""
        return f"No key was sent{withheld}. Name its variable with api_key_env in the model's entry."
