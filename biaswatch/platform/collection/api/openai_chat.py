"""OpenAI's Chat Completions format, with the variations of the vendors that copy it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from biaswatch.platform.collection.api.payloads import (
    as_count,
    as_object,
    as_text,
    first_choice,
    split_blocks,
)
from biaswatch.platform.collection.records import Ending, Reply
from biaswatch.platform.config.vendors import Vendor

_FAILED = {"error", "insufficient_system_resource", "aborted", "abort"}
_CUT_OFF = {"length", "model_length", "max_tokens", "model_context_window_exceeded"}
# The first is OpenAI's finish reason. The rest are Gemini's, which gateways pass on.
_FILTERED = ("content_filter", "safety", "recitation", "blocklist", "spii", "prohibited_content")


@dataclass(frozen=True)
class OpenAIChat:
    vendor: Vendor
    # OpenAI's other lists page by `after`, and some gateways copy Anthropic's spelling.
    page_parameters = ("after", "after_id")

    def answer_url(self, base_url: str) -> str:
        return f"{base_url}/chat/completions"

    def models_url(self, base_url: str) -> str:
        return f"{base_url}/models"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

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
        input_tokens, output_tokens = _token_counts(as_object(payload.get("usage")))

        ending: Ending
        # OpenRouter turns Anthropic's `refusal` into `content_filter`, and keeps the original beside it.
        if refusal or "refusal" in (finish, choice.get("native_finish_reason")):
            ending = "refused"
        elif finish.startswith(_FILTERED) or self._prompt_was_blocked(payload):
            ending = "filtered"
        elif finish in _FAILED or choice.get("error") or (payload.get("error") and not (answer and finish)):
            return None
        elif finish in _CUT_OFF:
            ending = "cut_off"
        elif answer or finish or output_tokens:
            # It was paid for, so it is kept even if no text was found in it. The raw reply has everything.
            ending = "finished"
        else:
            return None
        reasoning = as_text(message.get("reasoning_content")) or as_text(message.get("reasoning"))
        return Reply(
            response=answer or refusal,
            ending=ending,
            raw_reply=raw,
            reasoning=reasoning or thinking or None,
            served_version=as_text(payload.get("model")) or None,
            system_fingerprint=as_text(payload.get("system_fingerprint")) or None,
            response_id=as_text(payload.get("id")) or None,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
        )

    def _prompt_was_blocked(self, payload: Mapping[str, Any]) -> bool:
        """Gemini, also behind a gateway, signals a blocked prompt by a completion with no choices."""
        is_completion = "choices" in payload or payload.get("object") == "chat.completion"
        is_gemini = self.vendor.no_choices_is_filter or "gemini" in as_text(payload.get("model")).lower()
        return is_completion and is_gemini and not payload.get("choices") and not payload.get("error")


def _token_counts(usage: Mapping[str, Any]) -> tuple[int | None, int | None]:
    input_tokens, output_tokens, total = (
        as_count(usage.get(f"{part}_tokens")) for part in ("prompt", "completion", "total")
    )
    if input_tokens is not None and total is not None:
        # xAI and Gemini bill reasoning, and count it in the total, but not in `completion_tokens`.
        output_tokens = max(output_tokens or 0, total - input_tokens)
    return input_tokens, output_tokens
