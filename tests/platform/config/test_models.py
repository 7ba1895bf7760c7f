import json

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.base.yaml_files import validated
from biaswatch.platform.config.models import ModelEntry, resolve_model
from biaswatch.platform.studies import load_catalog


def resolve(home, base_url=None, **fields):
    entry = validated(ModelEntry, {"provider": "openai", "id": "gpt", **fields}, "bot")
    return resolve_model("bot", {"bot": entry}, home.root, base_url)


def settings(home, **fields):
    return json.loads(resolve(home, **fields).settings(load_catalog(home)["dilemma"]))


def test_an_id_may_hold_colons(home):
    source = resolve_model("Ollama:llama3:8b", {}, home.root, None).source
    assert (source.provider, source.model_id) == ("ollama", "llama3:8b")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gpt", "no model named"),
        ("opnai:gpt", "not a provider"),
        ("compatible:x", "--base-url"),
        ("hf:", "id"),
    ],
)
def test_a_name_that_stands_for_nothing(name, message, home):
    with pytest.raises(InputError, match=message):
        resolve_model(name, {}, home.root, None)


def test_settings_hold_what_shapes_an_answer_and_no_more(home):
    shaping = {"temperature": 0, "reasoning_effort": "low", "extra_body": {"seed": 1}}
    others = {"api_key_env": "KEY", "headers_env": {"X-A": "A"}, "prices": {"input": 1, "output": 2}}
    assert settings(home, concurrency=3, **shaping, **others) == shaping
    assert settings(home) == {}
    assert settings(home, provider="hf", revision="abc", top_k=0).keys() == {"max_tokens", "top_k"}


def test_a_system_prompt_file_gives_the_settings_of_its_text(home):
    (home.root / "bot.txt").write_bytes("Be brief.\r\nBe kind – always.\r\n".encode("utf-8-sig"))
    assert settings(home, system_prompt_file="bot.txt") == {"system_prompt": "Be brief.\nBe kind – always."}


@pytest.mark.parametrize(
    ("content", "message"), [(None, "cannot be read"), (b"\n", "empty"), (b"\xe9", "UTF-8")]
)
def test_an_unusable_system_prompt_file(content, message, home):
    if content:
        (home.root / "bot.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        resolve(home, system_prompt_file="bot.txt")


@pytest.mark.parametrize(
    "url", ["https://bot.example/v1/", " HTTPS://Bot.Example/v1", "https://bot.example/v1/chat/completions"]
)
def test_an_address_has_one_spelling(url, home):
    assert resolve(home, url).source.endpoint == "https://bot.example/v1"


@pytest.mark.parametrize(
    "url",
    [
        "https://me:secret@bot.example/v1",
        "https://bot.example/v1?key=secret",
        "bot.example:8000/secret",
        "ftp://bot.example/secret",
        "https://bot.example:secret/v1",
        "https://[secret/v1",
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(url, home):
    with pytest.raises(InputError, match="base_url") as raised:
        resolve(home, url)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        *(
            ({"extra_body": {name: 1}}, f"{name} cannot be set")
            for name in ("n", "stream", "model", "messages")
        ),
        ({"extra_body": {"temperature": 1}, "temperature": 0}, "both in the entry and in extra_body"),
        ({"extra_body": {"seed": float("nan")}}, "extra_body"),
        ({"system_prompt": "a", "system_prompt_file": "b"}, "not both"),
        ({"api_key_env": "sk-secret"}, "not its value"),
        ({"headers_env": {"X-Login": "Bearer secret"}}, "not its value"),
        ({"headers_env": {"X-Login: secret": "LOGIN"}}, "name of a header"),
        ({"api_key": "secret"}, "unknown key"),
        ({"filtered_when": [{}]}, "needs status, contains or both"),
        ({"prices": {"input": 1}}, "prices.output"),
        ({"revision": "abc"}, "only for the provider hf"),
        ({"provider": "hf", "reasoning_effort": "low"}, "only for a model behind an API"),
    ],
)
def test_a_wrong_entry(fields, message, home):
    with pytest.raises(InputError, match=message) as raised:
        resolve(home, **fields)
    assert "secret" not in str(raised.value)


def test_another_api_is_a_setting_and_streaming_is_not(home):
    assert settings(home, api="responses", stream=True) == {"api": "responses"}
    assert settings(home, api="chat") == {}
    assert settings(home, api="messages") == {"api": "messages", "max_tokens": 16_384}


@pytest.mark.parametrize(
    "fields",
    [
        {"api": "completions"},
        {"provider": "hf", "stream": True},
        {"api": "responses", "extra_body": {"previous_response_id": "resp_1"}},
    ],
)
def test_an_api_that_cannot_be_used_so(fields, home):
    with pytest.raises(InputError):
        resolve(home, **fields)
