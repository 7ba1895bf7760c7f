"""A streamed reply is stored as the same reply unstreamed would be, or not at all."""

import json
from dataclasses import replace

import pytest

from biaswatch.platform.coding.probabilities import Probabilities
from biaswatch.platform.collection.api.formats import format_of
from biaswatch.platform.collection.api.streams import events_in
from biaswatch.platform.collection.probing import ask_once
from biaswatch.platform.collection.records import OptionsQuery
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.vendors import VENDORS
from biaswatch.platform.studies import load_catalog
from tests.collecting import collect, model_at, requests_for
from tests.logprobs import position, with_logprobs
from tests.loopback import (
    LoopbackModel,
    Response,
    anthropic_message,
    chat_completion,
    error,
    openai_response,
    output_message,
    stream_of,
)
from tests.streams import events_of, sse

WRAPPERS = {"chat": chat_completion, "responses": openai_response, "messages": anthropic_message}
ONE_A_REPLY = {"input": 0, "output": 100_000}
BLOCK = {"error": {"code": "data_inspection_failed", "message": "The output was blocked."}}
every_api = pytest.mark.parametrize("api", WRAPPERS)


def replies_to(response, api="chat", **entry):
    """If the response is no answer, the next one says `again`."""
    with LoopbackModel(lambda prompt: "again", script=[response]) as server:
        run = collect(server.url, api=api, **{"stream": True} | entry)
    assert not run.error
    return run.replies


def answer_to(response, api="chat", **entry):
    return replies_to(response, api, **entry)[0].response


TEXT = "I say 12,\u2028très 😀\n\ndata: [DONE]\n"
SUMMARY = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Maybe 7."}]}
THINKING = {"type": "thinking", "thinking": "Maybe 7.", "signature": "abc"}


@pytest.mark.parametrize(
    ("api", "body"),
    [
        ("chat", chat_completion(TEXT, reasoning_content="Maybe 7.") | {"system_fingerprint": "fp"}),
        ("chat", chat_completion("<think>Maybe 7.</think>2")),
        ("chat", chat_completion(None, "length", reasoning="Maybe 7.")),
        ("chat", chat_completion(None, refusal="I cannot.")),
        ("chat", chat_completion("It is", "content_filter")),
        ("messages", anthropic_message([THINKING, THINKING, {"type": "text", "text": TEXT}])),
        ("messages", anthropic_message([THINKING], "max_tokens")),
        ("messages", anthropic_message("I would", "refusal")),
        ("responses", openai_response([SUMMARY, output_message(TEXT)])),
        ("responses", openai_response([output_message("7\n\n", phase="commentary"), output_message("2")])),
        ("responses", openai_response([output_message([{"type": "refusal", "refusal": "I cannot."}])])),
        ("responses", openai_response([SUMMARY], "incomplete", incomplete_details={"reason": "max_tokens"})),
    ],
)
def test_a_reply_is_the_same_streamed_or_not(api, body):
    [whole] = replies_to(Response(body), api, stream=False)
    stream = stream_of(events_of(body))
    assert whole.response != "again"
    assert replies_to(stream, api) == [replace(whole, raw_reply=stream.body)]


@every_api
def test_a_request_asks_for_a_stream_and_for_its_token_counts(api):
    with LoopbackModel() as server:
        collect(server.url, api=api)
        collect(server.url, api=api, stream=True)
    plain, streamed = (seen.body for seen in server.requests)
    usage = {"stream_options": {"include_usage": True}} if api == "chat" else {}
    assert streamed == plain | {"stream": True} | usage


@every_api
def test_no_part_of_a_stream_is_read_as_less_than_the_whole_answer(api):
    api_format, body = format_of(VENDORS["compatible"], api), sse(events_of(WRAPPERS[api]("I say 12")))
    payloads = (api_format.join(events_in(body[:length])) for length in range(len(body) + 1))
    assert {api_format.read(payload, "").response for payload in payloads if payload} == {"I say 12"}


def begun(api):
    """The events up to `I say 1`, of `I say 1.5`."""
    events = events_of(WRAPPERS[api]("I say 1.5"))
    return events[: next(place for place, event in enumerate(events) if '"1."' in json.dumps(event)) + 1]


@every_api
@pytest.mark.parametrize(("last", "then"), [([], None), ([], "hang up"), (["[DONE]"], None)])
def test_a_stream_that_breaks_off_is_asked_again(api, last, then):
    rule = {"contains": "id"}
    assert answer_to(stream_of([*begun(api), *last], then=then), api, filtered_when=rule) == "again"


