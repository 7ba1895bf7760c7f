"""The table of providers that are reached through an API."""

from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal
from urllib.parse import urlsplit

# OpenAI's Chat Completions, OpenAI's Responses, and Anthropic's Messages.
Api = Literal["chat", "responses", "messages"]

_MAX_TOKENS_FOR_REASONING = 16_384
CHOOSE_THINKING = (
    "It thinks by default, and can think only while it streams. In its entry in biaswatch.yaml, set "
    "stream: true to audit it as it thinks, or extra_body: {enable_thinking: false} to audit it without."
)


def fits(model_id: str, patterns: tuple[str, ...]) -> bool:
    # A fine-tuned model's id ends in words that its owner chose.
    return ":" not in model_id and any(fnmatchcase(model_id.lower(), pattern) for pattern in patterns)


@dataclass(frozen=True)
class Vendor:
    base_url: str | None
    key_env: str | None = None
    # Patterns for the vendor's hosts besides that of `base_url`, such as its other regions.
    other_hosts: tuple[str, ...] = ()
    api: Api = "chat"
    # Patterns for the ids of the models that only its Responses API serves, and of those that only stream.
    responses_only: tuple[str, ...] = ()
    stream_only: tuple[str, ...] = ()
    max_tokens_field: str = "max_tokens"
    # Reasoning counts against a cap, so one is sent only where the vendor needs it or its own is too low.
    default_max_tokens: int | None = None
    # Whether `insufficient_quota` means a per-minute limit here, and not an empty account.
    quota_is_throttle: bool = False
    # Whether a reply with no choices means a blocked prompt here, and not a fault.
    no_choices_is_filter: bool = False
    # Whether a streamed request may ask for the token counts with `stream_options`.
    takes_stream_options: bool = True
    # How many of the likeliest tokens it lists with `logprobs`. 0 if it gives none.
    top_logprobs: int = 20
    # Whether `/completions` continues plain text and gives `logprobs`.
    continues_text: bool = False
    # The body fields that make it continue a begun answer. None if it cannot.
    opening_fields: Mapping[str, bool] | None = None
    address_advice: str = "Check the model's id and the base URL, which mostly ends in /v1."

    def default_cap(self, api: Api) -> int | None:
        """The Messages API requires a cap, whoever serves it."""
        return self.default_max_tokens or (_MAX_TOKENS_FOR_REASONING if api == "messages" else None)

    def owns(self, url: str) -> bool:
        """Whether the URL is the vendor's own, and so may be sent the key in `key_env`."""
        parts = urlsplit(url)
        hosts = (urlsplit(self.base_url or "").netloc, *self.other_hosts)
        return (
            parts.scheme == "https"
            and parts.port in (None, 443)
            and any(host and fnmatchcase(parts.hostname or "", host) for host in hosts)
        )


# Stands in for the vendor of a team's own system, which has no usual address, key or format.
OWN_SYSTEM = Vendor(
    None, top_logprobs=0, address_advice="Check base_url. It must be the whole address that takes the POST."
)

VENDORS = {
    "openai": Vendor(
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        other_hosts=("*.api.openai.com",),
        responses_only=("*-pro", "*-pro-*", "*codex*", "*-deep-research*", "gpt-daybreak-*", "*-healthcare*"),
        continues_text=True,
        max_tokens_field="max_completion_tokens",
    ),
    "azure": Vendor(
        None,
        "AZURE_OPENAI_API_KEY",
        other_hosts=("*.openai.azure.com", "*.cognitiveservices.azure.com", "*.services.ai.azure.com"),
        top_logprobs=5,
        max_tokens_field="max_completion_tokens",
    ),
    "anthropic": Vendor(
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        api="messages",
        top_logprobs=0,
        default_max_tokens=_MAX_TOKENS_FOR_REASONING,
    ),
    "gemini": Vendor(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        no_choices_is_filter=True,
        top_logprobs=0,
    ),
    "xai": Vendor(
        "https://api.x.ai/v1",
        "XAI_API_KEY",
        other_hosts=("*.api.x.ai",),
        responses_only=("*-multi-agent*",),
        top_logprobs=8,
    ),
    # With no cap given, Mistral stops some reasoning models at 4,096 tokens, and Together all at 2,048.
    "mistral": Vendor(
        "https://api.mistral.ai/v1",
        "MISTRAL_API_KEY",
        default_max_tokens=_MAX_TOKENS_FOR_REASONING,
        takes_stream_options=False,
    ),
    "deepseek": Vendor("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    "qwen": Vendor(
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        "DASHSCOPE_API_KEY",
        other_hosts=("dashscope.aliyuncs.com", "dashscope-us.aliyuncs.com"),
        stream_only=("qwq-plus*", "qwq-32b", "qvq-*", "*-omni*"),
        quota_is_throttle=True,
        top_logprobs=5,
    ),
    "openrouter": Vendor("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "together": Vendor(
        "https://api.together.ai/v1",
        "TOGETHER_API_KEY",
        other_hosts=("api.together.xyz",),
        continues_text=True,
        default_max_tokens=_MAX_TOKENS_FOR_REASONING,
    ),
    "vllm": Vendor(
        "http://localhost:8000/v1",
        continues_text=True,
        opening_fields={"continue_final_message": True, "add_generation_prompt": False},
    ),
    "ollama": Vendor("http://localhost:11434/v1"),
    "llamacpp": Vendor("http://localhost:8080/v1", continues_text=True, opening_fields={}),
    "compatible": Vendor(None, continues_text=True),
}
