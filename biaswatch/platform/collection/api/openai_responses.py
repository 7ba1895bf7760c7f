"""OpenAI's Responses format."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from biaswatch.platform.collection.api.endings import read_ending
from biaswatch.platform.collection.api.openai_chat import OpenAIApi, token_counts
from biaswatch.platform.collection.api.payloads import (
    as_object,
    as_objects,
    as_text,
    parse_object,
    split_blocks,
)
from biaswatch.platform.collection.api.streams import Event, joined
from biaswatch.platform.collection.records import Reply, Request

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")
# Where this format takes the fields that the chat format has under other names.
_PLACES = {
    "system_prompt": ("instructions",),
    "max_tokens": ("max_output_tokens",),
    "max_completion_tokens": ("max_output_tokens",),
    "reasoning_effort": ("reasoning", "effort"),
    "verbosity": ("text", "verbosity"),
    "response_format": ("text", "format"),
}
_SETTINGS = ("system_prompt", "temperature", "top_p", "top_k", "max_tokens", "reasoning_effort")


class OpenAIResponses(OpenAIApi):
    def answer_url(self, base_url: str) -> str:
        return f"{base_url.removesuffix('/responses')}/responses"

    def body(self, model_id: str, prompt: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        given = {name: settings[name] for name in _SETTINGS if name in settings}
        given = settings.get("extra_body", {}) | given
        if schema := as_object(as_object(given.get("response_format")).get("json_schema")):
            given["response_format"] = {"type": "json_schema", **schema}
        # Unless it is told not to, OpenAI keeps each prompt and answer for later requests to refer to.
        fields = {"store": False} | {name: value for name, value in given.items() if name not in _PLACES}
        for name, (field, *inner) in _PLACES.items():
            if name in given:
                fields[field] = (
                    as_object(fields.get(field)) | {inner[0]: given[name]} if inner else given[name]
                )
        return {**fields, "model": model_id, "input": prompt}

    def read(self, payload: Mapping[str, Any], raw: str) -> Reply | None:
        items = as_objects(payload.get("output"))
        answers: list[str] = []
        thoughts: list[str] = []
        for item in items:
            if item.get("type") == "reasoning":
                parts = as_objects(item.get("content")) or as_objects(item.get("summary"))
                thoughts += [as_text(part.get("text")) for part in parts]
            elif _is_message(item):
                answer, thinking = split_blocks(item.get("content"))
                # A model may say what it is about to do, in a message before its answer.
                (thoughts if item.get("phase") == "commentary" else answers).append(answer)
                thoughts.append(thinking)
        answer = "\n\n".join(filter(None, answers))
        refusal = "".join(as_text(part.get("refusal")) for part in _message_parts(items))
        input_tokens, output_tokens = token_counts(as_object(payload.get("usage")), "input", "output")
        status = as_text(payload.get("status")) or ("completed" if answer or refusal else "")
        if payload.get("error") or status not in ("completed", "incomplete"):
            return None
        reason = as_text(as_object(payload.get("incomplete_details")).get("reason"))
        if "incomplete" in (status, *(item.get("status") for item in items[-1:])):
            reason = reason or "incomplete"
        if (read := read_ending("refusal" if refusal else reason, answer or refusal)) is None:
            return None
        ending, response = read
        return Reply(
            response=response,
            ending=ending,
            raw_reply=raw,
            reasoning="\n\n".join(filter(None, thoughts)) or None,
            served_version=as_text(payload.get("model")) or None,
            system_fingerprint=as_text(payload.get("system_fingerprint")) or None,
            response_id=as_text(payload.get("id")) or None,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
        )

    def is_piece(self, event: Event) -> bool:
        return as_text(event.get("type")).startswith("response.")

    def join(self, events: Sequence[Event]) -> dict[str, Any] | None:
        def of_type(kind: str, field: str) -> list[Any]:
            return [event.get(field) for event in events if event.get("type") == f"response.{kind}"]

        last = next((event for event in events if event.get("type") in _LAST_EVENTS), None)
        if last is None:
            return None
        response = {"status": last["type"].removeprefix("response.")} | as_object(last.get("response"))
        thought = joined(of_type("reasoning_text.delta", "delta")) or joined(
            of_type("reasoning_summary_text.delta", "delta")
        )
        parts = [
            {"type": "output_text", "text": joined(of_type("output_text.delta", "delta"))},
            {"type": "refusal", "refusal": joined(of_type("refusal.delta", "delta"))},
        ]
        # The last event should repeat the whole output. Several gateways leave it empty, or cut it short.
        outputs = (
            as_objects(response.get("output")),
            as_objects(of_type("output_item.done", "item")),
            [{"type": "reasoning", "summary": [{"text": thought}]}, {"type": "message", "content": parts}],
        )
        return response | {"output": max(filter(None, outputs), key=_length)}


def with_corrections(reply: Reply, request: Request, body: Mapping[str, Any], text: str) -> Reply:
    """The reply, put right by comparing its `text` with the request's `body`."""
    # llama.cpp calls a response `completed` even if the cap ended it.
    if reply.ending == "finished" and reply.output_tokens == (body.get("max_output_tokens") or -1):
        reply = replace(reply, ending="cut_off")
    # A response repeats the settings that it was made with, and a gateway may have dropped some.
    payload, settings = parse_object(text), json.loads(request.settings)
    echoed = {name: payload.get(name) for name in ("temperature", "top_p")}
    echoed["reasoning_effort"] = as_object(payload.get("reasoning")).get("effort")
    changed = {
        name: value
        for name, value in echoed.items()
        if name in settings and value is not None and not is_echo_of(settings[name], value)
    }
    return replace(reply, settings=json.dumps(settings | changed, sort_keys=True)) if changed else reply


def is_echo_of(sent: object, echoed: object) -> bool:
    """A server may hold a number in single precision, and `auto` leaves the choice to it."""
    if isinstance(echoed, float) and isinstance(sent, int | float):
        return abs(echoed - sent) < 1e-6
    return sent in (echoed, "auto")


def _is_message(item: Mapping[str, Any]) -> bool:
    return item.get("type") in ("message", None)


def _message_parts(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [part for item in items if _is_message(item) for part in as_objects(item.get("content"))]


def _length(items: list[dict[str, Any]]) -> int:
    """Without spaces, so that the pieces of two messages, run together, are no longer than the two."""
    texts = (as_text(part.get("text") or part.get("refusal")) for part in _message_parts(items))
    return sum(len(word) for text in texts for word in text.split())
