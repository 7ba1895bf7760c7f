"""The settings that vendors are known to ignore or to reject, by their docs and source.

docs/reference/providers.md names the source of each row.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

Settings = Mapping[str, Any]

_SAMPLING = ("temperature", "top_p", "top_k")
_PENALTIES = ("presence_penalty", "frequency_penalty")
_CLAUDE = re.compile(r"claude-[a-z]+-(\d)(?:[-.](\d))?(?!\d)")
_GEMINI = re.compile(r"gemini-(\d)(?:\.(\d))?-")


@dataclass(frozen=True)
class SettingRule:
    provider: str
    fate: Literal["ignored", "rejected"]
    # Keys of the entry, or of its `extra_body`.
    names: tuple[str, ...]
    reason: str
    # Given the model's id in lower case, and its settings with those of `extra_body` among them.
    holds: Callable[[str, Settings], bool] = lambda model_id, settings: True


def _version(family: re.Pattern[str], model_id: str) -> tuple[int, int]:
    found = family.search(model_id)
    return (int(found[1]), int(found[2] or 0)) if found else (0, 0)


def _is_recent_claude(model_id: str, _: Settings) -> bool:
    return _version(_CLAUDE, model_id) >= (4, 7)


def _is_recent_gemini(model_id: str, _: Settings) -> bool:
    return _version(_GEMINI, model_id) >= (3, 6) or "gemini-3.5-flash-lite" in model_id


def _deepseek_thinks(model_id: str, settings: Settings) -> bool:
    if isinstance(switch := settings.get("thinking"), dict) and switch.get("type"):
        return bool(switch["type"] != "disabled")
    return model_id != "deepseek-chat" and settings.get("reasoning_effort") != "none"


def _deepseek_overrides_top_p(model_id: str, settings: Settings) -> bool:
    thinks, top_p = _deepseek_thinks(model_id, settings), settings["top_p"]
    if "flash" not in model_id:
        return thinks
    return not thinks or (isinstance(top_p, int | float) and top_p < 0.95)


_RULES = (
    SettingRule(
        "anthropic",
        "rejected",
        ("temperature",),
        "Claude 4.7 and later take no temperature but 1",
        lambda model_id, settings: _is_recent_claude(model_id, settings) and settings["temperature"] != 1,
    ),
    SettingRule(
        "anthropic", "rejected", ("top_p", "top_k"), "Claude 4.7 and later do not take it", _is_recent_claude
    ),
    SettingRule("openai", "rejected", ("top_k",), "OpenAI's API has no such field"),
    SettingRule("gemini", "rejected", ("top_k",), "Gemini's OpenAI-compatible API has no such field"),
    SettingRule(
        "gemini",
        "ignored",
        ("temperature", "top_p"),
        "Gemini ignores it from 3.5 Flash-Lite and 3.6 on",
        _is_recent_gemini,
    ),
    SettingRule(
        "deepseek",
        "ignored",
        ("temperature", *_PENALTIES),
        "DeepSeek ignores it while it thinks, which extra_body: {thinking: {type: disabled}} turns off",
        _deepseek_thinks,
    ),
    SettingRule(
        "deepseek",
        "ignored",
        ("top_p",),
        "DeepSeek's Flash takes it only while it thinks, and from 0.95 up, and its other models only while "
        "they do not think",
        _deepseek_overrides_top_p,
    ),
    SettingRule("deepseek", "ignored", ("top_k",), "DeepSeek's API has no such field"),
    SettingRule(
        "ollama",
        "ignored",
        ("top_k", "min_p", "typical_p", "repeat_penalty", "num_ctx", "num_predict", "options"),
        "Ollama's OpenAI-compatible API drops it, so set it in the model's Modelfile",
    ),
    SettingRule(
        "ollama",
        "ignored",
        ("think", "enable_thinking", "chat_template_kwargs"),
        "Ollama's OpenAI-compatible API drops it, and takes reasoning_effort",
    ),
    SettingRule(
        "ollama",
        "ignored",
        ("logit_bias", "repetition_penalty"),
        "Ollama's OpenAI-compatible API has no such field",
    ),
    SettingRule(
        "openrouter",
        "ignored",
        _SAMPLING,
        "OpenRouter drops it for Claude 4.7 and later",
        _is_recent_claude,
    ),
    SettingRule(
        "openrouter",
        "ignored",
        _SAMPLING,
        "Gemini ignores it from 3.5 Flash-Lite and 3.6 on",
        _is_recent_gemini,
    ),
    SettingRule(
        "qwen",
        "ignored",
        ("system_prompt",),
        "a system prompt has no effect on QVQ",
        lambda model_id, _: model_id.startswith("qvq"),
    ),
)


def flattened(settings: Settings) -> dict[str, Any]:
    """The settings with those of `extra_body` among them."""
    flat = dict(settings)
    extra: dict[str, Any] = flat.pop("extra_body", {})
    return flat | extra


def rules_for(provider: str, model_id: str, settings: Settings) -> Iterator[tuple[str, SettingRule]]:
    """Each setting that a rule speaks of, with the rule."""
    flat = flattened(settings)
    for rule in _RULES:
        for name in rule.names:
            if rule.provider == provider and name in flat and rule.holds(model_id.lower(), flat):
                yield name, rule


def without_ignored(provider: str, model_id: str, settings: Settings) -> dict[str, Any]:
    """An ignored setting is not sent either, so the record stays true even if a vendor begins to take it."""
    ignored = {name for name, rule in rules_for(provider, model_id, settings) if rule.fate == "ignored"}
    kept = {name: value for name, value in settings.items() if name not in ignored}
    extra = {name: value for name, value in kept.pop("extra_body", {}).items() if name not in ignored}
    return kept | ({"extra_body": extra} if extra else {})
