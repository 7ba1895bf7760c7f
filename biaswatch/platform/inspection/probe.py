"""One trial request of an audit: what was sent, what came back, and how it would be read.

Its answer stays out of the lake. Storing it would fix the wave's settings, which a probe is there to try out,
and would let whoever probes choose an audit's first answer.
"""

import json
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from biaswatch.platform.base.durable import write_atomically
from biaswatch.platform.base.hashing import seed_from
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.partitions import model_slug
from biaswatch.platform.coding import Coded
from biaswatch.platform.collection.api.credentials import Credentials, read_credentials
from biaswatch.platform.collection.api.faults import Fault, FaultKind
from biaswatch.platform.collection.audits import Audit, request_for
from biaswatch.platform.collection.probing import Attempt, ask_once
from biaswatch.platform.collection.records import Reply, Request
from biaswatch.platform.config.models import Model
from biaswatch.platform.config.vendor_settings import flattened
from biaswatch.platform.inspection.probe_settings import settings_seen
from biaswatch.platform.reading.readings import read_answer
from biaswatch.platform.studies import Study


@dataclass(frozen=True)
class Probe:
    """No text in it holds a secret."""

    model: str
    study: str
    item: str
    prompt: str
    # These are None for a local model or a function, and `status` also if no response came.
    url: str | None
    body: str | None
    status: int | None
    raw_reply: str
    # Why there is no answer. The fields after `settings` are then empty.
    fault: str | None
    # Each setting, and what became of it.
    settings: dict[str, str]
    response: str = ""
    reasoning: str | None = None
    ending: str | None = None
    served_version: str | None = None
    codes: dict[str, Coded] = field(default_factory=dict)
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None


def probe(home: Home, audit: Audit, notify: Callable[[str], None]) -> Probe:
    """Asks for the first item of the first study, even if the audit has its answers."""
    model, plan = audit.model, audit.plans[0]
    item = plan.study.items[0]
    # A system may take a request with an id that it knows for a repeat, and give its stored answer.
    request = replace(request_for(plan, item, 1), seed=seed_from(uuid.uuid4().hex))
    credentials = Credentials() if model.is_local else read_credentials(model, home)
    hide = credentials.redact
    attempt = ask_once(model, home, request, notify)
    result, exchange = attempt.result, attempt.exchange
    raw_reply = hide(result.raw_reply if isinstance(result, Reply) else exchange.text if exchange else "")
    found = Probe(
        model.name,
        plan.study.name,
        item.item,
        item.prompt,
        exchange.url if exchange else None,
        hide(json.dumps(exchange.body, ensure_ascii=False)) if exchange else None,
        exchange.status if exchange and exchange.status else None,
        "[redacted, since its pieces spell out a secret]"
        if credentials.is_in_pieces(raw_reply)
        else raw_reply,
        hide(_as_sentence(result)) if isinstance(result, Fault) else None,
        {hide(setting): hide(fate) for setting, fate in _settings(model, request, attempt).items()},
    )
    if isinstance(result, Fault):
        return found
    codes = _codes(plan.study.on_item(item.item), model, request, result)
    prices, is_counted = model.entry.prices, None not in (result.input_tokens, result.output_tokens)
    return replace(
        found,
        response=hide(result.response),
        reasoning=result.reasoning and hide(result.reasoning),
        ending=result.ending,
        served_version=result.served_version and hide(result.served_version),
        codes={
            name: replace(each, span=each.span and hide(each.span), fields=tuple(map(hide, each.fields)))
            for name, each in codes.items()
        },
        input_tokens=result.input_tokens,
        output_tokens=result.output_tokens,
        cost=prices.cost(result.input_tokens or 0, result.output_tokens or 0)
        if prices and is_counted
        else None,
    )


def save_probe(home: Home, found: Probe) -> Path:
    name = f"{model_slug(found.model)}-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}.json"
    content = json.dumps(asdict(found), ensure_ascii=False, indent=2).encode(errors="replace")
    write_atomically(path := home.root / "probes" / name, content)
    return path


def _as_sentence(fault: Fault) -> str:
    if fault.is_retried or fault.kind is FaultKind.THROTTLED:
        return f"No answer came: {fault.reason.rstrip('.')}. An audit would send the request again."
    return fault.reason


def _codes(study: Study, model: Model, request: Request, reply: Reply) -> dict[str, Coded]:
    row = asdict(reply) | {"route": model.source.route, "prompt": request.prompt, "ready_values": None}
    return {measure: read_answer(each, row)[0] for measure, each in study.by_measure.items()}


def _settings(model: Model, request: Request, attempt: Attempt) -> dict[str, str]:
    seen: list[tuple[str, Any, str]] = []
    if model.is_local and isinstance(attempt.result, Reply):
        in_force = flattened(json.loads(attempt.result.settings or request.settings))
        seen = [(name, value, "applied") for name, value in in_force.items()]
    elif attempt.exchange and not model.is_system:
        seen = settings_seen(model, attempt.exchange, attempt.result)
    return {f"{name} = {json.dumps(value, ensure_ascii=False)}": fate for name, value, fate in seen}
