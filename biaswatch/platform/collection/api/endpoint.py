"""One model's endpoint: a request goes in, and a reply or a fault comes out."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from biaswatch.platform.coding import split_reasoning
from biaswatch.platform.collection.api.anthropic_messages import AnthropicMessages
from biaswatch.platform.collection.api.credentials import Credentials
from biaswatch.platform.collection.api.faults import ErrorReply, Fault, Kind
from biaswatch.platform.collection.api.openai_chat import OpenAIChat
from biaswatch.platform.collection.api.payloads import body_text
from biaswatch.platform.collection.api.replies import read_reply
from biaswatch.platform.collection.api.wire import Client, Wire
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
        self._wire: Wire = (
            AnthropicMessages() if self._vendor.wire == "anthropic" else OpenAIChat(self._vendor)
        )
        self._headers = {
            "accept": "application/json",
            "content-type": "application/json",
            "user-agent": "biaswatch",
            **self._wire.headers(credentials.key),
            **{name.lower(): value for name, value in credentials.headers.items()},
        }

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Ask]:
        import httpx2

        tls = httpx2.create_ssl_context()
        idle: list[Client] = []
        async with AsyncExitStack() as opened:

            def new_client() -> Client:
                http = httpx2.AsyncClient(
                    verify=tls,
                    follow_redirects=False,
                    timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
                    event_hooks={"request": [self._set_headers]},
                )
                opened.push_async_callback(http.aclose)
                return self._wire.client(self._url, http)

            # A client for each request in flight: a shared one looks over all its connections every time.
            async def ask(request: Request) -> Reply | Fault:
                client = idle.pop() if idle else new_client()
                try:
                    return await self._ask(client, request)
                finally:
                    idle.append(client)

            idle.append(new_client())
            yield ask

    async def _set_headers(self, request: "httpx2.Request") -> None:
        """Send these headers and no others.

        The SDKs add keys, organisations and custom headers from the environment, whatever the URL. A
        cookie would tie an answer to the ones before it.
        """
        request.headers.clear()
        request.headers.update(
            {"host": request.url.netloc.decode(), "content-length": str(len(request.content))} | self._headers
        )

    async def _ask(self, client: Client, request: Request) -> Reply | Fault:
        body = self._wire.body(self._entry.id, request.prompt, json.loads(request.settings))
        try:
            # One deadline for the whole reply: DeepSeek's keep-alive lines would reset a read time-out.
            async with asyncio.timeout(self._timeout):
                response = await client.post(body)
        except TimeoutError:
            return Fault(Kind.UNREACHABLE, f"no reply from {self._url} within {self._timeout:g} s")
        except ConnectionError as error:
            cause = self._credentials.redact(str(error.__cause__) or type(error.__cause__).__name__)
            return Fault(Kind.UNREACHABLE, f"the connection to {self._url} failed: {cause}")
        text = body_text(response)
        if response.is_success:
            raw = self._credentials.redact_answer(text)
            # Redaction spoils the JSON if a secret of digits is also a number in it.
            if reply := read_reply(self._wire, raw, raw) or read_reply(self._wire, text, raw):
                return _with_reasoning_apart(reply)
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
            if rule.contains or fault.kind is not Kind.FATAL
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


def _with_reasoning_apart(reply: Reply) -> Reply:
    answer, inline = split_reasoning(reply.response)
    reasoning = "\n\n".join(filter(None, (reply.reasoning, inline)))
    return replace(reply, response=answer, reasoning=reasoning or None)
