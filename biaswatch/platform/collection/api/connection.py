"""Posting a request, and getting back as much of the response as arrives."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.api.payloads import body_text

if TYPE_CHECKING:
    import httpx2

_PORTS = {"http": 80, "https": 443}
_CONNECT_SECONDS = 5.0
# For all that comes before the request is sent. The client sets no limit on a proxy's handshake.
_HANDSHAKE_SECONDS = 30.0
# Some servers leave the connection open after a stream's last line.
_LAST_LINE = b"[DONE]"
_SECONDS_AFTER_LAST_LINE = 2.0
# A NAT or a load balancer forgets a connection that is silent while the model thinks, some after a minute.
# macOS calls the idle time TCP_KEEPALIVE.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 15, "TCP_KEEPCNT": 8}


@dataclass
class Exchange:
    """One request, and what came back. It may hold secrets that the server echoed."""

    url: str
    body: Any
    # 0 if no response began.
    status: int = 0
    headers: Mapping[str, str] = field(default_factory=dict)
    text: str = ""
    # Why the response did not arrive whole.
    failure: str | None = None
    # The host and port of the proxy, if a new connection was made to one.
    proxy: str | None = None
    was_sent: bool = False
    timed_out: bool = False
    seconds: float = 0.0

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300


Post = Callable[[str, Any], Awaitable[Exchange]]


@asynccontextmanager
async def connections(headers: Mapping[str, str], seconds: float) -> AsyncIterator[Post]:
    """Gives a function that posts JSON to a URL, and waits up to `seconds` for the whole response."""
    import httpx2

    try:
        tls = httpx2.create_ssl_context()
    except OSError as error:
        raise InputError(
            f"The certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read: {error}"
        ) from None
    timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
    idle: list[httpx2.AsyncClient] = []
    async with AsyncExitStack() as opened:

        def new_client() -> httpx2.AsyncClient:
            client = httpx2.AsyncClient(verify=tls, follow_redirects=False, timeout=timeout)
            opened.push_async_callback(client.aclose)
            return client

        # Each request in flight has its own client. A shared client scans its whole connection pool for
        # every request, which is slow at high concurrency.
        async def post(url: str, body: Any) -> Exchange:
            client = idle.pop() if idle else new_client()
            try:
                return await _Transfer(Exchange(url, body), seconds).run(client, headers)
            finally:
                idle.append(client)

        yield post


class _Transfer:
    def __init__(self, exchange: Exchange, seconds: float) -> None:
        self._exchange = exchange
        self._seconds = seconds
        self._clock = asyncio.get_running_loop().time
        self._began = self._clock()
        # One deadline for the whole reply: DeepSeek's keep-alive lines would reset a read time-out.
        self._deadline = asyncio.timeout(min(seconds, _HANDSHAKE_SECONDS))
        self._content = bytearray()

    async def run(self, client: "httpx2.AsyncClient", headers: Mapping[str, str]) -> Exchange:
        import anyio
        import httpx2
        import socksio

        exchange = self._exchange
        # Not `client.post`, which would send back cookies and so tie an answer to the ones before it.
        request = httpx2.Request(
            "POST", exchange.url, headers=headers, json=exchange.body, extensions={"trace": self._on_step}
        )
        try:
            async with self._deadline, aclosing(await client.send(request, stream=True)) as response:
                exchange.status, exchange.headers = response.status_code, response.headers
                await self._receive(response)
        # httpx2 does not wrap every failure of TLS or of SOCKS in an error of its own.
        except (httpx2.RequestError, OSError, anyio.EndOfStream, socksio.SOCKSError) as error:
            exchange.timed_out = self._deadline.expired()
            exchange.failure = "no response" if exchange.timed_out else str(error) or type(error).__name__
        exchange.text = body_text(bytes(self._content), exchange.headers)
        exchange.seconds = self._clock() - self._began
        return exchange

    async def _receive(self, response: "httpx2.Response") -> None:
        async for chunk in response.aiter_bytes():
            self._content += chunk
            if self._content[-16:].rstrip(b"\r\n").endswith(_LAST_LINE) and self._content.endswith(b"\n"):
                self._wait_until(min(self._clock() + _SECONDS_AFTER_LAST_LINE, self._began + self._seconds))

    async def _on_step(self, step: str, details: Mapping[str, Any]) -> None:
        """httpcore's `trace` extension. Its `socket_options` do not reach a tunnel or a SOCKS proxy."""
        if step.endswith("connect_tcp.started"):
            url = urlsplit(self._exchange.url)
            if (details["host"], details["port"]) != (url.hostname, url.port or _PORTS[url.scheme]):
                self._exchange.proxy = f"{details['host']}:{details['port']}"
        elif step.endswith("connect_tcp.complete"):
            _keep_alive(details["return_value"].get_extra_info("socket"))
        elif step.endswith("send_request_headers.started") and details["request"].method == b"POST":
            self._exchange.was_sent = True
            self._wait_until(self._began + self._seconds)

    def _wait_until(self, moment: float) -> None:
        if not self._deadline.expired():
            self._deadline.reschedule(moment)


def _keep_alive(connection: socket.socket) -> None:
    # A system that lacks an option can still carry the request.
    with suppress(OSError):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEP_ALIVE.items():
            if hasattr(socket, name):
                connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
