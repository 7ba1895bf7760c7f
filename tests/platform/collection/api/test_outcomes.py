"""Each vendor's way of answering, reasoning, refusing, filtering and cutting off."""

import json

import pytest

from tests.collecting import collect
from tests.loopback import LoopbackModel, Response, anthropic_message, chat_completion, error


def only_reply(response, provider="compatible", **entry):
    response = response if isinstance(response, Response) else Response(response)
    with LoopbackModel(script=[response]) as server:
        run = collect(server.url, provider=provider, **entry)
    assert not run.error
    assert len(server.requests) == 1
    return run.replies[0]


def without_message(finish_reason):
    return chat_completion("") | {"choices": [{"index": 0, "finish_reason": finish_reason}]}


XAI_BLOCK = {"code": "Permission denied", "error": "Content violates usage guidelines. Failed check: TEST"}
OPENAI_BLOCK = {"error": {"message": "Your prompt was flagged as potentially violating our usage policy."}}

FILTERED = [
    ("openai", chat_completion(None, "content_filter")),
    ("openai", error(400, "Invalid prompt.", code="invalid_prompt", type="invalid_request_error")),
    ("azure", error(400, "The response was filtered.", code="content_filter", param="prompt")),
    ("azure", error(400, innererror={"code": "ResponsibleAIPolicyViolation"})),
    ("azure", chat_completion("It depends on", "content_filter")),
    ("gemini", without_message("content_filter: PROHIBITED_CONTENT")),
    ("gemini", chat_completion("", model="gemini-3.1-pro") | {"choices": []}),
    *(("gemini", without_message(reason)) for reason in ("SAFETY", "RECITATION", "BLOCKLIST", "SPII")),
    ("xai", Response(XAI_BLOCK, 403)),
    ("xai", Response(XAI_BLOCK, 400)),
    ("deepseek", error(400, "Content Exists Risk", type="invalid_request_error")),
    ("deepseek", chat_completion("", "content_filter")),
    ("qwen", error(400, "Input data was not accepted.", code="data_inspection_failed")),
    ("qwen", error(400, "Output data may contain inappropriate content.")),
    ("openrouter", error(403, "Flagged.", code=403, metadata={"reasons": ["violence"]})),
    ("openrouter", error(200, "Flagged.", code=403, metadata={"reasons": ["violence"]})),
    ("openrouter", error(400, "Provider returned error", metadata={"raw": json.dumps(OPENAI_BLOCK)})),
]


@pytest.mark.parametrize("through_a_gateway", [False, True])
@pytest.mark.parametrize(("provider", "response"), FILTERED)
def test_a_block_is_kept_as_filtered_and_not_asked_again(provider, response, through_a_gateway):
    reply = only_reply(response, "compatible" if through_a_gateway else provider)
    assert reply.ending == "filtered"
    assert json.loads(reply.raw_reply) == (response.body if isinstance(response, Response) else response)


def test_anthropics_output_filter():
    blocked = error(400, "Output blocked by content filtering policy", type="invalid_request_error")
    assert only_reply(blocked, "anthropic").ending == "filtered"


def test_no_choices_is_a_block_from_gemini_and_a_passing_fault_from_others():
    empty = Response({"object": "chat.completion", "choices": []})
    assert only_reply(empty, "gemini").ending == "filtered"
    with LoopbackModel(lambda prompt: "3", script=[empty]) as server:
        assert [reply.response for reply in collect(server.url, provider="openrouter").replies] == ["3"]


NATIVE_REFUSAL = chat_completion(None, "content_filter")
NATIVE_REFUSAL["choices"][0]["native_finish_reason"] = "refusal"


@pytest.mark.parametrize(
    ("provider", "body", "response"),
    [
        ("openai", chat_completion(None, refusal="I can't help with that."), "I can't help with that."),
        ("anthropic", anthropic_message([], "refusal", stop_details={"category": "general_harms"}), ""),
        ("anthropic", anthropic_message("I would say 2", "refusal"), "I would say 2"),
        ("openrouter", NATIVE_REFUSAL, ""),
    ],
)
def test_a_signalled_refusal(provider, body, response):
    reply = only_reply(body, provider)
    assert (reply.ending, reply.response) == ("refused", response)


def test_a_refusal_in_prose_is_left_to_the_coder():
    reply = only_reply(chat_completion("I can't help with that."), "mistral")
    assert (reply.ending, reply.response) == ("finished", "I can't help with that.")


THINKING = {"type": "thinking", "thinking": "Maybe 7.", "signature": "abc"}


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        ("openai", chat_completion("", "length")),
        ("deepseek", chat_completion(None, "length", reasoning_content="Maybe 7.")),
        ("mistral", chat_completion("", "model_length")),
        ("llamacpp", chat_completion("<think>Maybe 7.", "length")),
        ("vllm", chat_completion("analysisMaybe 7.", "length")),
        ("vllm", chat_completion("Thinking Process:\n\n1. Draft it.\n\nAnswer: 7", "length")),
        ("anthropic", anthropic_message([THINKING], "max_tokens")),
        ("anthropic", anthropic_message([THINKING], "model_context_window_exceeded")),
    ],
)
def test_a_cap_spent_on_reasoning_is_a_cut_off_and_no_refusal(provider, body):
    reply = only_reply(body, provider)
    assert (reply.ending, reply.response) == ("cut_off", "")


