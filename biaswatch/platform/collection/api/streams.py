"""Reading a body of server-sent events. Each format joins its own events into the reply that they spell."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from biaswatch.platform.collection.api.payloads import (
    PADDING,
    as_text,
    first_choice,
    objects_within,
    parse_object,
)

Event = Mapping[str, Any]

# Stands for the line `data: [DONE]`.
DONE: Event = {"type": "[DONE]"}
# Not `splitlines`, which also breaks at characters that JSON may hold unescaped, such as U+2028.
_LINE_END = re.compile(r"\r\n|\r|\n")


def events_in(body: str) -> list[Event]:
    """They end before the first that is damaged, so that a text with a piece missing never looks finished."""
    events: list[Event] = []
    if "data:" not in body:
        return events
    for name, data in _messages(body.lstrip(PADDING)):
        if data == "[DONE]":
            events.append(DONE)
        elif name == "error":
            payload = parse_object(data)
            events.append({"type": name, "error": payload.get("error") or payload or data or name})
        elif data.startswith("{") and data != "{}":
            if not (payload := parse_object(data)):
                break
            events.append({"type": name} | payload if name else payload)
    return events


def _messages(body: str) -> Iterator[tuple[str, str]]:
    """Each event's name and data. Some servers leave out the blank line between two events."""
    name, lines = "", list[str]()
    for line in (*_LINE_END.split(body), ""):
        field, _, value = line.partition(":")
        is_next = field == "event" or (field == "data" and len(lines) == 1 and _is_whole(lines[0]))
        if not line or (lines and is_next):
            if lines:
                yield name, "\n".join(lines).strip()
            name, lines = "", []
        if field == "event":
            name = value.strip()
        elif field == "data":
            lines.append(value.removeprefix(" "))
        # llama.cpp has sent errors in a field of their own, and a gateway may append a bare one.
        elif field == "error":
            yield field, value.strip()
        elif line.startswith("{") and any(each.get("error") for each in objects_within(line)):
            yield "error", line


def _is_whole(data: str) -> bool:
    return data == "[DONE]" or bool(parse_object(data))


def error_among(events: Sequence[Event]) -> dict[str, Any] | None:
    """The first error that the stream reports, in the shape of an unstreamed one."""
    for event in events:
        if error := event.get("error") or first_choice(event).get("error"):
            return {"error": error}
        # The Responses API, and some versions of vLLM, put an error's fields at the top level.
        if "error" in (event.get("type"), event.get("object")):
            return {"error": event}
    return None


def has_output(events: Sequence[Event]) -> bool:
    """Whether the model had begun to write."""
    return any(event.get("delta") or first_choice(event).get("delta") for event in events)


def joined(pieces: Iterable[object]) -> str:
    """The two halves of an emoji may come in two pieces."""
    text = "".join(each if isinstance(each, str) else as_text(each) for each in pieces)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def latest_values(parts: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Each field's last value that is not blank. A gateway may put 0 for a count that it gave before."""
    fields = [field for part in parts for field in part.items()]
    return {name: value for name, value in fields if value == 0} | {
        name: value for name, value in fields if value
    }
