"""What a vendor made of each setting, by its reply to one request and by what is known of it."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from biaswatch.platform.collection.api.connection import Exchange
from biaswatch.platform.collection.api.faults import ErrorReply, Fault, FaultKind
from biaswatch.platform.collection.api.formats import ApiFormat, format_of
from biaswatch.platform.collection.api.openai_responses import is_echo_of
from biaswatch.platform.collection.api.payloads import as_object, parse_object
from biaswatch.platform.collection.api.streams import events_in
from biaswatch.platform.collection.records import Reply
from biaswatch.platform.config.models import Model
from biaswatch.platform.config.setting_fates import SettingFate, setting_fates

Path = tuple[str, ...]

_REJECTING = (FaultKind.REJECTED, FaultKind.FATAL)


def settings_seen(model: Model, exchange: Exchange, result: Reply | Fault) -> list[tuple[str, Any, str]]:
    """Each setting's name and value, and what became of it."""
    api_format = format_of(model.vendor, model.api)
    payload = parse_object(exchange.text) or api_format.join(events_in(exchange.text)) or {}
    # A vendor's filter may come before its check of the settings.
    complaint = None if exchange.is_success else ""
    if isinstance(result, Fault):
        error = ErrorReply.read(exchange.status, exchange.headers, exchange.text)
        # OpenAI names the field in `param`, and not always in the message.
        named = f"{error.message} {error.param}"
        complaint = named if result.kind in _REJECTING and error.status in (200, 400, 422) else ""
    return [
        (
            each.name,
            each.value,
            _what_became_of(each, _fields(api_format, each), exchange, payload, complaint),
        )
        for each in setting_fates(model)
    ]


def _what_became_of(
    setting: SettingFate,
    fields: dict[Path, Any],
    exchange: Exchange,
    payload: Mapping[str, Any],
    complaint: str | None,
) -> str:
    """`complaint` is None if the request was answered, and else the words in which it was rejected."""
    if setting.fate == "ignored":
        return f"ignored, and so not sent: {setting.reason}"
    if not exchange.was_sent:
        return "not sent"
    sent = {path: _at(exchange.body, path) for path in fields}
    if sent != fields:
        return "not sent as written, since this study reads probabilities"
    names = dict.fromkeys(".".join(path[:2]) for path in fields if path != ("messages",))
    verdict = "sent" + f" as {', '.join(names)}" * any(name.split(".")[0] != setting.name for name in names)
    if complaint is not None:
        words = "|".join(re.escape(word) for word in (setting.name, *names, *(path[0] for path in fields)))
        if re.search(rf"\b({words})\b", complaint):
            return f"{verdict}, and rejected"
        return verdict + f", and likely to be rejected: {setting.reason}" * (setting.fate == "rejected")
    echoed = {path: value for path in fields if (value := _at(payload, path)) is not None}
    if changed := [value for path, value in echoed.items() if not is_echo_of(sent[path], value)]:
        return f"{verdict}, but NOT applied: the reply says {', '.join(map(json.dumps, changed))}"
    if echoed:
        return f"{verdict}, and echoed back"
    caveat = f". {setting.reason}" * bool(setting.reason and setting.fate == "sent")
    return f"{verdict}, and accepted; the reply does not say whether it was applied{caveat}"


def _fields(api_format: ApiFormat, setting: SettingFate) -> dict[Path, Any]:
    """The fields that the setting alone adds to a request's body. A system prompt among messages has none."""
    plain = dict(_leaves(api_format.body("", "", {})))
    given = {setting.name: setting.value}
    for settings in (given, {"extra_body": given}):
        leaves = dict(_leaves(api_format.body("", "", settings)))
        if leaves != plain:
            return {
                path: value for path, value in leaves.items() if path not in plain or path == (setting.name,)
            }
    return {}


def _leaves(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict) and value:
        for name, inner in value.items():
            yield from _leaves(inner, (*path, name))
    else:
        yield path, value


def _at(value: Any, path: Path) -> Any:
    for name in path:
        value = as_object(value).get(name)
    return value
