"""Sending one request once: no retry, no control request, and no further request for probabilities."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from biaswatch.platform.base.home import Home
from biaswatch.platform.collection.api.blocks import SuspectedBlock
from biaswatch.platform.collection.api.connection import Exchange
from biaswatch.platform.collection.api.endpoint import Endpoint
from biaswatch.platform.collection.api.faults import Fault, FaultKind
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.collection.remote import endpoint_of
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import Model
from biaswatch.platform.inference.devices import Gpu


@dataclass(frozen=True)
class Attempt:
    result: Reply | Fault
    # None for a local model or a function.
    exchange: Exchange | None = None


def ask_once(model: Model, home: Home, request: Request, notify: Callable[[str], None]) -> Attempt:
    if model.is_local:
        from biaswatch.platform.collection.local import LocalCollector

        replies: list[Reply] = []
        LocalCollector(model, Gpu(home), Budget(), notify).collect(
            [request], lambda _, reply: replies.append(reply)
        )
        return Attempt(replies[0])
    endpoint = endpoint_of(model, home, budget=None)

    async def send() -> Reply | Fault:
        async with endpoint.connect() as ask:
            return await ask(request)

    result = asyncio.run(send())
    if isinstance(result, SuspectedBlock):
        result = Fault(
            FaultKind.REJECTED,
            f"The request was rejected ({result.detail}). A rule in filtered_when fits this, but an audit "
            "stores it as filtered only if the server answers other prompts in the same settings.",
        )
    return Attempt(result, endpoint.last_exchange if isinstance(endpoint, Endpoint) else None)
