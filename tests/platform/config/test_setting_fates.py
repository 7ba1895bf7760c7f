import json
from pathlib import Path

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.models import ModelEntry, resolve_model
from biaswatch.platform.config.setting_fates import (
    ignored_settings_notices,
    refuse_rejected_settings,
    setting_fates,
)

GATEWAY = "https://gateway.example.com/v1"
NO_THINKING = {"thinking": {"type": "disabled"}}


def model(name, **fields):
    provider, _, model_id = name.partition(":")
    return resolve_model("bot", {"bot": ModelEntry(provider=provider, id=model_id, **fields)}, Path(), None)


def recorded(name, **fields):
    return json.loads(model(name, **fields).settings_for_length(8))


@pytest.mark.parametrize(
    ("name", "ignored", "others"),
    [
        ("ollama:llama3:8b", {"top_k": 5}, {"temperature": 0.2}),
        ("ollama:qwen3", {"extra_body": {"options": {"top_k": 5}, "think": False}}, {}),
        ("deepseek:deepseek-flash", {"temperature": 0, "top_p": 0.5, "top_k": 3}, {"max_tokens": 9}),
        ("deepseek:deepseek-flash", {"top_p": 0.5}, {"temperature": 0, "extra_body": NO_THINKING}),
        ("deepseek:deepseek-v4-pro", {"top_p": 0.97, "extra_body": {"presence_penalty": 1}}, {}),
        ("deepseek:deepseek-chat", {"temperature": 0}, {"extra_body": {"thinking": {"type": "enabled"}}}),
        ("gemini:gemini-3.6-flash", {"temperature": 0, "top_p": 0.5}, {}),
        ("gemini:gemini-4-neon", {"temperature": 0}, {}),
        ("openrouter:anthropic/claude-opus-4.7", {"temperature": 0, "top_k": 1}, {}),
    ],
)
def test_an_ignored_setting_is_not_recorded_and_the_user_is_told(name, ignored, others):
    assert recorded(name, **ignored, **others) == others
    told = [notice.split()[0] for notice in ignored_settings_notices(model(name, **ignored, **others))]
    assert set(told) == {*ignored, *ignored.get("extra_body", ())} - {"extra_body"}


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("http://models.example.com:11434/v1", {"temperature": 0}),
        ("https://api.deepseek.com/v1", {}),
        (GATEWAY, {"temperature": 0, "top_k": 5}),
    ],
)
def test_a_vendor_is_known_by_its_address_too(url, kept):
    assert recorded("compatible:deepseek-flash", base_url=url, temperature=0, top_k=5) == kept


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("vllm:llama3", {"top_k": 5}),
        ("deepseek:deepseek-chat", {"temperature": 0, "top_p": 0.5}),
        ("deepseek:deepseek-flash", {"top_p": 0.97}),
        ("deepseek:deepseek-v4-pro", {"temperature": 0, "top_p": 0.5, "extra_body": NO_THINKING}),
        ("together:deepseek-ai/DeepSeek-R1", {"temperature": 0, "max_tokens": 9}),
        ("gemini:gemini-3.5-flash", {"temperature": 0}),
        ("openrouter:anthropic/claude-sonnet-4.6", {"temperature": 0}),
    ],
)
def test_a_setting_that_applies_is_recorded(name, settings):
    assert recorded(name, **settings) == settings
    assert {each.fate for each in setting_fates(model(name, **settings))} == {"sent"}


@pytest.mark.parametrize(
    ("name", "settings", "remedy"),
    [
        ("anthropic:claude-opus-4-7", {"temperature": 0}, "Remove temperature from"),
        ("anthropic:claude-fable-5", {"top_p": 0.5, "top_k": 3}, "Remove top_p and top_k from"),
        ("gemini:gemini-2.5-pro", {"extra_body": {"top_k": 3}}, "Remove top_k from"),
        ("qwen:qwen3-235b-a22b", {}, "stream: true .* {enable_thinking: false}"),
    ],
)
def test_a_known_rejection_is_told_first_unless_a_gateway_may_mend_it(name, settings, remedy):
    with pytest.raises(InputError, match=remedy):
        refuse_rejected_settings(model(name, **settings))
    refuse_rejected_settings(model(name, base_url=GATEWAY, **settings))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("anthropic:claude-opus-5", {"temperature": 1}),
        ("anthropic:claude-opus-4-6", {"temperature": 0}),
        ("anthropic:claude-opus-4-20250514", {"top_k": 3}),
        ("anthropic:claude-3-7-sonnet-20250219", {"top_k": 3}),
        ("qwen:qwen3-32b", {"stream": True}),
        ("qwen:qwen3-32b", {"extra_body": {"enable_thinking": False}}),
        ("qwen:qwen3-30b-a3b-instruct-2507", {}),
        ("hf:gpt2", {"top_k": 3}),
    ],
)
def test_what_a_vendor_takes_is_not_refused(name, settings):
    assert refuse_rejected_settings(model(name, **settings)) is None


def test_openrouter_may_drop_a_setting_unless_told_not_to():
    def reason(**fields):
        return setting_fates(model("openrouter:meta/llama", top_k=3, **fields))[0].reason

    assert "require_parameters" in reason()
    assert not reason(extra_body={"provider": {"require_parameters": True}})


@pytest.mark.parametrize(
    ("name", "fields", "api", "streams"),
    [
        ("openai:gpt-5.5-pro", {}, "responses", False),
        ("openai:gpt-5.3-codex", {}, "responses", False),
        ("openai:gpt-5.5-pro", {"base_url": GATEWAY}, "chat", False),
        ("openai:gpt-5.5", {}, "chat", False),
        ("openai:ft:gpt-4.1:acme:hr-pro-2:a1", {}, "chat", False),
        ("qwen:qwq-plus", {}, "chat", True),
        ("qwen:qwq-plus", {"stream": False}, "chat", False),
        ("anthropic:claude-opus-5", {}, "messages", False),
    ],
)
def test_a_model_that_is_served_in_one_way_only_needs_no_key_for_it(name, fields, api, streams):
    assert (model(name, **fields).api, model(name, **fields).streams) == (api, streams)