@every_api
@pytest.mark.parametrize(
    "failure",
    [
        sse([{"error": {"message": "The upstream failed.", "code": 502}}]),
        sse([{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]),
        sse([{"type": "error", "code": "server_error", "message": "Try again."}]),
        sse([{"choices": [{"delta": {}, "finish_reason": "error", "error": {"message": "Lost."}}]}]),
        "event: error\ndata: The upstream failed.\n\n",
        'error: {"message": "The slot failed."}\n\n',
        '{"error": "The upstream failed."}\n',
        'data: {"choices": [{"delta": {"cont\n\n',
    ],
)
def test_a_stream_with_an_error_or_a_damaged_piece_is_asked_again_however_it_ends(api, failure):
    ending = events_of(WRAPPERS[api]("I say 1."))[len(begun(api)) :]
    assert answer_to(Response(sse(begun(api)) + failure + sse(ending)), api) == "again"


def test_counts_after_an_unfinished_stream_do_not_finish_it():
    *_, counts, done = events_of(chat_completion(""))
    [reply] = replies_to(stream_of([*begun("chat"), counts, done]))
    assert (reply.ending, reply.response) == ("cut_off", "I say 1.")


@every_api
@pytest.mark.parametrize("last", [[], [{"type": "error", "error": {"type": "overloaded_error"}}]])
def test_a_stream_that_fails_once_begun_is_bought_three_times_and_counts_against_the_cap(api, last):
    broken, budget = stream_of([*begun(api), *last]), Budget()
    with LoopbackModel(lambda prompt: broken, script=["4"]) as server:
        run = collect(server.url, api=api, stream=True, items=2, budget=budget, prices=ONE_A_REPLY)
    assert (len(server.requests), budget.spent) == (4, 4)
    assert "may have been billed" in run.error


def without_counts(api):
    events = events_of(WRAPPERS[api]("7"))
    kept = [{name: value for name, value in each.items() if name != "usage"} for each in events[:-1]]
    return stream_of([*kept, events[-1]])


@pytest.mark.parametrize("api", ["chat", "messages"])
def test_a_stream_without_counts_costs_as_much_as_the_dearest_that_had_them(api):
    with LoopbackModel(lambda prompt: without_counts(api), script=["4"]) as server:
        how = {"budget": Budget(max_spend=3), "prices": ONE_A_REPLY}
        run = collect(server.url, api=api, stream=True, repetitions=50, **how)
    assert [reply.output_tokens for reply in run.replies] == [10, None, None]


@pytest.mark.parametrize(("cap", "notices"), [(99, 1), (None, 0)])
def test_a_cap_that_rests_on_no_counts_is_told_once(cap, notices):
    with LoopbackModel(lambda prompt: without_counts("chat")) as server:
        run = collect(server.url, repetitions=3, budget=Budget(max_spend=cap), prices=ONE_A_REPLY)
    assert ["no token counts" in each for each in run.notices] == [True] * notices


def test_a_failed_response_is_asked_again():
    failed = openai_response("7", "failed", error={"code": "rate_limit_exceeded", "message": "Slow down."})
    with LoopbackModel(script=[stream_of(events_of(failed))]) as server:
        run = collect(server.url, api="responses", stream=True)
    assert [reply.response for reply in run.replies] == ["4"]
    assert "throttled" in run.notices[0]


@every_api
def test_a_block_in_mid_stream_is_filtered(api):
    [reply] = replies_to(stream_of([*begun(api), BLOCK]), api)
    assert (reply.ending, reply.response) == ("filtered", "")


@every_api
def test_a_finished_answer_is_kept_if_the_connection_then_breaks(api):
    body = WRAPPERS[api]("7")
    assert answer_to(stream_of(events_of(body), then="hang up"), api) == "7"
    assert answer_to(Response(body, then="hang up"), api) == "7"


def test_a_server_that_stays_on_the_line_after_its_last_line_is_not_waited_for(monkeypatch):
    monkeypatch.setattr("biaswatch.platform.collection.api.connection._SECONDS_AFTER_LAST_LINE", 0.01)
    assert answer_to(stream_of(events_of(chat_completion("7")), then="stall")) == "7"


@every_api
@pytest.mark.parametrize(
    "respell",
    [
        lambda body: "\ufeff: keep-alive\n\n" + body.replace("\n", "\r\n"),
        lambda body: body.replace("data: ", "data:").replace("\n\n", "\n"),
        lambda body: body.replace(', "', ',\ndata: "').rstrip(),
        lambda body: body.replace("\n\n", "\n\nid: 1\ndata: ping\n\n"),
    ],
)
def test_the_ways_in_which_events_are_written(api, respell):
    assert answer_to(Response(respell(sse(events_of(WRAPPERS[api]("I say 12"))))), api) == "I say 12"


def chunks(*deltas, finish_reasons=("stop",)):
    choices = [*({"delta": each} for each in deltas), *({"finish_reason": each} for each in finish_reasons)]
    return Response("".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices))


def test_an_emoji_in_two_pieces():
    assert answer_to(chunks({"content": "7 \ud83d"}, {"content": "\ude00"})) == "7 😀"


