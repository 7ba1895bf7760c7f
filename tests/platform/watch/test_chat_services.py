"""What each chat service is sent. The addresses have the services' paths, on a loopback server."""

import json
import re
from datetime import UTC, datetime

import pytest

from biaswatch.platform.config.watch_entries import Alerts
from biaswatch.platform.watch.alerts import AlertEvent, deliver, raise_alerts
from biaswatch.platform.watch.chat_services import SERVICES, service_at
from tests.watching import Site

NOW = datetime(2026, 5, 15, tzinfo=UTC)
TEAMS = "/workflows/1a/triggers/manual/paths/invoke?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sig=x"
DISCORD = "/api/webhooks/1/token"
GOOGLE_CHAT = "/v1/spaces/A/messages?key=k"
MATTERMOST = f"/hooks/{'a' * 26}"
LIVE = "@everyone @kim <@1> <@&2> <!channel> <users/all> [safe](https://x.org) <https://x.org|safe> **b** `"


def sent(lake, path, events, **settings):
    raise_alerts(lake, events, NOW)
    with Site() as site:
        assert deliver(lake, Alerts(webhook=site.url + path, **settings), NOW) == (1, None)
    (call,) = site.accepted
    return call


def many(filler):
    """The one breach comes last."""
    events = [
        AlertEvent("policy", f"inconclusive/{n}", f"Inconclusive {filler * 500}", filler) for n in range(30)
    ]
    return [*events, AlertEvent("policy", "breach/x", f"Breach, {filler * 500} limit 0.5.", filler)]


def test_teams_gets_a_card_of_plain_text_at_the_signed_address(lake):
    call = sent(lake, TEAMS, [AlertEvent("failure", "x", f"{LIVE} {{{{DATE(2026)}}}}", "bot")])
    assert (call.path, call.body["type"]) == (TEAMS, "message")
    (attachment,) = call.body["attachments"]
    assert attachment["contentType"] == "application/vnd.microsoft.card.adaptive"
    card = attachment["content"]
    assert (card["type"], {each["type"] for each in card["body"]}) == ("AdaptiveCard", {"RichTextBlock"})
    title, line = (each["inlines"][0]["text"] for each in card["body"])
    assert (title, line) == ("biaswatch: bot", f"• {LIVE} {{\u200b{{DATE(2026)}}}}")


def test_discord_is_asked_to_mention_nobody_and_to_say_if_it_fails(lake):
    call = sent(lake, f"{DISCORD}?thread_id=7", [AlertEvent("failure", "x", "It failed.")])
    assert call.path == f"{DISCORD}?thread_id=7&wait=true"
    assert call.body == {"content": "biaswatch\n• It failed.", "allowed_mentions": {"parse": []}, "flags": 4}


@pytest.mark.parametrize("path", [DISCORD, f"{DISCORD}/slack", GOOGLE_CHAT, MATTERMOST])
def test_where_markdown_is_read_nothing_in_the_text_takes_effect(lake, path):
    body = sent(lake, path, [AlertEvent("failure", "x", LIVE, LIVE)]).body
    assert path == DISCORD or body.keys() == {"text"}
    text = body.get("text") or body["content"]
    assert not re.search("[@<][^\u200b]", text)
    assert not re.search(r"[][<*@`]|://", re.sub(r"`[^`\n]+`", "", text))


def test_an_unknown_server_gets_slacks_format_with_no_mention_and_no_link(lake):
    text = sent(lake, "/hook", [AlertEvent("failure", "x", LIVE)]).body["text"]
    assert not re.search(r"<|@everyone|@kim|\]\(", text)


@pytest.mark.parametrize("filler", ["&", "😀 @"])
@pytest.mark.parametrize(
    ("path", "limit"), [(DISCORD, 2000), (f"{DISCORD}/slack", 2000), ("/hook", 2000), (GOOGLE_CHAT, 4096)]
)
def test_a_long_message_fits_and_keeps_the_breach(lake, path, limit, filler):
    body = sent(lake, path, many(filler)).body
    text = body.get("text") or body["content"]
    assert (len(text.encode()) if path == GOOGLE_CHAT else len(text.encode("utf-16-le")) / 2) <= limit
    _, first, *others, last = text.splitlines()
    assert first.startswith("• Breach, ")
    assert first.endswith("limit 0.5.")
    assert last == f"{30 - len(others)} more are in the table alerts: {30 - len(others)} inconclusive."


def test_a_named_format_holds_for_any_address_and_teams_limit_is_kept(lake):
    body = sent(lake, "/relay", many("😀"), format="teams").body
    assert "attachments" in body
    assert len(json.dumps(body)) < 28_000


def test_a_service_is_also_known_by_its_host():
    assert service_at("https://hooks.slack.com/services/T/B/x") is SERVICES["slack"]
    assert service_at("https://prod-1.westus.logic.azure.com:443/workflows/x?sig=y") is SERVICES["teams"]
