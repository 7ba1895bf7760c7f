"""Asking an OpenAI-compatible API for `logprobs`, and reading each option's probability from the reply."""

import json
import math
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from biaswatch.platform.collection.api.faults import Fault, FaultKind
from biaswatch.platform.collection.api.listed_tokens import (
    NextTokens,
    Position,
    Tally,
    Token,
    along,
    spellings_of,
)
from biaswatch.platform.collection.api.openai_chat import OpenAIChat
from biaswatch.platform.collection.api.payloads import as_object, first_choice, objects_within, parse_object
from biaswatch.platform.collection.records import OptionsQuery, Reply, Request
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.models import Model
from biaswatch.platform.config.vendors import VENDORS, Vendor

_MOST_TOKENS = 24
# Its `/completions` lists fewer tokens than its chat does.
_FOR_OPENAI = 5
# Some servers apply these before they report probabilities, so they are set to leave the model's own.
_UNCHANGED = {"temperature": 1, "top_p": 1}
_SAMPLING = (*_UNCHANGED, "top_k", "max_tokens", "max_completion_tokens")
# Rounding can put the logarithm of a certain token above 0.
_MOST_LOGPROB = 1e-3
# For one answer: the most further requests, and the least probability of a start that is worth one.
_MOST_FOLLOWED = 24
_LEAST_FOLLOWED = 1e-3
_NOT_PROBABILITIES = "gave `logprobs` that are not tokens with their probabilities"