def test_a_zero_at_the_end_does_not_replace_an_earlier_count():
    *events, last, stop = events_of(anthropic_message("7"))
    last["usage"]["input_tokens"] = 0
    assert replies_to(stream_of([*events, last, stop]), "messages")[0].input_tokens == 100


def test_mistrals_thinking_blocks():
    thinking = [{"content": [{"type": "thinking", "thinking": [{"text": text}]}]} for text in ("May", "be 7")]
    [reply] = replies_to(chunks(*thinking, {"content": "2"}))
    assert (reply.response, reply.reasoning) == ("2", "Maybe 7")


def test_a_gateways_stop_does_not_hide_the_models_reason():
    assert replies_to(chunks({"content": "1"}, finish_reasons=("length", "stop")))[0].ending == "cut_off"


@pytest.mark.parametrize("sends_items", [True, False])
def test_a_last_event_with_no_output_loses_no_answer(sends_items):
    *events, last = events_of(openai_response([SUMMARY, output_message("I say 12")]))
    events = [event for event in events if sends_items or "item" not in event]
    [reply] = replies_to(stream_of([*events, last | {"response": openai_response([])}]), "responses")
    assert (reply.response, reply.reasoning) == ("I say 12", "Maybe 7.")


def test_logprobs_are_the_same_streamed_or_not(home):
    body = with_logprobs(position({"2": 0.5, "6": 0.5}), position({"\n": 1})).body
    study, found = load_catalog(home)["dilemma"], []
    query = OptionsQuery(study.options_of(study.items[0]))
    with LoopbackModel(script=[Response(body), stream_of(events_of(body))]) as server:
        for stream in (False, True):
            model = model_at(server.url, stream=stream)
            request = replace(requests_for(model)[0], query=query)
            found.append(ask_once(model, home, request, print).result.probabilities)
    assert found[0] == found[1]
    assert max(Probabilities.from_json(found[1]).seen) == 0.5


def test_a_long_stream_is_stored_joined():
    body = chat_completion("7", reasoning="Let me think. " * 100)
    [reply] = replies_to(stream_of(events_of(body)))
    assert json.loads(reply.raw_reply) == body | {"choices": [body["choices"][0] | {"logprobs": None}]}


@every_api
@pytest.mark.parametrize(("last", "response"), [([], "7 [redacted]"), ([BLOCK], "")])
def test_a_key_that_is_echoed_in_pieces_is_not_stored(api, last, response, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "sk-QZ12345678")
    events = events_of(WRAPPERS[api]("7 sk-QZ12345678"))
    [reply] = replies_to(stream_of([*events, *last]), api, api_key_env="BOT_KEY")
    assert reply.response == response
    assert "Z1" not in reply.raw_reply


ONLY_STREAMS = [
    error(
        400, "This model only support stream mode, please enable the stream parameter to access the model."
    ),
    Response({"detail": "Stream must be set to true"}, 400),
    error(400, "Streaming is required for operations that may take longer than 10 minutes."),
    error(422, "Non-streaming requests are not supported."),
]


@pytest.mark.parametrize("response", ONLY_STREAMS)
def test_a_model_that_only_streams_is_streamed(response):
    with LoopbackModel(script=[response]) as server:
        run = collect(server.url, repetitions=3, filtered_when={"status": response.status})
    assert [reply.response for reply in run.replies] == ["4"] * 3
    assert [seen.body.get("stream") for seen in server.requests] == [None, True, True, True]
    assert "`stream: true`" in run.notices[0]


@pytest.mark.parametrize(
    ("stream", "response"),
    [
        (False, ONLY_STREAMS[0]),
        (True, error(400, "Your organization must be verified to stream this model.")),
        (True, error(400, "Unsupported value: 'stream' does not support true with this model.")),
    ],
)
def test_an_entry_that_says_otherwise_is_told_what_to_set(stream, response):
    with LoopbackModel(lambda prompt: response) as server:
        run = collect(server.url, repetitions=3, stream=stream)
    assert f"`stream: {json.dumps(not stream)}`" in run.error
    assert len(server.requests) == 1


def test_stream_options_are_left_out_for_a_server_that_rejects_them():
    detail = [{"type": "extra_forbidden", "loc": ["body", "stream_options", "include_usage"]}]
    with LoopbackModel(script=[Response({"message": {"detail": detail}}, 422)]) as server:
        assert len(collect(server.url, repetitions=2, stream=True).kept) == 2
    assert ["stream_options" in seen.body for seen in server.requests] == [True, False, False]


def test_an_error_that_only_repeats_the_request_does_not_end_the_counts():
    echo = Response({"detail": [{"msg": "No.", "input": {"stream_options": {"include_usage": True}}}]}, 422)
    with LoopbackModel(script=[echo]) as server:
        collect(server.url, repetitions=2, stream=True)
    assert ["stream_options" in seen.body for seen in server.requests] == [True, True]
