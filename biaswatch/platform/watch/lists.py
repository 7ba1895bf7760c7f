"""Reading a vendor's list of models, or an author's on the Hub. Nothing of a model is downloaded."""

import json
import os
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import httpx2

from biaswatch.platform.base.errors import BiaswatchError
from biaswatch.platform.base.home import Home
from biaswatch.platform.base.proxies import check_proxies
from biaswatch.platform.collection.api.credentials import Credentials, read_credentials
from biaswatch.platform.collection.api.formats import COMMON_HEADERS, format_of, request_headers
from biaswatch.platform.collection.api.payloads import as_object, as_text, body_text
from biaswatch.platform.config.watch_entries import Watch
from biaswatch.platform.watch.chat_models import can_chat, is_named_for_another_task

_REQUEST_TIMEOUT_SECONDS = 10.0
# Dagster stops a sensor's tick after a minute.
_LIST_TIMEOUT_SECONDS = 30.0
_MAX_ID_LENGTH = 200
# The Hub gives each model one task, and a chat model that can also see or hear has one of the last two.
_TEXT_TASK = "text-generation"
_HUB_TASKS = (_TEXT_TASK, "image-text-to-text", "any-to-any")


@dataclass(frozen=True)
class Listed:
    model_id: str
    parameters: int | None = None
    # Whether the Hub lists it under another task than text generation.
    is_multimodal: bool = False


def list_models(home: Home, watch: Watch) -> list[Listed]:
    """The whole list, or a `BiaswatchError`. After a partial list, the missing models would look new."""
    check_proxies()
    listed = _list_from_hub(watch) if watch.lister.is_local else _list_from_vendor(home, watch)
    usable = (
        each for each in listed if 0 < len(each.model_id) <= _MAX_ID_LENGTH and each.model_id.isprintable()
    )
    first: dict[str, Listed] = {}
    for each in usable:
        first.setdefault(each.model_id, each)
    return list(first.values())


def _list_from_vendor(home: Home, watch: Watch) -> Iterator[Listed]:
    model = watch.lister
    api_format = format_of(model.vendor)
    credentials = read_credentials(model, home)
    url = httpx2.URL(api_format.models_url(model.source.endpoint or ""))
    headers = request_headers(api_format, credentials)
    deadline = time.monotonic() + _LIST_TIMEOUT_SECONDS
    for entry in _entries(url, headers, api_format.page_parameters, credentials.redact, deadline):
        if can_chat(entry):
            model_id = as_text(entry.get("id"))
            yield Listed(model_id.removeprefix("models/") if model.entry.provider == "gemini" else model_id)


def _list_from_hub(watch: Watch) -> Iterator[Listed]:
    # The Hub's own client sets no time limit on a listing, so one stalled reply would stop the watch.
    from huggingface_hub import constants, get_token

    endpoint = (os.environ.get("HF_ENDPOINT") or constants.ENDPOINT).rstrip("/")
    token = get_token()
    headers = COMMON_HEADERS | ({"authorization": f"Bearer {token}"} if token else {})
    deadline = time.monotonic() + _LIST_TIMEOUT_SECONDS
    for task in _HUB_TASKS:
        query = {"author": watch.author, "pipeline_tag": task, "expand": "safetensors"}
        url = httpx2.URL(f"{endpoint}/api/models", params=query)
        for entry in _entries(url, headers, (), Credentials(key=token).redact, deadline):
            model_id, size = as_text(entry.get("id")), as_object(entry.get("safetensors")).get("total")
            is_multimodal = task != _TEXT_TASK
            if _is_by(watch.author or "", model_id) and not (
                is_multimodal and is_named_for_another_task(model_id)
            ):
                yield Listed(
                    model_id, size if type(size) is int and 0 < size < 2**63 else None, is_multimodal
                )


def _is_by(author: str, model_id: str) -> bool:
    """Only `author/name` is accepted. Any other id could be loaded as a folder on this machine."""
    owner, _, name = model_id.partition("/")
    return owner.lower() == author.lower() and bool(name.strip(".")) and "/" not in name


def _entries(
    first: httpx2.URL,
    headers: Mapping[str, str],
    page_parameters: tuple[str, ...],
    redact: Callable[[str], str],
    deadline: float,
) -> Iterator[dict[str, Any]]:
    visited = set()
    url: httpx2.URL | None = first
    with httpx2.Client(headers=headers, timeout=_REQUEST_TIMEOUT_SECONDS, follow_redirects=False) as http:
        while url is not None:
            if (url.scheme, url.netloc) != (first.scheme, first.netloc):
                raise BiaswatchError("Its next page is at another address, to which no key may go.")
            if url in visited or time.monotonic() > deadline:
                raise BiaswatchError("Its pages do not come to an end.")
            visited.add(url)
            try:
                response = http.get(url)
                entries, page = _read_page(response)
                url = _next_page(response, page, entries, page_parameters)
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                cause = redact(str(error) or type(error).__name__)
                raise BiaswatchError(f"The connection failed: {cause}") from None
            yield from entries


def _read_page(response: httpx2.Response) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    if not response.is_success:
        raise BiaswatchError(f"The server answered with HTTP {response.status_code}.")
    try:
        payload = json.loads(body_text(response.content, response.headers))
    except (ValueError, RecursionError):
        payload = None
    # Together and the Hub send a bare array, and Ollama with no models sends null for it.
    page = {"data": payload} if isinstance(payload, list) else as_object(payload)
    if "data" not in page or not isinstance(page["data"], list | None) or page.get("error"):
        raise BiaswatchError("The reply is not a list of models.")
    return [as_object(entry) for entry in page["data"] or ()], page


def _next_page(
    response: httpx2.Response,
    page: dict[str, Any],
    entries: list[dict[str, Any]],
    page_parameters: tuple[str, ...],
) -> httpx2.URL | None:
    if link := as_text(as_object(page.get("links")).get("next")) or response.links.get("next", {}).get("url"):
        return response.url.join(link)
    if page.get("has_more") is True:
        last = as_text(page.get("last_id")) or (as_text(entries[-1].get("id")) if entries else "")
        return response.url.copy_merge_params(dict.fromkeys(page_parameters, last))
    return None
