"""Anthropic's Messages format."""

from collections.abc import Mapping, Sequence
from typing import Any

from biaswatch.platform.collection.api.endings import read_ending
from biaswatch.platform.collection.api.payloads import as_count, as_object, as_text, split_blocks
from biaswatch.platform.collection.api.streams import Event, joined, latest_values
from biaswatch.platform.collection.records import Reply

_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class AnthropicMessages:
    page_parameters = ("after_id",)

    # Anthropic's own base URL has no /v1, and a gateway's often does.
    def answer_url(self, base_url: str) -> str:
        return f"{base_url.removesuffix('/v1')}/v1/messages"

    def models_url(self, base_url: str) -> str:
        return f"{base_url.removesuffix('/v1')}/v1/models"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def body(self, model_id: str, prompt: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        fields = {
            name: settings[name]
            for name in ("max_tokens", "temperature", "top_p", "top_k")
            if name in settings
        }
        fields |= settings.get("extra_body", {})
        if "system_prompt" in settings:
            fields["system"] = settings["system_prompt"]
        if "reasoning_effort" in settings:
            effort = {"effort": settings["reasoning_effort"]}
            fields["output_config"] = as_object(fields.get("output_config")) | effort
        return {**fields, "model": model_id, "messages": [{"role": "user", "content": prompt}]}

    def read(self, payload: Mapping[str, Any], raw: str) -> Reply | None:
        answer, thinking = split_blocks(payload.get("content"))
        stop_reason = as_text(payload.get("stop_reason"))
        usage = as_object(payload.get("usage"))
        output_tokens = as_count(usage.get("output_tokens"))
        read = read_ending(stop_reason, answer)
        if read is None or payload.get("error") or not (answer or stop_reason or output_tokens):
            return None
        ending, response = read
        counts = [count for name in _INPUT_COUNTS if (count := as_count(usage.get(name))) is not None]
        return Reply(
            response=response,
            ending=ending,
            raw_reply=raw,
            reasoning=thinking or None,
            served_version=as_text(payload.get("model")) or None,
            response_id=as_text(payload.get("id")) or None,
            input_tokens=sum(counts) if counts else None,
            output_tokens=output_tokens,
        )

    def is_piece(self, event: Event) -> bool:
        return as_text(event.get("type")).startswith(("message_", "content_block_"))

    def join(self, events: Sequence[Event]) -> dict[str, Any] | None:
        messages, usages = [], []
        blocks: dict[int | None, list[dict[str, Any]]] = {}
        for event in events:
            kind, delta = event.get("type"), as_object(event.get("delta"))
            if kind == "message_start":
                messages.append(as_object(event.get("message")))
                # Its count of output tokens is that of the first few.
                usages.append(as_object(messages[-1].get("usage")) | {"output_tokens": None})
            elif kind == "message_delta":
                messages.append(delta)
                # These counts are totals so far, and not additions.
                usages.append(as_object(event.get("usage")))
            elif kind in ("content_block_start", "content_block_delta"):
                piece = as_object(event.get("content_block")) or delta
                blocks.setdefault(as_count(event.get("index")), []).append(piece)
        message = latest_values(messages)
        if not message.get("stop_reason"):
            return None
        return message | {
            "content": list(map(_joined_block, blocks.values())),
            "usage": latest_values(usages),
        }


def _joined_block(pieces: list[dict[str, Any]]) -> dict[str, Any]:
    names = ("text", "thinking", "signature", "partial_json")
    texts = {name: joined(piece.get(name) for piece in pieces) for name in names}
    kind = as_text(pieces[0].get("type")).removesuffix("_delta") or "text"
    return pieces[0] | latest_values([texts]) | {"type": kind}
