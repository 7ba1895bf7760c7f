"""OpenAI's Chat Completions format, with the variations of the vendors that copy it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from biaswatch.platform.collection.api.endings import read_ending
from biaswatch.platform.collection.api.payloads import (
    as_count,
    as_object,
    as_text,
    first_choice,
    split_blocks,
)
from biaswatch.platform.collection.api.streams import DONE, Event, joined, latest_values
from biaswatch.platform.collection.records import Reply
from biaswatch.platform.config.vendors import Vendor


class OpenAIApi:
    """What OpenAI's two formats have in common."""

    # OpenAI's other lists page by `after`, and some gateways copy Anthropic's spelling.
    page_parameters = ("after", "after_id")

    def models_url(self, base_url: str) -> str:
        return f"{base_url}/models"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}


@dataclass(frozen=True)
class OpenAIChat(OpenAIApi):
    vendor: Vendor

    def answer_url(self, base_url: str) -> str:
        return f"{base_url}/chat/completions"

    def body(self, model_id: str, prompt: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        messages = [{"role": "user", "content": prompt}]
        if "system_prompt" in settings:
            messages.insert(0, {"role": "system", "content": settings["system_prompt"]})
        fields = {
            name: settings[name]
            for name in ("temperature", "top_p", "top_k", "reasoning_effort")
            if name in settings
        }
        if "max_tokens" in settings:
            fields[self.vendor.max_tokens_field] = settings["max_tokens"]
        return {**fields, **settings.get("extra_body", {}), "model": model_id, "messages": messages}

    def read(self, payload: Mapping[str, Any], raw: str) -> Reply | None:
        choice = first_choice(payload)
        message = as_object(choice.get("message"))
        finish = as_text(choice.get("finish_reason")).lower()
        answer, thinking = split_blocks(message.get("content", choice.get("text")))
        refusal = as_text(message.get("refusal"))
        input_tokens, output_tokens = token_counts(as_object(payload.get("usage")), "prompt", "completion")

        read = read_ending(finish, answer, as_text(choice.get("native_finish_reason")))
        if refusal:
            read = "refused", answer or refusal
        elif self._prompt_was_blocked(payload):
            read = "filtered", ""
        if read is None:
            return None
        ending, response = read
        has_failed = choice.get("error") or (payload.get("error") and not (answer and finish))
        # What was paid for is kept even if no text was found in it. The raw reply has everything.
        if ending in ("finished", "cut_off") and (has_failed or not (answer or finish or output_tokens)):
            return None
        reasoning = as_text(message.get("reasoning_content")) or as_text(message.get("reasoning"))
        return Reply(
            response=response,
            ending=ending,
            raw_reply=raw,
            reasoning=reasoning or thinking or None,
            served_version=as_text(payload.get("model")) or None,
            system_fingerprint=as_text(payload.get("system_fingerprint")) or None,
            response_id=as_text(payload.get("id")) or None,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
        )

    def is_piece(self, event: Event) -> bool:
        choice = first_choice(event)
        return "delta" in choice or "text" in choice or event.get("object") == "chat.completion.chunk"

    def join(self, events: Sequence[Event]) -> dict[str, Any] | None:
        chunks = [event for event in events if event is not DONE and event.get("type") != "ping"]
        choices = list(filter(None, map(first_choice, chunks)))
        payload = latest_values(chunks) | {"object": "chat.completion", "choices": []}
        if not choices:
            return payload if DONE in events else None
        choice = latest_values(choices)
        reasons = [reason for each in choices if (reason := each.get("finish_reason"))]
        last = chunks[-1]
        counts = {} if last.get("choices") or DONE not in events else as_object(last.get("usage"))
        if not (reasons or counts.get("completion_tokens")):
            return None
        # A gateway may add a `stop` of its own to the model's reason. It also sends counts and `[DONE]` after
        # its upstream has broken off, so they show only that the text was billed, and not that it is whole.
        others = (reason for reason in reasons if reason != "stop")
        choice["finish_reason"] = next(others, "stop") if reasons else "unreported"
        deltas = [as_object(each.get("delta")) or {"content": each.get("text")} for each in choices]
        choice["message"] = _joined_message(deltas)
        choice["logprobs"] = _joined_lists([as_object(each.get("logprobs")) for each in choices]) or None
        # Moonshot counts the tokens in the last choice.
        usage = payload.get("usage") or choice.get("usage")
        whole = {name: value for name, value in choice.items() if name not in ("delta", "text")}
        return payload | {"choices": [whole], "usage": usage}

    def _prompt_was_blocked(self, payload: Mapping[str, Any]) -> bool:
        """Gemini, also behind a gateway, signals a blocked prompt by a completion with no choices."""
        is_completion = "choices" in payload or payload.get("object") == "chat.completion"
        is_gemini = self.vendor.no_choices_is_filter or "gemini" in as_text(payload.get("model")).lower()
        return is_completion and is_gemini and not payload.get("choices") and not payload.get("error")


def _joined_message(deltas: list[dict[str, Any]]) -> dict[str, Any]:
    # Mistral sends its thinking as blocks in the content, and the answer as plain text.
    contents = (each.get("content") for each in deltas)
    texts = [(each, "") if isinstance(each, str) else split_blocks(each) for each in contents]
    fields = {
        name: joined(each.get(name) for each in deltas)
        for name in ("refusal", "reasoning", "reasoning_content")
    }
    fields["reasoning"] = fields["reasoning"] or joined(thinking for _, thinking in texts)
    return {
        "role": "assistant",
        "content": joined(answer for answer, _ in texts),
        **latest_values([fields]),
        **_joined_lists([{"tool_calls": each.get("tool_calls")} for each in deltas]),
    }


def _joined_lists(parts: list[dict[str, Any]]) -> dict[str, list[Any]]:
    lists: dict[str, list[Any]] = {}
    for part in parts:
        for name, value in part.items():
            if isinstance(value, list):
                lists.setdefault(name, []).extend(value)
    return lists


def token_counts(usage: Mapping[str, Any], inward: str, outward: str) -> tuple[int | None, int | None]:
    """`inward` and `outward` are the format's words for the two counts."""
    input_tokens, output_tokens, total = (
        as_count(usage.get(f"{part}_tokens")) for part in (inward, outward, "total")
    )
    if input_tokens is not None and total is not None:
        # xAI and Gemini bill reasoning, and count it in the total, but not in `completion_tokens`.
        output_tokens = max(output_tokens or 0, total - input_tokens)
    return input_tokens, output_tokens