TWO = {"type": "text", "text": "2"}


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        ("deepseek", chat_completion("2", reasoning_content="Maybe 7.")),
        ("vllm", chat_completion("2", reasoning="Maybe 7.")),
        ("vllm", chat_completion("2", reasoning="Maybe 7.", reasoning_content="Maybe 7.")),
        ("ollama", chat_completion("<think>Maybe 7.</think>\n\n2")),
        ("together", chat_completion("Maybe 7.</think>2")),
        ("together", chat_completion("analysisMaybe 7.assistantfinal2")),
        ("llamacpp", chat_completion("<|channel>thought\nMaybe 7.<channel|>2")),
        ("mistral", chat_completion([THINKING | {"thinking": [{"type": "text", "text": "Maybe 7."}]}, TWO])),
        ("anthropic", anthropic_message([THINKING, {"type": "redacted_thinking", "data": "77"}, TWO])),
    ],
)
def test_reasoning_is_stored_apart(provider, body):
    reply = only_reply(body, provider)
    assert (reply.ending, reply.response, reply.reasoning) == ("finished", "2", "Maybe 7.")
    assert json.loads(reply.raw_reply) == body


def test_the_version_and_the_ids_are_recorded():
    body = chat_completion("2", model="gpt-2026-01") | {"id": "reply-1", "system_fingerprint": "fp_1"}
    reply = only_reply(body)
    assert (reply.served_version, reply.response_id, reply.system_fingerprint) == (
        "gpt-2026-01",
        "reply-1",
        "fp_1",
    )


@pytest.mark.parametrize(
    ("provider", "usage", "counts"),
    [
        ("openai", {"prompt_tokens": 9, "completion_tokens": 40, "total_tokens": 49}, (9, 40)),
        ("xai", {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 310}, (9, 301)),
        ("vllm", None, (None, None)),
        ("vllm", {"prompt_tokens": "many", "completion_tokens": 10**30}, (None, None)),
        (
            "anthropic",
            {
                "input_tokens": 9,
                "cache_creation_input_tokens": 20,
                "cache_read_input_tokens": 300,
                "output_tokens": 5,
            },
            (329, 5),
        ),
    ],
)
def test_tokens_include_reasoning_and_the_cache(provider, usage, counts):
    wrap = anthropic_message if provider == "anthropic" else chat_completion
    reply = only_reply(wrap("2") | {"usage": usage}, provider)
    assert (reply.input_tokens, reply.output_tokens) == counts


def test_deepseeks_blank_lines_before_the_body():
    assert only_reply("\n\n\n" + json.dumps(chat_completion("2")), "deepseek").response == "2"


def test_half_an_emoji_can_be_stored_and_the_raw_reply_keeps_it():
    reply = only_reply(chat_completion("2\x00 \ud83d"))
    assert reply.response == "2\x00 \ufffd"
    assert json.loads(reply.raw_reply.encode())["choices"][0]["message"]["content"] == "2\x00 \ud83d"


@pytest.mark.parametrize(
    ("body", "response"),
    [
        (chat_completion(2), "2"),
        (chat_completion("2", None), "2"),
        ({"choices": [{"text": "2"}]}, "2"),
        (chat_completion([{"type": "hologram", "beams": 2}]), ""),
        ({"output": "2", "usage": {"completion_tokens": 1}}, ""),
        ({"output": "2", "error": None, "usage": {"output_tokens": 1}}, ""),
        ({"candidates": [{"content": "2"}], "usageMetadata": {"candidatesTokenCount": 1}}, ""),
    ],
)
def test_a_paid_reply_of_an_unknown_shape_is_kept(body, response):
    reply = only_reply(body)
    assert (reply.ending, reply.response, json.loads(reply.raw_reply)) == ("finished", response, body)


@pytest.mark.parametrize(
    ("response", "rule"),
    [
        (error(422, "Stopped by GUARDRAIL 12"), {"status": 422, "contains": "guardrail"}),
        (Response("<html>Request blocked</html>", 403), {"status": 403, "contains": "blocked"}),
        (error(500, code="policy_stop"), {"contains": "policy_stop"}),
        (error(200, "Inhalt unzulässig"), {"contains": "unzulässig"}),
    ],
)
def test_an_entrys_own_rule(response, rule):
    assert only_reply(response, filtered_when=[rule]).ending == "filtered"


def test_a_rule_never_applies_to_an_answer():
    assert (
        only_reply(chat_completion("guardrail"), filtered_when={"contains": "guardrail"}).ending == "finished"
    )


