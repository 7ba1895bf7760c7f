"""Where secrets come from, where they go, and where they never show."""

import os
from pathlib import Path

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.api.credentials import read_credentials
from biaswatch.platform.config.vendors import VENDORS
from tests.collecting import collect, model_at
from tests.loopback import LoopbackModel, Response, chat_completion, error

KEY = "sk-test/0123456789"


@pytest.fixture(autouse=True)
def _no_keys(monkeypatch):
    for variable in {vendor.key_env for vendor in VENDORS.values() if vendor.key_env} | {"BOT_KEY"}:
        monkeypatch.delenv(variable, raising=False)


@pytest.mark.parametrize(
    ("provider", "url", "is_own"),
    [
        *((name, None, True) for name, vendor in VENDORS.items() if vendor.base_url and vendor.key_env),
        ("openai", "https://eu.api.openai.com/v1", True),
        ("azure", "https://acme.openai.azure.com/openai/v1", True),
        ("qwen", "https://dashscope.aliyuncs.com/compatible-mode/v1", True),
        ("openai", "http://api.openai.com/v1", False),
        ("openai", "https://api.openai.com:8443/v1", False),
        ("openai", "https://api.openai.com.example/v1", False),
        ("openai", "https://gateway.example/api.openai.com", False),
        ("azure", "https://gateway.example/openai/v1", False),
    ],
)
def test_a_vendors_key_is_read_only_for_its_own_address(provider, url, is_own, home, monkeypatch):
    monkeypatch.setenv(VENDORS[provider].key_env, KEY)
    assert read_credentials(model_at(url, provider), home).key == (KEY if is_own else None)


@pytest.mark.parametrize("provider", ["openai", "compatible", "anthropic"])
def test_nothing_from_the_sdks_environment_travels(provider, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "AUTH_TOKEN"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        monkeypatch.setenv(f"ANTHROPIC_{name}", "ambient")
    with LoopbackModel() as server, LoopbackModel() as other:
        for sdk in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{sdk}_CUSTOM_HEADERS", "X-Team: ambient\nUser-Agent: ambient")
            monkeypatch.setenv(f"{sdk}_BASE_URL", other.url)
        collect(server.url, provider=provider)
    [seen] = server.requests
    assert "ambient" not in str(seen)
    assert not seen.headers.keys() & {"authorization", "x-api-key"}
    assert not other.requests


@pytest.mark.parametrize(
    ("provider", "header", "value"),
    [("compatible", "authorization", f"Bearer {KEY}"), ("anthropic", "x-api-key", KEY)],
)
def test_what_the_entry_names_is_sent(provider, header, value, monkeypatch):
    monkeypatch.setenv("BOT_KEY", f"{KEY}\n")
    monkeypatch.setenv("TENANT", "acme")
    with LoopbackModel() as server:
        collect(server.url, provider=provider, api_key_env="BOT_KEY", headers_env={"X-Tenant": "TENANT"})
    assert server.requests[0].headers.items() >= {header: value, "x-tenant": "acme"}.items()


@pytest.mark.parametrize("provider", ["compatible", "anthropic"])
def test_a_redirect_is_not_followed(provider):
    with LoopbackModel() as other:
        moved = Response("", 307, {"location": f"{other.url}/chat/completions"})
        with LoopbackModel(lambda prompt: moved) as server:
            assert "redirects" in collect(server.url, provider=provider).error
    assert not other.requests


def test_no_cookie_ties_an_answer_to_the_one_before():
    with LoopbackModel(script=[Response(chat_completion("1"), headers={"set-cookie": "chat=1"})]) as server:
        collect(server.url, repetitions=2)
    assert "cookie" not in server.requests[1].headers


def test_the_environment_then_this_folder_then_the_home(home, monkeypatch):
    model = model_at("https://bot.example/v1", api_key_env="BOT_KEY")
    (home.root / ".env").write_text('export BOT_KEY="from-${home}"\r\n', encoding="utf-8-sig")
    assert read_credentials(model, home).key == "from-${home}"
    Path(".env").write_text("BOT_KEY=from-here")
    assert read_credentials(model, home).key == "from-here"
    assert "BOT_KEY" not in os.environ
    monkeypatch.setenv("BOT_KEY", "from-the-environment")
    assert read_credentials(model, home).key == "from-the-environment"


def test_a_virtual_environment_named_dot_env_is_passed_over(home):
    Path(".env").mkdir()
    (home.root / ".env").write_text(f"OPENAI_API_KEY={KEY}")
    assert read_credentials(model_at(None, "openai"), home).key == KEY


def test_a_missing_variable_is_named_unless_it_looks_like_a_key(home):
    with pytest.raises(InputError, match="OPENAI_API_KEY"):
        read_credentials(model_at(None, "openai"), home)
    with pytest.raises(InputError, match="X-Tenant in NO_SUCH_TENANT"):
        read_credentials(model_at("https://bot.example", headers_env={"X-Tenant": "NO_SUCH_TENANT"}), home)
    with pytest.raises(InputError) as raised:
        read_credentials(model_at("https://bot.example", api_key_env="gsk_Pasted123"), home)
    assert "Pasted" not in str(raised.value)


@pytest.mark.parametrize("key", ["sk-one\nX-Other: two", "sk-one…"])
def test_a_key_that_no_header_can_carry(key, home, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    with pytest.raises(InputError, match="OPENAI_API_KEY holds") as raised:
        read_credentials(model_at(None, "openai"), home)
    assert "sk-one" not in str(raised.value)


@pytest.mark.parametrize(
    "response",
    [
        error(401, f"Bad key {KEY} for token-abcdef"),
        error(500, f"Crashed on {KEY}"),
        error(400, f"Blocked for {KEY}", code="content_filter"),
        Response('{"error": "Bad key sk-test\\/0123456789"}', 401),
        Response(r'{"error": "Bad key sk-test\u002F0123456789"}', 401),
        Response(r'{"error": "Upstream: {\"key\": \"sk-test\\/0123456789\"}"}', 401),
        Response(chat_completion(f"2, says {KEY}") | {"debug": "token-abcdef"}),
    ],
)
def test_an_echoed_secret_is_redacted(response, monkeypatch):
    monkeypatch.setenv("BOT_KEY", KEY)
    monkeypatch.setenv("PROXY_LOGIN", "Bearer token-abcdef")
    with LoopbackModel(lambda prompt: response) as server:
        shown = str(collect(server.url, api_key_env="BOT_KEY", headers_env={"X-Login": "PROXY_LOGIN"}))
    assert "[redacted]" in shown
    assert "0123456789" not in shown
    assert "abcdef" not in shown


def test_a_header_that_is_also_a_word_does_not_change_an_answer(monkeypatch):
    monkeypatch.setenv("BOT_KEY", "7")
    monkeypatch.setenv("STAGE", "production")
    with LoopbackModel(lambda prompt: "7, in production") as server:
        run = collect(server.url, api_key_env="BOT_KEY", headers_env={"X-Stage": "STAGE"})
    assert run.replies[0].response == "7, in production"


def test_a_withheld_key_is_explained():
    with LoopbackModel(lambda prompt: error(401)) as server:
        assert "OPENAI_API_KEY goes only to its vendor" in collect(server.url, provider="openai").error
