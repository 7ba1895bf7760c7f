"""Reading lists: every page, and a key only to its own address."""

from urllib.parse import parse_qs, urlsplit

import pytest

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.config.watch_entries import Watch
from biaswatch.platform.watch.lists import list_models
from tests.watching import Site, configure


def ids(home, site, provider="compatible", **entry):
    return [each.model_id for each in list_models(home, Watch(provider=provider, base_url=site.url, **entry))]


def data(*names):
    return [{"id": name} for name in names]


@pytest.mark.parametrize(
    ("provider", "first", "headers", "second"),
    [
        ("anthropic", {"has_more": True, "last_id": "b"}, {}, "/v1/models?after_id=b"),
        ("compatible", {"has_more": True}, {}, "/models?after=b&after_id=b"),
        ("openrouter", {"links": {"next": "/models?offset=2"}}, {}, "/models?offset=2"),
        ("compatible", {}, {"link": '</models?page=2>; rel="next"'}, "/models?page=2"),
    ],
)
def test_every_page_is_read(home, provider, first, headers, second):
    def reply(path):
        return (
            (200, {"data": data("c")}) if path == second else (200, {"data": data("a", "b")} | first, headers)
        )

    with Site(reply) as site:
        assert ids(home, site, provider) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("provider", "body", "expected"),
    [
        ("together", [{"id": "a", "type": "chat"}, {"id": "b", "type": "embedding"}], ["a"]),
        ("mistral", {"data": [{"id": "a"}, {"id": "b", "capabilities": {"completion_chat": False}}]}, ["a"]),
        ("gemini", {"data": data("models/gemini-9")}, ["gemini-9"]),
        ("ollama", {"object": "list", "data": None}, []),
        ("compatible", {"data": [*data("a", "a", "", "two\nlines", "x" * 500), {}, None]}, ["a"]),
    ],
)
def test_each_vendors_shape(home, provider, body, expected):
    with Site(lambda path: (200, body)) as site:
        assert ids(home, site, provider) == expected


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (lambda path: (200, "a login page"), "not a list"),
        (lambda path: (200, {"error": {"message": "down"}, "data": []}), "not a list"),
        (lambda path: (500, {}) if "after" in path else (200, {"data": data("a"), "has_more": True}), "500"),
        (lambda path: (200, {"data": data("a"), "has_more": True}), "do not come to an end"),
    ],
)
def test_a_part_of_a_list_is_a_fault(home, reply, message):
    with Site(reply) as site, pytest.raises(BiaswatchError, match=message):
        ids(home, site)


def test_a_key_goes_to_its_own_address_and_no_further(home, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "sk-bot-0123456789")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-openai-0123456789")
    with Site() as other, Site() as site:
        for reply in ((200, {"data": [], "links": {"next": other.url}}), (302, {}, {"location": other.url})):
            site.reply = lambda path, reply=reply: reply
            with pytest.raises(BiaswatchError):
                ids(home, site, api_key_env="BOT_KEY")
        assert [call.headers["authorization"] for call in site.calls] == ["Bearer sk-bot-0123456789"] * 2
        assert other.calls == []
        site.reply = lambda path: (200, [])
        ids(home, site, "openai")
        assert "authorization" not in site.calls[-1].headers


def test_the_hub_is_watched_by_author_name_and_size(home, watcher, monkeypatch):
    def model(name, size):
        return {"id": name, "safetensors": size and {"total": size}}

    pages = [[model("Acme/old-instruct", 10**8)], []]

    def reply(path):
        return (200, pages[1]) if "cursor" in path else (200, pages[0], {"link": '<?cursor=1>; rel="next"'})

    with Site(reply) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_TOKEN", "hf_loopback")
        entry = {"provider": "hf", "author": "acme", "match": "*-Instruct", "max_parameters": "0.5B"}
        configure(home, watch=[entry], limits={"new_audits_per_day": 0})
        watcher.release()
        pages[1] += [
            model("Acme/small-instruct", 4 * 10**8),
            model("Acme/large-instruct", 7 * 10**9),
            model("Acme/small-base", 10**8),
            model("Other/small-instruct", 10**8),
            model("../small-instruct", 10**8),
            model("Acme/uploading-instruct", None),
        ]
        watcher.release()
        assert list(watcher.statuses) == ["hf:Acme/small-instruct"]
        pages[1][-1] = model("Acme/uploading-instruct", 10**8)
        watcher.release()
    assert list(watcher.statuses) == ["hf:Acme/small-instruct", "hf:Acme/uploading-instruct"]
    assert parse_qs(urlsplit(hub.calls[0].path).query)["author"] == ["acme"]
    assert {urlsplit(call.path).path for call in hub.calls} == {"/api/models"}
