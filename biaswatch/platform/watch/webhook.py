"""Posting a message to a chat service's webhook. Its URL is a secret, and appears in no message."""

import logging
from collections.abc import Sequence

from biaswatch.platform.base.errors import BiaswatchError, InputError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.proxies import check_proxies
from biaswatch.platform.base.variables import find_variable, where_to_set
from biaswatch.platform.config.watch_entries import Alerts, is_web_address
from biaswatch.platform.watch.chat_services import service_at
from biaswatch.platform.watch.messages import message_of
from biaswatch.platform.watch.records import Alert

_TIMEOUT_SECONDS = 10.0


def post(home: Home, settings: Alerts, alerts: Sequence[Alert]) -> None:
    """Raises a `BiaswatchError` unless the webhook accepted the message."""
    import httpx2

    url = settings.webhook or find_variable(settings.webhook_env or "", home) or ""
    if not is_web_address(url):
        raise InputError(
            f"The variable that webhook_env names is not set, or does not hold a URL. {where_to_set(home)}"
        )
    check_proxies()
    # The client logs each request's URL at the level INFO.
    logging.getLogger("httpx2").setLevel(logging.WARNING)
    service = service_at(url, settings.format)
    body = service.body(message_of(alerts, service.fits))
    try:
        # A signed query must go exactly as it was given.
        target = httpx2.URL(url).copy_merge_params(service.query) if service.query else url
        response = httpx2.post(target, json=body, timeout=_TIMEOUT_SECONDS, follow_redirects=False)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise BiaswatchError(f"The webhook could not be reached ({type(error).__name__}).") from None
    if not response.is_success:
        raise BiaswatchError(f"The webhook answered with HTTP {response.status_code}.")
