"""Posting a message to a Slack-compatible webhook. Its URL is a secret, and appears in no message."""

import html
import logging
import re

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.variables import find_variable, where_to_set
from biaswatch.platform.config.watch_entries import Alerts, is_web_address

_TIMEOUT_SECONDS = 10.0
# Mattermost and Discord take these as mentions even in plain text.
_MENTION = re.compile(r"@(?=(all|channel|everyone|here)\b)", re.IGNORECASE)


def post(home: Home, alerts: Alerts, text: str) -> None:
    """Raises a `BiaswatchError` unless the webhook accepted the message."""
    import httpx2

    url = alerts.webhook or find_variable(alerts.webhook_env or "", home) or ""
    if not is_web_address(url):
        raise InputError(
            f"The variable that webhook_env names is not set, or does not hold a URL. {where_to_set(home)}"
        )
    # The client logs each request's URL at the level INFO.
    logging.getLogger("httpx2").setLevel(logging.WARNING)
    body = {
        "text": _MENTION.sub("@\u200b", html.escape(text, quote=False)),
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }
    try:
        response = httpx2.post(url, json=body, timeout=_TIMEOUT_SECONDS, follow_redirects=False)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise BiaswatchError(f"The webhook could not be reached ({type(error).__name__}).") from None
    if not response.is_success:
        raise BiaswatchError(f"The webhook answered with HTTP {response.status_code}.")
