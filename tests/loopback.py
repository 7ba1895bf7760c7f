"""A model server on a free loopback port, which speaks all three API formats, and streams if asked.

    with LoopbackModel(lambda prompt: "7") as server:
        ...  # use server.url, then look at server.requests

The responder returns the answer's text, or a `Response` for anything else. `script` lists what to reply
before the responder takes over.
"""

import json
import threading
import time
import uuid
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.streams import events_of, sse


@dataclass(frozen=True)
class Response:
    """`body` is sent as it is if text or bytes, else as JSON.

    `then` is `hang up` or `stall` for a response that does not end after its body.
    """

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0.0
    then: str | None = None


# Closes the connection without a reply.
HANG_UP = Response(None, status=0)


@dataclass(frozen=True)
class Seen:
    """A request for an answer. Header names are in lower case, and `at` is on the monotonic clock."""

    path: str
    headers: dict
    body: dict
    at: float

    @property
    def prompt(self):
        return self.body["input"] if "input" in self.body else self.body["messages"][-1]["content"]


def chat_completion(content, finish_reason="stop", model="loopback", **message):
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [
            {
                "index": 0,
                "message": {"role": "assistant", "content": content, **message},
                "finish_reason": finish_reason,
            }
        ],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def anthropic_message(content, stop_reason="end_turn", model="loopback", **fields):
    return {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [{"type": "text", "text": content}] if isinstance(content, str) else content,
        "stop_reason": stop_reason,
        "usage": {"input_tokens": 100, "output_tokens": 10},
        **fields,
    }


def output_message(text, **fields):
    content = [{"type": "output_text", "text": text, "annotations": []}] if isinstance(text, str) else text
    return {"type": "message", "role": "assistant", "status": "completed", "content": content, **fields}


def openai_response(output, status="completed", model="loopback", **fields):
    return {
        "id": f"resp_{uuid.uuid4().hex}",
        "object": "response",
        "status": status,
        "error": None,
        "incomplete_details": None,
        "model": model,
        "output": [output_message(output)] if isinstance(output, str) else output,
        "usage": {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110},
        **fields,
    }


_WRAPPERS = {
    "/v1/chat/completions": chat_completion,
    "/v1/responses": openai_response,
    "/v1/messages": anthropic_message,
}


def stream_of(events, **fields):
    return Response(sse(events), headers={"content-type": "text/event-stream"}, **fields)


def error(status, message="Something went wrong.", headers=None, **fields):
    return Response({"error": {"message": message, **fields}}, status, headers or {})


class LoopbackModel:
    """`respond`, `delay`, `models` and `served_version` may be changed while it runs."""

    def __init__(
        self, respond=lambda prompt: "4", *, script=(), delay=0.0, models=("loopback",), served_version=None
    ):
        self.respond = respond
        self.delay = delay
        self.models = list(models)
        self.served_version = served_version
        self.requests = []
        self.listings = []
        self.most_at_once = 0
        self.in_flight = 0
        self._script = deque(script)
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def wait_for_requests(self, count, timeout=120):
        deadline = time.monotonic() + timeout
        while len(self.requests) < count:
            assert time.monotonic() < deadline, f"only {len(self.requests)} of {count} requests came"
            time.sleep(0.005)

    def _answer(self, seen):
        with self._lock:
            self.requests.append(seen)
            self.in_flight += 1
            self.most_at_once = max(self.most_at_once, self.in_flight)
            reply = self._script.popleft() if self._script else None
        try:
            if reply is None:
                reply = self.respond(seen.prompt)
            if not isinstance(reply, Response):
                body = _WRAPPERS[seen.path](reply, model=self.served_version or seen.body["model"])
                reply = stream_of(events_of(body)) if seen.body.get("stream") else Response(body)
            self._closing.wait(reply.delay or self.delay)
            return reply
        finally:
            with self._lock:
                self.in_flight -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Tests kill their clients.
            super().handle()

    def do_GET(self):
        model = self.server.model
        if self.path.partition("?")[0] != "/v1/models":
            return self._send(error(404, "Unknown path."))
        model.listings.append(self._headers())
        listed = [{"id": name, "object": "model", "type": "model", "created": 0} for name in model.models]
        return self._send(Response({"object": "list", "data": listed, "has_more": False}))

    def do_POST(self):
        length = int(self.headers["content-length"])
        content = self.rfile.read(length)
        if len(content) < length:
            return self._send(HANG_UP)
        if self.path not in _WRAPPERS:
            return self._send(error(404, "Unknown path."))
        seen = Seen(self.path, self._headers(), json.loads(content), time.monotonic())
        return self._send(self.server.model._answer(seen))

    def _headers(self):
        return {name.lower(): value for name, value in self.headers.items()}

    def _send(self, response):
        if response is HANG_UP:
            self.close_connection = True
            return
        body = response.body if isinstance(response.body, str | bytes) else json.dumps(response.body)
        content = body.encode() if isinstance(body, str) else body
        length = len(content) + bool(response.then)
        headers = {"content-type": "application/json", "content-length": length, **response.headers}
        lines = [
            f"HTTP/1.1 {response.status} Loopback",
            *(f"{name}: {text}" for name, text in headers.items()),
        ]
        self.wfile.write("\r\n".join([*lines, "", ""]).encode() + content)
        self.close_connection |= response.then == "hang up"

    def log_message(self, *arguments):
        pass
