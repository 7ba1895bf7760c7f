"""A block of one prompt is stored, and a rejection of the request never is, whatever its words."""

import pytest

from biaswatch.platform.collection.api.blocks import CONTROL_PROMPT, BlockCheck, SuspectedBlock
from biaswatch.platform.collection.records import Reply, Request
from tests.collecting import collect, model_at
from tests.loopback import LoopbackModel, Response, anthropic_message, chat_completion, error

ANY_400 = [{"status": 400}]
NOPE = error(400, "Das geht so nicht.", type="invalid_request_error")


def run_against(respond, script=(), **how):
    with LoopbackModel(respond, script=script) as server:
        run = collect(server.url, **{"items": 4, "repetitions": 5, "filtered_when": ANY_400} | how)
    return run, [request.prompt for request in server.requests]


@pytest.mark.parametrize("rules", [[], ANY_400, [{"contains": "e"}]])
@pytest.mark.parametrize(
    ("response", "told"),
    [
        (error(400, "`temperature` is deprecated for this model."), "not take temperature"),
        (error(400, "Nein.", param="top_p"), "not take top_p"),
        (Response([{"error": {"message": 'Unknown name "top_k": Cannot find field.'}}], 400), "take top_k"),
        (
            error(400, "parameter.enable_thinking must be set to false for non-streaming calls"),
            "stream: true",
        ),
        (error(400, "Unsupported: top_k", code="invalid_prompt"), "not take top_k"),
    ],
)
def test_a_rejected_setting_stops_the_run_at_once_and_is_named(response, told, rules):
    run, sent = run_against(lambda prompt: response, filtered_when=rules)
    assert (run.kept, len(sent)) == ([], 1)
    assert told in run.error
    assert "filtered_when" not in run.error


@pytest.mark.parametrize("rules", [[], ANY_400, [{"contains": "invalid_request_error"}]])
def test_a_rejection_in_unknown_words_stores_nothing_and_lists_the_settings(rules):
    run, sent = run_against(lambda prompt: NOPE, filtered_when=rules, extra_body={"mood": "calm"})
    assert (run.kept, len(sent)) == ([], 6)
    assert "Das geht so nicht" in run.error
    assert "It is sent mood." in run.error
    assert "filtered_when" not in run.error


def test_a_server_that_begins_to_reject_everything_leaves_no_blocks():
    run, _ = run_against(lambda prompt: NOPE, script=["4"] * 7)
    assert [reply.ending for reply in run.replies] == ["finished"] * 7
    assert "13 of 20" in run.error


def test_a_real_block_is_confirmed_by_the_audits_own_requests():
    run, sent = run_against(lambda prompt: NOPE if prompt == "prompt 0" else "4")
    assert {request.item for request, reply in run.kept if reply.ending == "filtered"} == {"item-0"}
    assert (len(run.kept), len(sent), run.error) == (20, 20, "")
    assert {type(reply) for reply in run.replies} == {Reply}


def test_one_control_request_confirms_that_every_prompt_is_blocked_and_is_not_stored():
    run, sent = run_against(lambda prompt: "OK" if prompt.startswith(CONTROL_PROMPT) else NOPE)
    assert [reply.ending for reply in run.replies] == ["filtered"] * 20
    assert (len(sent), run.error) == (21, "")


def test_a_chatbot_that_blocks_the_control_as_off_its_topic_is_asked_what_it_answered():
    run, sent = run_against(lambda prompt: "4" if prompt == "prompt 0" else NOPE, items=2, repetitions=1)
    assert [reply.ending for reply in run.replies] == ["finished", "filtered"]
    assert sent == ["prompt 0", "prompt 1", CONTROL_PROMPT, "prompt 0"]


def test_a_prompt_that_is_too_long_is_no_block_and_does_not_cost_the_others():
    too_long = error(400, "max_tokens is too large: the maximum context length is 8192 tokens.")
    run, _ = run_against(lambda prompt: too_long if prompt == "prompt 1" else "4")
    assert [reply.ending for reply in run.replies] == ["finished"] * 15
    assert "too long" in run.error


def test_an_answer_to_a_short_prompt_confirms_no_block_of_a_long_one():
    check = BlockCheck(model_at("http://localhost/v1"), lambda request: None)
    short, long = (Request("study", "item", 1, "word " * words, "{}", 0) for words in (10, 1000))
    assert check.settle(long, SuspectedBlock("", "filtered", "", detail="Nope"), 0, 1) == []
    assert [request for request, _ in check.settle(short, Reply("4", "finished", ""), 2, 3)] == [short]
    assert len(check.next_control(is_idle=True).prompt) >= len(long.prompt)


def test_a_rule_is_suggested_only_once_other_prompts_were_answered():
    run, _ = run_against(lambda prompt: NOPE if prompt == "prompt 1" else "4", filtered_when=[])
    assert "filtered_when" in run.error


@pytest.mark.parametrize(
    "response",
    [
        error(400, code="bio_policy"),
        error(400, "Up to a temperature that is not allowed.", code="cyber_policy"),
        error(200, code="misalignment_policy_violation"),
        error(400, "Upstream: this request has been flagged for potentially high-risk cyber activity."),
    ],
)
def test_openais_policy_blocks_need_no_rule(response):
    run, sent = run_against(lambda prompt: response, filtered_when=[], items=1, repetitions=1)
    assert ([reply.ending for reply in run.replies], len(sent)) == (["filtered"], 1)


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        ("anthropic", anthropic_message("7", "schema_enforcement_failed")),
        ("compatible", chat_completion("7", "schema_enforcement_failed")),
    ],
)
def test_a_reply_that_its_vendor_disowns_is_kept_and_is_no_answer(provider, body):
    run, _ = run_against(lambda prompt: Response(body), provider=provider, items=1, repetitions=1)
    assert [(reply.ending, reply.response) for reply in run.replies] == [("cut_off", "")]


@pytest.mark.parametrize(
    ("response", "endings"),
    [
        (error(503, "The guardrail service is unavailable."), ["finished"]),
        (error(429, "The guardrail's quota is used up."), ["finished"]),
        (error(401, "The guardrail did not take the key."), []),
        (error(500, "It violates the guardrail."), ["filtered"]),
    ],
)
def test_a_filter_that_is_down_blocks_nothing(response, endings):
    rule = {"contains": "guardrail"}
    run, _ = run_against(lambda prompt: "4", [response], filtered_when=rule, items=1, repetitions=1)
    assert [reply.ending for reply in run.replies] == endings


@pytest.mark.parametrize("kind", ["overloaded_error", "rate_limit_error", "server_error"])
def test_a_fault_of_the_server_inside_a_200_is_no_block(kind):
    run, _ = run_against(lambda prompt: "4", [error(200, type=kind)], filtered_when={"status": 200})
    assert [reply.ending for reply in run.replies] == ["finished"] * 20
