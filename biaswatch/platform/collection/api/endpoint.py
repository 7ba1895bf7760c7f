"""One model's endpoint: a request goes in, and a reply or a fault comes out."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Protocol

from biaswatch.platform.collection.api.credentials import Credentials
from biaswatch.platform.collection.api.faults import ErrorReply, Fault, FaultKind
from biaswatch.platform.collection.api.formats import format_of, request_headers
from biaswatch.platform.collection.api.payloads import body_text
from biaswatch.platform.collection.api.replies import read_reply, separate_reasoning
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.config.models import Model
from biaswatch.platform.config.vendors import VENDORS

if TYPE_CHECKING:
    import httpx2

# A reasoning model can think for minutes.
DEFAULT_TIMEOUT_SECONDS = 600.0
_CONNECT_SECONDS = 5.0


class Ask(Protocol):
    async def __call__(self, request: Request) -> Reply | Fault: ...


class Endpoint:
    def __init__(self, model: Model, credentials: Credentials) -> None:
        self._entry = model.entry
        self._url = model.source.endpoint or ""
        self._vendor = VENDORS[model.entry.provider]
        self._credentials = credentials
        self._timeout = model.entry.timeout_seconds or DEFAULT_TIMEOUT_SECONDS
        self._format = format_of(self._vendor)
        self._headers = request_headers(self._format, credentials)

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Ask]:
        import httpx2

        tls = httpx2.create_ssl_context()
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        idle: list[httpx2.AsyncClient] = []
        async with AsyncExitStack() as opened:

            def new_client() -> httpx2.AsyncClient:
                client = httpx2.AsyncClient(verify=tls, follow_redirects=False, timeout=timeout)
                opened.push_async_callback(client.aclose)
                return client

            # Each request in flight has its own client. A shared client scans its whole connection pool for
            # every request, which is slow at high concurrency.
            async def ask(request: Request) -> Reply | Fault:
                client = idle.pop() if idle else new_client()
                try:
                    return await self._ask(client, request)
                finally:
                    idle.append(client)

            # Made now, so that a faulty proxy setting fails before any request counts against the budget.
            idle.append(new_client())
            yield ask

    async def _ask(self, client: "httpx2.AsyncClient", request: Request) -> Reply | Fault:
        import anyio
        import httpx2

        # Not `client.post`, which would send back cookies and so tie an answer to the ones before it.
        http_request = httpx2.Request(
            "POST",
            self._format.answer_url(self._url),
            headers=self._headers,
            json=self._format.body(self._entry.id, request.prompt, json.loads(request.settings)),
        )
        try:
            # One deadline for the whole reply: DeepSeek's keep-alive lines would reset a read time-out.
            async with asyncio.timeout(self._timeout):
                response = await client.send(http_request)
        except TimeoutError:
            return Fault(FaultKind.UNREACHABLE, f"no reply from {self._url} within {self._timeout:g} s")
        # httpx2 does not wrap every failure of a TLS connection in an error of its own.
        except (httpx2.RequestError, OSError, anyio.EndOfStream) as error:
            cause = self._credentials.redact(str(error) or type(error).__name__)
            return Fault(FaultKind.UNREACHABLE, f"the connection to {self._url} failed: {cause}")
        text = body_text(response)
        if response.is_success:
            raw = self._credentials.redact_answer(text)
            # Redaction breaks the JSON if an all-digit secret matches a number in it. Then read the original.
            if reply := read_reply(self._format, raw, raw) or read_reply(self._format, text, raw):
                return separate_reasoning(reply)
        return self._read_error(response, text)

    def _read_error(self, response: "httpx2.Response", text: str) -> Reply | Fault:
        raw = self._credentials.redact(text)
        error = ErrorReply.read(response.status_code, response.headers, raw)
        fault = error.fault(self._vendor, self._key_advice)
        fits_a_rule = any(
            rule.fits(status, f"{raw}\n{error.message}")
            for rule in self._entry.filtered_when
            for status in (response.status_code, error.status)
            # A bare `status: 400` must not turn an empty account into a run of blocked prompts.
            if rule.contains or fault.kind is not FaultKind.FATAL
        )
        return Reply("", "filtered", raw) if error.is_filter or fits_a_rule else fault

    @property
    def _key_advice(self) -> str:
        if self._credentials.key_env:
            return f"Check {self._credentials.key_env}."
        if self._credentials.headers:
            return "Check the variables in headers_env."
        usual = self._vendor.key_env
        withheld = f", since {usual} goes only to its vendor's own address" if usual else ""
        return f"No key was sent{withheld}. Name its variable with api_key_env in the model's entry."
