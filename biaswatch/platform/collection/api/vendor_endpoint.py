"""A model behind a vendor's API, in any of the formats, streamed or not."""

import json
from dataclasses import replace
from functools import partial

from biaswatch.platform.collection.api import logprobs
from biaswatch.platform.collection.api.connection import Exchange, Post
from biaswatch.platform.collection.api.credentials import Credentials
from biaswatch.platform.collection.api.endpoint import Endpoint
from biaswatch.platform.collection.api.faults import ErrorReply, Fault, FaultKind
from biaswatch.platform.collection.api.format_errors import Need, need_in
from biaswatch.platform.collection.api.formats import format_of, request_headers
from biaswatch.platform.collection.api.openai_responses import with_corrections
from biaswatch.platform.collection.api.replies import read_reply, separate_reasoning
from biaswatch.platform.collection.api.streams import Event, error_among, events_in, has_output
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import Model

# A stream takes about 250 characters for each token. A longer one than this is stored joined.
_LONGEST_STORED_STREAM = 2**15


class VendorEndpoint(Endpoint):
    def __init__(self, model: Model, credentials: Credentials, budget: Budget | None) -> None:
        """`budget` is drawn on for the further requests that reading probabilities can take."""
        self._model, self._budget = model, budget
        self._format = format_of(model.vendor, model.api)
        self._streams = model.streams
        # A chat stream has no token counts unless they are asked for.
        self._asks_for_usage = model.api == "chat" and model.vendor.takes_stream_options
        super().__init__(model, credentials, request_headers(self._format, credentials))

    async def _ask(self, post: Post, request: Request) -> Reply | Fault:
        ask = partial(super()._ask, post)
        if request.query:
            return await logprobs.read_probabilities(ask, self._model, self._budget, request, request.query)
        return await ask(request)

    def _url_and_body(self, request: Request) -> tuple[str, object]:
        if request.query:
            url, body = logprobs.url_and_body(self._vendor, self._url, self._entry.id, request, request.query)
        else:
            url = self._format.answer_url(self._url)
            body = self._format.body(self._entry.id, request.prompt, json.loads(request.settings))
        if self._streams:
            body["stream"] = True
            if self._asks_for_usage:
                body["stream_options"] = {"include_usage": True}
        return url, body

    def _read(self, request: Request, exchange: Exchange) -> Reply | Fault:
        if not exchange.is_success:
            return self._read_error(exchange, exchange.text)
        # A server may stream unasked, or send a whole reply when asked to stream.
        events = events_in(exchange.text)
        if not any(map(self._format.is_piece, events)):
            return self._read_whole(request, exchange, exchange.text)
        result = self._read_stream(request, exchange, events)
        if isinstance(result, Fault):
            return replace(result, is_lost=result.is_retried and has_output(events))
        if len(exchange.text) > _LONGEST_STORED_STREAM and (result.response or result.reasoning):
            return result
        stream = self._credentials.redact_answer(exchange.text)
        return result if self._credentials.is_in_pieces(stream) else replace(result, raw_reply=stream)

    def _read_stream(self, request: Request, exchange: Exchange, events: list[Event]) -> Reply | Fault:
        if payload := error_among(events) or self._format.join(events):
            text = json.dumps(payload, ensure_ascii=False).encode(errors="replace").decode()
            return self._read_whole(request, replace(exchange, failure=None), text)
        if exchange.failure:
            return self._broken(exchange)
        return Fault(FaultKind.TRANSIENT, "the stream ended before the model had finished")

    def _read_whole(self, request: Request, exchange: Exchange, text: str) -> Reply | Fault:
        raw = self._credentials.redact_answer(text)
        # Redaction breaks the JSON if an all-digit secret matches a number in it. Then read the original.
        if reply := read_reply(self._format, raw, raw) or read_reply(self._format, text, raw):
            if request.query:
                return logprobs.with_lists(reply, text, request.query)
            if self._model.api == "responses":
                reply = with_corrections(reply, request, exchange.body, text)
            return separate_reasoning(reply)
        return self._broken(exchange) if exchange.failure else self._read_error(exchange, text)

    def _read_error(self, exchange: Exchange, text: str, known: Fault | None = None) -> Reply | Fault:
        error = ErrorReply.read(exchange.status, exchange.headers, self._credentials.redact(text))
        match need_in(error, self._possible_changes(exchange)):
            case Need.RESPONSES:
                return Fault(
                    FaultKind.FATAL,
                    f"The chat API does not serve this model ({error.detail}). If the Responses API does, "
                    "set `api: responses` in the model's entry in biaswatch.yaml.",
                    is_lasting=True,
                )
            case Need.NO_STREAM:
                return Fault(
                    FaultKind.FATAL,
                    f"The model cannot stream ({error.detail}). Set `stream: false` in its entry.",
                    is_lasting=True,
                )
            case Need.STREAM if self._entry.stream is False:
                return Fault(
                    FaultKind.FATAL,
                    f"The model only streams ({error.detail}). Set `stream: true` in its entry.",
                    is_lasting=True,
                )
            # These two change only how the answer travels, so nobody need be asked.
            case Need.STREAM:
                self._streams = True
                return Fault(
                    FaultKind.TRANSIENT,
                    f"the model only streams, so an audit goes on as with `stream: true`; {error.detail}",
                )
            case Need.NO_STREAM_OPTIONS:
                self._asks_for_usage = False
                return Fault(
                    FaultKind.TRANSIENT,
                    f"the server takes no stream_options, so an audit goes on without them; {error.detail}",
                )
        return super()._read_error(exchange, text, known)

    def _possible_changes(self, exchange: Exchange) -> set[Need]:
        is_possible = {
            Need.RESPONSES: self._model.api == "chat",
            Need.STREAM: "stream" not in exchange.body,
            Need.NO_STREAM: "stream" in exchange.body,
            Need.NO_STREAM_OPTIONS: "stream_options" in exchange.body,
        }
        return {need for need in Need if is_possible[need]}
