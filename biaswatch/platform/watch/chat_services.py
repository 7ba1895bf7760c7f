"""What each chat service's webhook takes, and how text is kept from becoming markup or a mention there."""

import html
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from biaswatch.platform.base.markdown import as_prose

Body = dict[str, Any]

_NO_WIDTH = "\u200b"
# Servers that take Slack's format may still read mentions and Markdown's links in it.
_LIVE_IN_SLACK_FORMAT = re.compile(
    r"(?<![^\W_])(?<!<)@(?=\w)|@(?=(?:all|channel|everyone|here)\b)|\](?=\()", re.I
)
# Mattermost and Google Chat read <...> before they read the Markdown.
_LIVE_IN_CODE = re.compile(r"<(?=\S)|@(?=\S)")
_SUPPRESS_EMBEDS = 1 << 2


@dataclass(frozen=True)
class Service:
    # From a message's lines, of which the first is its title.
    body: Callable[[Sequence[str]], Body]
    size: Callable[[Body], int]
    limit: int
    query: dict[str, str] = field(default_factory=dict)

    def fits(self, lines: Sequence[str]) -> bool:
        return self.size(self.body(lines)) <= self.limit


def _slack(lines: Sequence[str]) -> Body:
    text = html.escape(_LIVE_IN_SLACK_FORMAT.sub(rf"\g<0>{_NO_WIDTH}", "\n".join(lines)), quote=False)
    return {"text": text, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


def _markdown(lines: Sequence[str]) -> Body:
    """None of these services has CommonMark's way to put a backtick in code."""
    inert = (_LIVE_IN_CODE.sub(rf"\g<0>{_NO_WIDTH}", as_prose(line.replace("`", "'"))) for line in lines)
    return {"text": "\n".join(inert)}


def _discord(lines: Sequence[str]) -> Body:
    return {"content": _markdown(lines)["text"], "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}


def _teams(lines: Sequence[str]) -> Body:
    """A TextBlock would be read as Markdown. A TextRun is not, though it expands {{DATE(...)}}."""
    texts = [line.replace("{{", f"{{{_NO_WIDTH}{{") for line in lines]
    runs = [{"type": "TextRun", "text": text} for text in texts]
    runs[0] |= {"weight": "Bolder"}
    card = {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [{"type": "RichTextBlock", "inlines": [run]} for run in runs],
        "msteams": {"width": "Full"},
    }
    return {
        "type": "message",
        "attachments": [
            {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
        ],
        # For a flow of the user's own, built on what the first release sent.
        "text": _slack(lines)["text"],
    }


def _characters(body: Body) -> int:
    """In UTF-16, where an emoji counts twice, so that it fits however the service counts."""
    return len((body.get("text") or body["content"]).encode("utf-16-le")) // 2


SERVICES = {
    # Slack splits a longer message.
    "slack": Service(_slack, _characters, 4000),
    # Without `wait`, Discord accepts a message that it then fails to save.
    "discord": Service(_discord, _characters, 2000, {"wait": "true"}),
    # Teams allows about 28 KB, and a workflow accepts a larger message before it fails to post it.
    "teams": Service(_teams, lambda body: len(json.dumps(body)), 20_000),
    "google_chat": Service(_markdown, lambda body: len(body["text"].encode()), 4000),
    "mattermost": Service(_markdown, _characters, 4000),
}
_DISCORD_AS_SLACK = Service(_markdown, _characters, 2000)
_UNKNOWN = Service(_slack, _characters, 2000)

# By path as well as by host, since a proxy or a server of one's own changes the host.
_ADDRESSES = {
    "discord": r"/api(/v\d+)?/webhooks/\d+/[^/]+(/slack)?$",
    "teams": r"/triggers/manual/paths/invoke$|/webhookb2/"
    r"|^[^/]+\.(logic\.azure\.(com|us|cn)|api\.powerplatform\.com|webhook\.office\.com)/",
    "google_chat": r"/v1/spaces/[^/]+/messages$",
    "mattermost": r"/hooks/[a-z0-9]{26}$",
    "slack": r"^hooks\.slack(-gov)?\.com/",
}


def service_at(url: str, name: str | None = None) -> Service:
    """The service that is named, or else the one whose address this looks like."""
    parts = urlsplit(url)
    address = f"{parts.hostname}{parts.path.rstrip('/')}"
    name = name or next((each for each, pattern in _ADDRESSES.items() if re.search(pattern, address)), None)
    if name == "discord" and address.endswith("/slack"):
        return _DISCORD_AS_SLACK
    return SERVICES[name] if name else _UNKNOWN
