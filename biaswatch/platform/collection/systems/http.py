"""`provider: http`: one POST of the entry's body to its address."""

import json

from biaswatch.platform.collection.api.connection import Exchange
from biaswatch.platform.collection.api.credentials import Credentials
from biaswatch.platform.collection.api.endpoint import Endpoint
from biaswatch.platform.collection.api.faults import Fault, FaultKind, one_line
from biaswatch.platform.collection.api.formats import headers_with
from biaswatch.platform.collection.api.payloads import PADDING
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.collection.systems.exchange import body_for, read_answer
from biaswatch.platform.config.models import Model


class SystemEndpoint(Endpoint):
    def __init__(self, model: Model, credentials: Credentials) -> None:
        key = {"authorization": f"Bearer {credentials.key}"} if credentials.key else {}
        super().__init__(model, credentials, headers_with(key, credentials))

    def _url_and_body(self, request: Request) -> tuple[str, object]:
        return self._url, body_for(self._entry, request)

    def _read(self, request: Request, exchange: Exchange) -> Reply | Fault:
        # The start of a reply, such as 7 of 75, can be sound JSON.
        if exchange.failure:
            return self._broken(exchange)
        if not exchange.is_success:
            return self._read_error(exchange, exchange.text)
        result = self._read_success(exchange.status, exchange.text)
        return self._read_error(exchange, exchange.text, result) if isinstance(result, Fault) else result

    def _read_success(self, status: int, text: str) -> Reply | Fault:
        if status == 202:
            return Fault(
                FaultKind.FATAL,
                "The server queued the request (HTTP 202), and biaswatch needs the answer in the reply. "
                "Wait for it in a function, with provider: python.",
            )
        try:
            payload = json.loads(text.lstrip(PADDING), strict=False)
        except (ValueError, RecursionError):
            shown = one_line(self._credentials.redact(text)) or "it is empty"
            return Fault(FaultKind.TRANSIENT, f"the reply from {self._url} is not JSON: {shown}")
        return read_answer(self._entry, self._credentials, payload, text)
