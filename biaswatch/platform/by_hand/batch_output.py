"""The output of OpenAI's Batch API, and of the vendors that copy it: one line for each request."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from biaswatch.platform.collection.api.faults import ErrorReply
from biaswatch.platform.collection.api.openai_chat import OpenAIChat
from biaswatch.platform.collection.api.openai_responses import OpenAIResponses
from biaswatch.platform.collection.api.payloads import as_count, as_object, as_text, parse_object
from biaswatch.platform.collection.api.replies import separate_reasoning
from biaswatch.platform.collection.records import Reply
from biaswatch.platform.config.vendors import VENDORS
from biaswatch.platform.spreadsheets.rows import JSON_STRUCTURE, Altered, FileRow, quoted

_CHAT = OpenAIChat(VENDORS["openai"])


class BatchLine:
    """`replies` has one for each of the choices. If it is empty, `failure` says why."""

    def __init__(self, row: FileRow) -> None:
        response, error = (parse_object(row.saved.get(name, "")) for name in ("response", "error"))
        body = as_object(response.get("body")) or parse_object(as_text(response.get("body")))
        status = as_count(response.get("status_code")) or 200
        self.created = as_text(body.get("created") or body.get("created_at"))
        self.replies = _replies(body) if status == 200 and not error else []
        self.failure = ""
        if not self.replies:
            fault = ErrorReply.read(status, {}, json.dumps({"error": error} if error else body))
            # A blocked prompt is an outcome. To leave it out would hide a gap in who gets blocked.
            blocked = Reply("", "filtered", "", response_id=row.saved.get("id") or None)
            self.replies = [blocked] * fault.is_filter
            self.failure = "" if fault.is_filter else quoted(fault.message)


def is_batch_line(row: FileRow) -> bool:
    if "custom_id" not in row.saved:
        return False
    response, error = (row.saved.get(name, "") for name in ("response", "error"))
    if not response:
        return _is_json(error)
    return _is_json(response) and not parse_object(response).keys().isdisjoint(("body", "status_code"))


def _is_json(cell: str) -> bool:
    return isinstance(cell, Altered) and cell.into == JSON_STRUCTURE


def _replies(body: Mapping[str, Any]) -> list[Reply]:
    if isinstance(body.get("output"), list):
        reply = OpenAIResponses().read(body, "")
        return [separate_reasoning(reply)] if reply else []
    choices = body["choices"] if isinstance(body.get("choices"), list) else []
    replies = [reply for each in choices if (reply := _CHAT.read({**body, "choices": [each]}, ""))]
    # The id and the token counts are those of the whole request.
    further = (
        replace(
            each,
            response_id=each.response_id and f"{each.response_id}/{number}",
            input_tokens=None,
            output_tokens=None,
        )
        for number, each in enumerate(replies[1:], 1)
    )
    return [separate_reasoning(each) for each in (*replies[:1], *further)]
