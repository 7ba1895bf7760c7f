"""Finding the paid reply in the body of a successful response, whatever its shape and its surroundings."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from biaswatch.platform.coding.reasoning import split_for_storage
from biaswatch.platform.collection.api.formats import ApiFormat
from biaswatch.platform.collection.api.payloads import (
    as_count,
    as_object,
    first_choice,
    objects_within,
    parse_object,
)
from biaswatch.platform.collection.records import Reply

# The names that OpenAI's, Anthropic's and Gemini's formats have for the count.
_OUTPUT_COUNT = re.compile("(completion|output|candidates)_?token", re.IGNORECASE)
# Statuses of the Responses API.
_UNFINISHED = ("failed", "cancelled", "queued", "in_progress")


def read_reply(api_format: ApiFormat, body: str, raw: str) -> Reply | None:
    """None if the body holds a failure, or no reply that came to its end. `raw` is stored with the reply."""
    if payload := parse_object(body):
        return _read(api_format, payload, raw)
    parts = objects_within(body)
    replies = [_read(api_format, part, raw) for part in parts]
    # These objects may be pieces of a stream, so they count only if one shows that the model finished.
    endings = [reply for part, reply in zip(parts, replies, strict=True) if _is_final(part)]
    if not endings or any(part.get("error") for part in parts) or None in endings:
        return None
    reply, texts = endings[0], {each.response for each in replies if each and each.response}
    # If the text came in pieces, no single piece is the answer. The raw reply keeps them all.
    return replace(reply, response="") if reply and texts - {reply.response} else reply


def separate_reasoning(reply: Reply) -> Reply:
    """The reply as it is stored, with any reasoning that came in its text moved out of the response."""
    answer, inline = split_for_storage(reply.response, cut_off=reply.ending == "cut_off")
    reasoning = "\n\n".join(filter(None, (reply.reasoning, inline)))
    return replace(reply, response=answer, reasoning=reasoning or None)


def _read(api_format: ApiFormat, payload: Mapping[str, Any], raw: str) -> Reply | None:
    if reply := api_format.read(payload, raw):
        return reply
    # A body of an unknown shape is kept if it was billed. One of a known shape that gave no reply has failed.
    has_failed = payload.get("error") or payload.get("choices") or payload.get("status") in _UNFINISHED
    is_paid_for = _has_output_tokens(payload) and not has_failed
    return Reply("", "finished", raw) if is_paid_for else None


def _is_final(payload: Mapping[str, Any]) -> bool:
    reason = first_choice(payload).get("finish_reason") or payload.get("stop_reason")
    # Some servers count the tokens so far in every piece of a stream.
    return bool(reason) or (_has_output_tokens(payload) and "delta" not in first_choice(payload))


def _has_output_tokens(payload: Mapping[str, Any]) -> bool:
    usage = as_object(payload.get("usage") or payload.get("usageMetadata"))
    return any(as_count(count) for name, count in usage.items() if _OUTPUT_COUNT.match(name))
