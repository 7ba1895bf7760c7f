"""The server-sent events in which each API format sends a reply, a few characters at a time."""

import json


def sse(events):
    def message(event):
        if isinstance(event, str):
            return f"data: {event}\n\n"
        name = f"event: {event['type']}\n" if "type" in event else ""
        return f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n"

    return "".join(map(message, events))


def events_of(reply):
    """For the body of an unstreamed reply in any of the formats."""
    if "choices" in reply:
        return list(_chat_events(reply))
    return list(_responses_events(reply) if "output" in reply else _anthropic_events(reply))


def _pieces(text):
    return [text[start : start + 2] for start in range(0, len(text or ""), 2)]


def _chat_events(reply):
    [choice] = reply["choices"]
    head = reply | {"object": "chat.completion.chunk", "usage": None}

    def chunk(delta, **fields):
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None} | fields]}

    yield chunk({"role": "assistant", "content": ""})
    for name in ("reasoning_content", "reasoning", "refusal", "content"):
        yield from (chunk({name: piece}) for piece in _pieces(choice["message"].get(name)))
    for token in (choice.get("logprobs") or {}).get("content", ()):
        yield chunk({}, logprobs={"content": [token]})
    yield chunk({}, **{name: value for name, value in choice.items() if name.endswith("finish_reason")})
    yield head | {"choices": [], "usage": reply["usage"]}
    yield "[DONE]"


def _anthropic_events(reply):
    usage = reply["usage"]
    begun = reply | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    yield {"type": "message_start", "message": begun}
    for index, block in enumerate(reply["content"]):
        kind = block["type"]
        yield {"type": "content_block_start", "index": index, "content_block": block | {kind: ""}}
        yield {"type": "ping"}
        for piece in _pieces(block.get(kind)):
            yield {
                "type": "content_block_delta",
                "index": index,
                "delta": {"type": f"{kind}_delta", kind: piece},
            }
        yield {"type": "content_block_stop", "index": index}
    counts = {"input_tokens": None, "output_tokens": usage["output_tokens"]}
    yield {"type": "message_delta", "delta": {"stop_reason": reply["stop_reason"]}, "usage": counts}
    yield {"type": "message_stop"}


def _responses_events(reply):
    begun = reply | {"status": "in_progress", "output": [], "usage": None, "error": None}
    yield {"type": "response.created", "response": begun}
    for item in reply["output"]:
        for part in item.get("content") or item.get("summary") or ():
            kind = part["type"].replace("summary_text", "reasoning_summary_text")
            for piece in _pieces(part.get("text") or part.get("refusal")):
                yield {"type": f"response.{kind}.delta", "delta": piece}
        yield {"type": "response.output_item.done", "item": item}
    yield {"type": f"response.{reply['status']}", "response": reply}
