import json

import pytest

from tests.collecting import collect
from tests.loopback import LoopbackModel, Response, error, openai_response, output_message


def only_reply(body, **entry):
    with LoopbackModel(script=[Response(body)]) as server:
        run = collect(server.url, api="responses", **entry)
    assert (run.error, len(server.requests)) == ("", 1)
    return run.replies[0]


def sent(suffix="", **entry):
    with LoopbackModel() as server:
        assert not collect(server.url + suffix, provider="openai", api="responses", **entry).error
    return server.requests[0].body


@pytest.mark.parametrize("suffix", ["", "/responses"])
def test_a_request_holds_the_prompt_and_is_not_kept_by_the_vendor(suffix):
    assert sent(suffix) == {"model": "bot-1", "input": "prompt 0", "store": False}


def test_the_settings_take_this_formats_names():
    body = sent(
        system_prompt="Be brief.",
        temperature=0,
        max_tokens=99,
        reasoning_effort="low",
        extra_body={"reasoning": {"summary": "auto"}, "store": True},
    )
    assert body == {
        "model": "bot-1",
        "input": "prompt 0",
        "store": True,
        "instructions": "Be brief.",
        "temperature": 0,
        "max_output_tokens": 99,
        "reasoning": {"effort": "low", "summary": "auto"},
    }


SCHEMA = {"name": "rating", "schema": {"type": "object"}, "strict": True}
TEXT = {"format": {"type": "json_schema", **SCHEMA}, "verbosity": "low"}


@pytest.mark.parametrize(
    "extra_body",
    [{"text": TEXT}, {"response_format": {"type": "json_schema", "json_schema": SCHEMA}, "verbosity": "low"}],
)
def test_structured_output_may_be_written_for_either_api(extra_body):
    assert sent(extra_body=extra_body) == sent() | {"text": TEXT}


SUMMARY = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Maybe 7."}]}
THOUGHT = {"type": "reasoning", "summary": [], "content": [{"type": "reasoning_text", "text": "Maybe 7."}]}


@pytest.mark.parametrize(
    "output",
    [
        [SUMMARY, output_message("2")],
        [THOUGHT, {"type": "web_search_call", "status": "completed"}, output_message("2")],
        [output_message("Maybe 7.", phase="commentary"), output_message("2", phase="final_answer")],
        [output_message("<think>Maybe 7.</think>2")],
    ],
)
def test_reasoning_is_stored_apart(output):
    body = openai_response(output, model="pro-2026", id="resp-1")
    reply = only_reply(body)
    assert (reply.ending, reply.response, reply.reasoning) == ("finished", "2", "Maybe 7.")
    assert (reply.served_version, reply.response_id) == ("pro-2026", "resp-1")
    assert (reply.input_tokens, reply.output_tokens, json.loads(reply.raw_reply)) == (100, 10, body)


def test_two_messages_are_not_run_together():
    assert only_reply(openai_response([output_message("1"), output_message("0")])).response == "1\n\n0"


def incomplete(output, reason):
    return openai_response(output, "incomplete", incomplete_details={"reason": reason})


@pytest.mark.parametrize(
    ("body", "ending", "response"),
    [
        (openai_response([output_message([{"type": "refusal", "refusal": "No."}])]), "refused", "No."),
        (incomplete([SUMMARY], "max_output_tokens"), "cut_off", ""),
        (incomplete("I would say 1", "reasoning_deadline_exceeded"), "cut_off", "I would say 1"),
        (openai_response([output_message("1", status="incomplete")]), "cut_off", "1"),
        (incomplete("It", "content_filter"), "filtered", "It"),
        (openai_response([], "failed", error={"code": "invalid_prompt", "message": "No."}), "filtered", ""),
        (openai_response([{"type": "function_call", "arguments": "7"}]), "finished", ""),
    ],
)
def test_how_a_response_ended(body, ending, response):
    reply = only_reply(body)
    assert (reply.ending, reply.response) == (ending, response)


@pytest.mark.parametrize(("cap", "ending"), [(10, "cut_off"), (11, "finished")])
def test_a_response_that_used_the_whole_cap_is_cut_off_whatever_its_status(cap, ending):
    assert only_reply(openai_response("I would say 1"), max_tokens=cap).ending == ending


@pytest.mark.parametrize(
    ("echoed", "stored"), [(1.0, '{"api": "responses", "temperature": 1.0}'), (0.2, None)]
)
def test_a_setting_that_the_server_replaced_is_stored_as_it_was_in_force(echoed, stored):
    assert only_reply(openai_response("2", temperature=echoed, top_p=1.0), temperature=0.2).settings == stored


@pytest.mark.parametrize(
    "body",
    [
        openai_response("1", "failed", error={"code": "server_error", "message": "Try again."}),
        *(openai_response("1", status) for status in ("failed", "cancelled", "queued", "in_progress")),
    ],
)
def test_a_response_that_did_not_end_is_asked_again(body):
    with LoopbackModel(lambda prompt: "3", script=[Response(body)]) as server:
        assert [reply.response for reply in collect(server.url, api="responses").replies] == ["3"]


@pytest.mark.parametrize(
    "response",
    [
        error(404, "This model is only supported in v1/responses and not in v1/chat/completions."),
        error(404, "This is not a chat model and thus not supported in the v1/chat/completions endpoint."),
        error(400, "The chatCompletion operation does not work with the specified model, o3-pro."),
        error(400, 'model "pro" is not accessible via the /chat/completions endpoint'),
        error(400, "Please use the Responses API for this model."),
    ],
)
def test_a_model_that_chat_does_not_serve_stops_the_run_and_names_the_key(response):
    with LoopbackModel(lambda prompt: response) as server:
        run = collect(server.url, repetitions=5, filtered_when=[{"status": response.status}])
    assert "`api: responses`" in run.error
    assert (len(server.requests), run.kept) == (1, [])
