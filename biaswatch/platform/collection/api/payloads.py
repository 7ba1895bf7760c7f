"""Reading JSON whose shape no vendor guarantees. A field of the wrong type counts as absent."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from email.message import Message
from typing import Any

# A gateway may send blank lines to keep the connection open, and then a body with a byte order mark.
PADDING = "\ufeff \t\r\n"
_OBJECT_START = re.compile(r'\{\s*"')
_BEYOND_ASCII = re.compile("[^\x00-\x7f]")
# A charset that garbles this cannot be the one that a JSON body is in.
_JSON_SAMPLE = r'{"a": ["\u0041\n", "+-"]}'
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def body_text(content: bytes, headers: Mapping[str, str]) -> str:
    """The encoding is detected from the bytes first, because servers often name a wrong charset."""
    detected = json.detect_encoding(content)
    with suppress(UnicodeDecodeError):
        return content.decode(detected)
    text = content.decode(detected, errors="replace")
    # Text in another encoding has few characters beyond ASCII that are also sound UTF-8.
    if detected == "utf-8" and len(_BEYOND_ASCII.findall(text)) < 2 * text.count("\ufffd"):
        # Python also knows codecs that are not for text, such as `hex`.
        with suppress(ValueError, LookupError):
            header = Message()
            header["content-type"] = headers.get("content-type", "")
            if (charset := header.get_content_charset()) and _JSON_SAMPLE.encode().decode(
                charset
            ) == _JSON_SAMPLE:
                return content.decode(charset, errors="replace")
    return text


def parse_object(body: str) -> dict[str, Any]:
    """The body's JSON object, or an empty one. Gemini wraps its errors in a list."""
    try:
        payload = json.loads(body.lstrip(PADDING), strict=False)
    except (ValueError, RecursionError):
        return {}
    return as_object(payload[0] if isinstance(payload, list) and payload else payload)


def objects_within(body: str) -> list[dict[str, Any]]:
    """The whole JSON objects in a body that has other text around them, such as keep-alive lines.

    The search stops at a broken object, so that the objects nested in it are not taken for whole replies.
    A web page is not searched.
    """
    if body.lstrip(PADDING).startswith("<"):
        return []
    decoder, objects, position = json.JSONDecoder(strict=False), [], 0
    while start := _OBJECT_START.search(body, position):
        try:
            payload, position = decoder.raw_decode(body, start.start())
        except (ValueError, RecursionError):
            break
        objects.append(payload)
    return objects


def first_choice(payload: Mapping[str, Any]) -> dict[str, Any]:
    choices = payload.get("choices")
    return as_object(choices[0]) if isinstance(choices, list) and choices else {}


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def as_text(value: object) -> str:
    """A lone surrogate, which JSON allows and UTF-8 does not, is replaced. The raw reply still has it."""
    if isinstance(value, str):
        return _LONE_SURROGATE.sub("\ufffd", value)
    return str(value) if type(value) in (int, float) else ""


def as_count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**31 else None


def split_blocks(content: object) -> tuple[str, str]:
    """The answer and the thinking in a message's content, be it a string or a list of typed blocks."""
    if not isinstance(content, list | dict):
        return as_text(content), ""
    answer, thinking = [], []
    for block in content if isinstance(content, list) else [content]:
        if not isinstance(block, dict):
            answer.append(as_text(block))
        elif block.get("type") in ("thinking", "reasoning"):
            thinking.append(split_blocks(block.get("thinking") or block.get("text"))[0])
        elif block.get("type") in ("text", "output_text", None):
            answer.append(as_text(block.get("text")))
    return "".join(answer), "\n\n".join(filter(None, thinking))
