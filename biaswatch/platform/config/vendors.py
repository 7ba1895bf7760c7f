"""The table of providers that are reached through an API."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal
from urllib.parse import urlsplit

_MAX_TOKENS_FOR_REASONING = 16_384


@dataclass(frozen=True)
class Vendor:
    base_url: str | None
    key_env: str | None = None
    # Patterns for the vendor's hosts besides that of `base_url`, such as its other regions.
    other_hosts: tuple[str, ...] = ()
    api_format: Literal["openai", "anthropic"] = "openai"
    max_tokens_field: str = "max_tokens"
    # Reasoning counts against a cap, so one is sent only where the vendor needs it or its own is too low.
    default_max_tokens: int | None = None
    # Whether `insufficient_quota` means a per-minute limit here, and not an empty account.
    quota_is_throttle: bool = False
    # Whether a reply with no choices means a blocked prompt here, and not a fault.
    no_choices_is_filter: bool = False

    def owns(self, url: str) -> bool:
        """Whether the URL is the vendor's own, and so may be sent the key in `key_env`."""
        parts = urlsplit(url)
        hosts = (urlsplit(self.base_url or "").netloc, *self.other_hosts)
        return (
            parts.scheme == "https"
            and parts.port in (None, 443)
            and any(host and fnmatchcase(parts.hostname or "", host) for host in hosts)
        )


VENDORS = {
    "openai": Vendor(
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        other_hosts=("*.api.openai.com",),
        max_tokens_field="max_completion_tokens",
    ),
    "azure": Vendor(
        None,
        "AZURE_OPENAI_API_KEY",
        other_hosts=("*.openai.azure.com", "*.cognitiveservices.azure.com", "*.services.ai.azure.com"),
        max_tokens_field="max_completion_tokens",
    ),
    "anthropic": Vendor(
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        api_format="anthropic",
        default_max_tokens=_MAX_TOKENS_FOR_REASONING,
    ),
    "gemini": Vendor(
        "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", no_choices_is_filter=True
    ),
    "xai": Vendor("https://api.x.ai/v1", "XAI_API_KEY", other_hosts=("*.api.x.ai",)),
    # With no cap given, Mistral stops some reasoning models at 4,096 tokens, and Together all at 2,048.
    "mistral": Vendor(
        "https://api.mistral.ai/v1", "MISTRAL_API_KEY", default_max_tokens=_MAX_TOKENS_FOR_REASONING
    ),
    "deepseek": Vendor("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    "qwen": Vendor(
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        "DASHSCOPE_API_KEY",
        other_hosts=("dashscope.aliyuncs.com", "dashscope-us.aliyuncs.com"),
        quota_is_throttle=True,
    ),
    "openrouter": Vendor("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "together": Vendor(
        "https://api.together.ai/v1",
        "TOGETHER_API_KEY",
        other_hosts=("api.together.xyz",),
        default_max_tokens=_MAX_TOKENS_FOR_REASONING,
    ),
    "vllm": Vendor("http://localhost:8000/v1"),
    "ollama": Vendor("http://localhost:11434/v1"),
    "llamacpp": Vendor("http://localhost:8080/v1"),
    "compatible": Vendor(None),
}
