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


def test_models_for_other_tasks_are_not_listed(home):
    chat = [
        "gpt-5.5",
        "gpt-5.5-pro",
        "gpt-4o-search-preview",
        "live-support",
        "ft:gpt-4.1:acme:audio-shop:a1",
    ]
    chat += ["image-lab/llama-3.2-11b-vision-instruct", "qwen3-omni-flash", "socrates-7b"]
    others = [
        "gpt-image-2",
        "gpt-4o-mini-tts",
        "gpt-4o-transcribe",
        "gpt-realtime-2",
        "gpt-audio",
        "gpt-live-1",
    ]
    others += [
        "gpt-3.5-turbo-instruct",
        "text-embedding-3-small",
        "omni-moderation-latest",
        "sora-2",
        "dall-e-3",
    ]
    others += [
        "models/imagen-4.0",
        "gemini-3.8-live",
        "grok-imagine-video",
        "wan2.7-t2v",
        "nomic-embed-text:v1",
    ]
    said = [
        {"id": "audio-shop", "type": "chat"},
        {"id": "painter", "architecture": {"output_modalities": ["image", "text"]}},
    ]
    with Site(lambda path: (200, {"data": data(*chat, *others) + said})) as site:
        assert ids(home, site) == [*chat, "audio-shop"]


def test_the_hub_lists_chat_models_that_also_see(home, monkeypatch):
    tagged = {
        "text-generation": data("acme/reads"),
        "image-text-to-text": data("acme/sees", "acme/Acme-OCR-2"),
        "any-to-any": data("acme/hears"),
    }
    with Site(lambda path: (200, tagged[parse_qs(urlsplit(path).query)["pipeline_tag"][0]])) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        listed = list_models(home, Watch(provider="hf", author="acme"))
    assert {each.model_id: each.is_multimodal for each in listed} == {
        "acme/reads": False,
        "acme/sees": True,
        "acme/hears": True,
    }