def tokens_needed(query: OptionsQuery) -> int:
    """Enough for the longest spelling at two bytes a token, and for a token that shows where it ends."""
    if query.begun:
        return 1
    return min(max(map(len, spellings_of(query))) // 2 + 2, _MOST_TOKENS)


def settings_in_force(request: Request, query: OptionsQuery) -> dict[str, Any]:
    def unsampled(fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if name not in _SAMPLING}

    settings = unsampled(json.loads(request.settings))
    if "extra_body" in settings:
        settings["extra_body"] = unsampled(settings["extra_body"])
    return settings | _UNCHANGED | {"max_tokens": tokens_needed(query)}


def url_and_body(
    vendor: Vendor, base_url: str, model_id: str, request: Request, query: OptionsQuery
) -> tuple[str, dict[str, Any]]:
    """The entry's `extra_body` can give another length for the list of tokens."""
    settings = settings_in_force(request, query)
    if query.is_continuation:
        text = "\n\n".join(
            filter(None, (settings.get("system_prompt"), request.prompt.rstrip() + query.begun))
        )
        extra = dict(settings.get("extra_body", {}))
        length = extra.pop(
            "top_logprobs", _FOR_OPENAI if vendor is VENDORS["openai"] else vendor.top_logprobs
        )
        fields = _UNCHANGED | {"max_tokens": settings["max_tokens"], "logprobs": length}
        return f"{base_url}/completions", extra | fields | {"model": model_id, "prompt": text}
    chat = OpenAIChat(vendor)
    body: dict[str, Any] = {"top_logprobs": vendor.top_logprobs} | chat.body(
        model_id, request.prompt, settings
    )
    if query.opening or query.begun:
        # A space belongs to the token after it, so a model would not expect a word after one.
        body["messages"].append({"role": "assistant", "content": query.opening.rstrip(" ") + query.begun})
        body |= vendor.opening_fields or {}
    return chat.answer_url(base_url), body | {"logprobs": True}


@dataclass(frozen=True)
class _Listing(Reply):
    """The reply to one request, which may be one of several for an answer."""

    lists: NextTokens = field(default_factory=dict)
    # The sampled answer, if the model ended it.
    finished: bytes | None = None


def with_lists(reply: Reply, body: str, query: OptionsQuery) -> Reply | Fault:
    """The reply with the tokens that its body lists, for `read_probabilities`."""
    if reply.ending in ("refused", "filtered"):
        return reply
    payloads = (parse_object(body), *objects_within(body))
    logprobs = next(filter(None, (first_choice(each).get("logprobs") for each in payloads)), None)
    if reply.reasoning or not (logprobs or reply.response or reply.ending == "finished"):
        return _stop("reasons before it answers, so its first tokens are not the answer")
    try:
        if positions := _positions(as_object(logprobs)):
            sampled = b"".join(each.sampled[0] for each in positions)
            is_whole = reply.ending == "finished" and sampled.strip() == reply.response.encode().strip()
            lists = along(positions, query.begun.encode())
            return _Listing(**vars(reply), lists=lists, finished=sampled if is_whole else None)
    except (ValueError, TypeError, KeyError, AttributeError):
        return _stop(_NOT_PROBABILITIES)
    if query.begun:
        return _Listing(**vars(reply))
    if not reply.response:
        # The sample ended at once. The next one has the same probabilities, and will probably show them.
        return Fault(FaultKind.TRANSIENT, "the reply has no tokens, and so no `logprobs`")
    return _stop("answered without the `logprobs` and `top_logprobs` that it was asked for")


async def read_probabilities(
    ask: Callable[[Request], Awaitable[Reply | Fault]],
    model: Model,
    budget: Budget | None,
    request: Request,
    query: OptionsQuery,
) -> Reply | Fault:
    """The reply as it is stored. Its `raw_reply` has the body of each request, one after the other.

    A server that continues a begun answer is also asked what follows the starts that it did not sample,
    if there is a budget to draw on.
    """
    first = await ask(request)
    if isinstance(first, Fault):
        return first
    settings = json.dumps(settings_in_force(request, query), sort_keys=True)
    if not isinstance(first, _Listing):
        return replace(first, settings=settings)
    lists, replies = dict(first.lists), {"": first}
    while budget is not None and len(replies) <= most_followed(model.vendor):
        starts = _worth_following(Tally(lists, query), query)
        if (begun := next((each for each in starts if each not in replies), None)) is None:
            break
        # A cap must not decide how exact a stored answer is, so the prompt is left for the next command.
        so_far, another = _cost(model, list(replies.values())), _cost(model, [first])
        if cap_reached := budget.obstacle(so_far + another):
            budget.spent += so_far
            return Fault(FaultKind.FATAL, budget.obstacle(another) or cap_reached)
        budget.requests += 1
        reply = await ask(replace(request, query=replace(query, begun=begun)))
        if not isinstance(reply, _Listing):
            budget.spent += so_far
            return reply
        replies[begun] = reply
        if not _went_on_from(begun, first, reply):
            break
        lists |= reply.lists
    try:
        found = Tally(lists, query, first.finished).probabilities
    except ValueError:
        return _stop(_NOT_PROBABILITIES)
    return Reply(
        response=found.describe(),
        ending="finished",
        raw_reply="\n".join(each.raw_reply for each in replies.values()),
        served_version=first.served_version,
        system_fingerprint=first.system_fingerprint,
        response_id=first.response_id,
        input_tokens=sum(each.input_tokens or 0 for each in replies.values()) or None,
        output_tokens=sum(each.output_tokens or 0 for each in replies.values()) or None,
        settings=settings,
        probabilities=found.to_json(),
    )


def most_followed(vendor: Vendor) -> int:
    """How many further requests one answer can take."""
    return 0 if vendor.opening_fields is None else _MOST_FOLLOWED


def _cost(model: Model, replies: list[_Listing]) -> float:
    prices = model.entry.prices
    return (
        sum(prices.cost(each.input_tokens or 0, each.output_tokens or 0) for each in replies) if prices else 0
    )


def _went_on_from(begun: str, first: _Listing, later: _Listing) -> bool:
    """A server that takes the begun answer for a finished turn adds a new turn's tokens, and starts anew."""
    added = (later.input_tokens or 0) - (first.input_tokens or 0)
    return 0 < added <= len(begun.encode()) and first.lists[b""] not in later.lists.values()


def _worth_following(tally: Tally, query: OptionsQuery) -> Iterator[str]:
    """The likeliest first. A chat template may trim the spaces around a message, so those are left open."""
    for start, probability in sorted(tally.open_starts.items(), key=lambda each: -each[1]):
        text = start.decode(errors="replace")
        message = query.opening.rstrip(" ") + text
        is_kept_whole = text.encode() == start and (query.is_continuation or message == message.strip())
        if probability >= _LEAST_FOLLOWED and is_kept_whole:
            yield text


def _stop(what: str) -> Fault:
    return Fault(
        FaultKind.FATAL,
        f"The server {what}. A study with `read: probabilities` cannot be run on it. Use one that samples.",
    )


def _positions(logprobs: Mapping[str, Any]) -> list[Position]:
    """As far as each has a list. Chat has one shape, and `/completions` mostly has an older one."""
    if content := logprobs.get("content"):
        listed = [(each, each.get("top_logprobs")) for each in content]
    else:
        columns = (logprobs.get(name) or () for name in ("tokens", "token_logprobs", "top_logprobs"))
        listed = [
            (
                {"token": token, "logprob": own},
                [{"token": text, "logprob": each} for text, each in (top or {}).items()],
            )
            for token, own, top in zip(*columns, strict=False)
        ]
    positions = []
    for sampled, top in listed:
        if not top:
            break
        positions.append(Position(_token(sampled), tuple(map(_token, top))))
    return positions


def _token(entry: Mapping[str, Any]) -> Token:
    # JSON has no minus infinity, so llama.cpp writes null for a token that cannot come.
    logprob = -math.inf if entry["logprob"] is None else entry["logprob"]
    if not logprob <= _MOST_LOGPROB:
        raise ValueError
    text, given = entry["token"], entry.get("bytes")
    # `bytes` is needed only for a part of a character. Some servers put the vocabulary's own spelling in it.
    is_partial = not text or not text.isascii() or text.startswith(("\\x", "bytes:"))
    spelt = bytes(given) if is_partial and isinstance(given, list) else text.encode(errors="replace")
    return spelt, min(1.0, math.exp(logprob))