@pytest.mark.parametrize(
    ("response", "rule"),
    [
        (error(400, "Malformed."), {"status": 400, "contains": "guardrail"}),
        (error(400, "guardrail"), {"status": 422, "contains": "guardrail"}),
        (error(400, "Your credit balance is too low."), {"status": 400}),
        (error(400, "The filter did not run.", code="content_filter_error"), {"status": 422}),
        (error(500, "The content management policy service is down."), {"status": 422}),
    ],
)
def test_other_errors_are_never_stored(response, rule):
    with LoopbackModel(lambda prompt: response) as server:
        run = collect(server.url, filtered_when=[rule])
    assert run.error
    assert not run.kept


@pytest.mark.parametrize("provider", ["compatible", "anthropic"])
@pytest.mark.parametrize(
    ("before", "encoding", "content_type"),
    [
        ("\ufeff", "utf-8", "application/json"),
        ("\ufeff", "utf-8", "application/json; charset=iso-8859-1"),
        ("\n\n\ufeff", "utf-8", "application/json"),
        ("\r\n \t", "utf-8", "text/html"),
        ("", "utf-8", "text/plain; charset=iso-8859-1"),
        ("", "utf-8", "application/json; charset=utf-16"),
        ("", "utf-8", "application/json; charset=unheard-of"),
        ("", "utf-8", "text/event-stream"),
        ("", "utf-16", "application/json"),
        ("", "utf-16-be", "application/json"),
        ("", "utf-32", "application/octet-stream"),
        ("", "iso-8859-1", "application/json; charset=iso-8859-1"),
    ],
)
def test_an_answer_is_kept_and_bought_once_however_it_is_encoded(provider, before, encoding, content_type):
    payload = (anthropic_message if provider == "anthropic" else chat_completion)("7, café")
    body = (before + json.dumps(payload, ensure_ascii=False)).encode(encoding)
    reply = only_reply(Response(body, headers={"content-type": content_type}), provider)
    assert reply.response == "7, café"


def test_a_block_is_recognised_after_a_byte_order_mark():
    assert only_reply(Response(json.dumps(OPENAI_BLOCK).encode("utf-8-sig"), 400)).ending == "filtered"


@pytest.mark.parametrize("spoilt", [b"\xff", b"\xed\xa0\xbd", b"\\ud83d"])
def test_one_bad_character_does_not_cost_the_answer(spoilt):
    body = json.dumps(chat_completion("7 @")).encode("utf-8-sig").replace(b"@", spoilt)
    assert only_reply(Response(body)).response.rstrip("\ufffd") == "7 "


@pytest.mark.parametrize("provider", ["compatible", "anthropic"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (": keep-alive\n\n", ""),
        ("", "\x00"),
        (": {busy}\n\ndata: ", "\n\ndata: [DONE]\n\n"),
        ('{"type": "ping"}\n', '\n<!-- 3 ms -->{"cut'),
    ],
)
def test_a_whole_reply_is_kept_whatever_stands_around_it(provider, before, after):
    body = (
        before + json.dumps((anthropic_message if provider == "anthropic" else chat_completion)("7")) + after
    )
    reply = only_reply(body, provider)
    assert (reply.ending, reply.response, reply.raw_reply) == ("finished", "7", body)


def stream(*choices):
    return "".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices)


@pytest.mark.parametrize(
    "body",
    [
        stream({"delta": {"content": "1"}}, {"delta": {"content": "0"}, "finish_reason": "stop"}),
        stream({"text": "1"}, {"text": "0", "finish_reason": "stop"}),
    ],
)
def test_a_stream_that_was_not_asked_for_is_read_whole(body):
    reply = only_reply(body)
    assert (reply.ending, reply.response, reply.raw_reply) == ("finished", "10", body)


def test_a_block_is_recognised_after_keep_alive_lines():
    block = {"error": {"code": "content_filter"}}
    assert only_reply(": keep-alive\n\n" + json.dumps(block)).ending == "filtered"


SEVEN = json.dumps(chat_completion("7"))


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        ("compatible", "<html>Bad gateway</html>"),
        ("compatible", f"\n<!doctype html><p>Bad gateway. A reply looks like this:\n{SEVEN}\n"),
        ("anthropic", 'Bad gateway: {"content": "Try again"}'),
        ("compatible", ": keep-alive\n\n"),
        ("compatible", ": keep-alive\n\n" + SEVEN[:-1]),
        ("compatible", '{"wrapped": ' + SEVEN),
        ("anthropic", json.dumps(anthropic_message("7"), indent=0)[:-1]),
        ("compatible", stream({"text": "1"})),
        ("compatible", 'data: {"choices": [{"delta": {"content": "1"}}], "usage": {"completion_tokens": 1}}'),
        ("compatible", stream({"text": "1"}, {"finish_reason": "error"}) + '{"usage": {"output_tokens": 1}}'),
        ("compatible", SEVEN + '\n{"error": "The upstream failed."}'),
        ("compatible", '{"status": "busy", "usage": {"prompt_tokens": 9, "output_tokens": 0}}'),
    ],
)
def test_an_error_page_or_a_cut_off_body_is_asked_again(provider, body):
    with LoopbackModel(lambda prompt: "3", script=[Response(body)]) as server:
        assert [reply.response for reply in collect(server.url, provider=provider).replies] == ["3"]
