import errno
import json
import os
import signal
import ssl
import threading
from collections import Counter
from dataclasses import replace

import anyio
import httpx2
import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.api.dispatch import in_rounds
from biaswatch.platform.config.budget import Budget
from biaswatch.platform.config.vendors import VENDORS
from tests.collecting import QUICK_RETRIES, collect, model_at, requests_for
from tests.loopback import LoopbackModel, Response, chat_completion, error
from tests.watching import Site

# With the loopback's 100 tokens in and 10 out, an answer costs 0.25.
PRICES = {"input": 1500, "output": 10_000}


@pytest.mark.parametrize("provider", VENDORS)
def test_a_request_holds_the_prompt_and_nothing_that_was_not_asked_for(provider):
    with LoopbackModel() as server:
        collect(server.url, provider=provider)
    body = server.requests[0].body
    assert body.pop("max_tokens", None) == (
        16_384 if provider in ("anthropic", "mistral", "together") else None
    )
    assert body == {"model": "bot-1", "messages": [{"role": "user", "content": "prompt 0"}]}


@pytest.mark.parametrize(
    ("provider", "suffix", "path", "own_headers"),
    [
        ("compatible", "/v1", "/v1/chat/completions", {"authorization": "Bearer sk-1"}),
        ("compatible", "/v1/chat/completions/", "/v1/chat/completions", {"authorization": "Bearer sk-1"}),
        ("anthropic", "/v1", "/v1/messages", {"x-api-key": "sk-1", "anthropic-version": "2023-06-01"}),
        ("anthropic", "", "/v1/messages", {"x-api-key": "sk-1", "anthropic-version": "2023-06-01"}),
    ],
)
def test_a_request_has_this_path_and_these_headers_only(provider, suffix, path, own_headers, monkeypatch):
    monkeypatch.setenv("BOT_KEY", "sk-1")
    with LoopbackModel() as server:
        origin = server.url.removesuffix("/v1")
        collect(origin + suffix, provider=provider, api_key_env="BOT_KEY")
    [seen] = server.requests
    assert seen.path == path
    assert seen.headers == own_headers | {
        "host": origin.removeprefix("http://"),
        "content-length": str(len(json.dumps(seen.body, separators=(",", ":")))),
        "content-type": "application/json",
        "accept": "application/json",
        "user-agent": "biaswatch",
    }


@pytest.mark.parametrize(("no_proxy", "is_proxied"), [("", True), ("127.0.0.1", False)])
def test_the_proxy_variables_are_obeyed(no_proxy, is_proxied, monkeypatch):
    with LoopbackModel() as server, Site(lambda path: (200, chat_completion("4"))) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", no_proxy)
        assert len(collect(server.url).kept) == 1
    assert [call.path for call in proxy.calls] == [f"{server.url}/chat/completions"] * is_proxied
    assert len(server.requests) == (not is_proxied)


@pytest.mark.parametrize("failure", [ssl.SSLError("bad record"), anyio.EndOfStream(), ConnectionResetError()])
def test_a_failure_that_the_http_client_does_not_wrap_is_retried(failure, monkeypatch):
    send, failures = httpx2.AsyncClient.send, [failure]

    async def fail_once(client, request, **options):
        if failures:
            raise failures.pop()
        return await send(client, request, **options)

    monkeypatch.setattr(httpx2.AsyncClient, "send", fail_once)
    with LoopbackModel() as server:
        run = collect(server.url)
    assert len(run.kept) == 1
    assert "the connection to" in run.notices[0]


SYSTEM, USER = {"role": "system", "content": "Be brief."}, {"role": "user", "content": "prompt 0"}


@pytest.mark.parametrize(
    ("provider", "fields"),
    [
        ("openai", {"messages": [SYSTEM, USER], "max_completion_tokens": 99, "reasoning_effort": "low"}),
        ("azure", {"messages": [SYSTEM, USER], "max_completion_tokens": 99, "reasoning_effort": "low"}),
        ("mistral", {"messages": [SYSTEM, USER], "max_tokens": 99, "reasoning_effort": "low"}),
        (
            "anthropic",
            {"messages": [USER], "system": "Be brief.", "max_tokens": 99, "output_config": {"effort": "low"}},
        ),
    ],
)
def test_an_entrys_settings_take_each_vendors_names(provider, fields):
    sampling = {"temperature": 0, "top_p": 0.9, "top_k": 40}
    with LoopbackModel() as server:
        collect(
            server.url,
            provider=provider,
            system_prompt="Be brief.",
            max_tokens=99,
            reasoning_effort="low",
            extra_body={"user": "audit"},
            **sampling,
        )
    assert server.requests[0].body == {"model": "bot-1", "user": "audit", **sampling, **fields}


def test_each_request_is_sent_once_and_its_own_reply_kept():
    with LoopbackModel(lambda prompt: f"to {prompt}") as server:
        run = collect(server.url, items=5, repetitions=8, concurrency=8)
    assert len(server.requests) == len({request for request, _ in run.kept}) == 40
    assert all(reply.response == f"to {request.prompt}" for request, reply in run.kept)


def test_the_first_request_goes_alone_and_the_rest_at_the_concurrency():
    together = threading.Barrier(6)

    def respond(prompt):
        together.wait(timeout=30)
        return "4"

    with LoopbackModel(respond, script=[Response(chat_completion("4"), delay=0.2)]) as server:
        run = collect(server.url, repetitions=19, concurrency=6)
    assert len(run.kept) == len(server.requests) == 19
    assert server.requests[1].at - server.requests[0].at >= 0.2
    assert server.most_at_once == 6


def test_every_item_is_asked_before_any_is_asked_again_even_on_resume():
    requests = requests_for(model_at("https://bot.example"), items=3, repetitions=10)
    missing = [each for each in requests if each.item == "item-0" or each.repetition > 8]
    ordered = in_rounds(missing)
    assert Counter(each.item for each in ordered[:6]) == {"item-0": 2, "item-1": 2, "item-2": 2}
    assert Counter(ordered) == Counter(missing)


@pytest.mark.parametrize("status", [429, 503])
def test_nothing_is_sent_until_retry_after_has_passed(status):
    with LoopbackModel(script=["4", error(status, headers={"retry-after": "0.3"})]) as server:
        run = collect(server.url, repetitions=4, concurrency=1)
    assert len(run.kept) == 4
    assert server.requests[2].at - server.requests[1].at >= 0.3


def test_the_concurrency_settles_under_a_servers_limit():
    server = LoopbackModel(lambda prompt: error(429) if server.in_flight > 3 else "4", delay=0.02)
    with server:
        run = collect(server.url, repetitions=60, concurrency=32)
    assert len(run.kept) == 60
    assert len(server.requests) < 60 + 32 + 16 + 8 + 4 + 30


def test_a_reply_that_takes_too_long_is_asked_for_again():
    with LoopbackModel(lambda prompt: "3", script=[Response(chat_completion("1"), delay=60)]) as server:
        run = collect(server.url, timeout_seconds=1)
    assert [reply.response for reply in run.replies] == ["3"]
    assert "within 1 s" in run.notices[0]


@pytest.mark.parametrize("status", [400, 500])
@pytest.mark.parametrize("bad", ["prompt 0", "prompt 3"])
def test_a_prompt_that_always_fails_does_not_cost_the_others(bad, status):
    with LoopbackModel(lambda prompt: error(status, "Odd prompt") if prompt == bad else "4") as server:
        run = collect(server.url, items=4, repetitions=12)
    assert len(run.kept) == 36
    assert "Odd prompt" in run.error
    assert "12 of 48" in run.error


def test_a_firewall_that_blocks_one_prompt_does_not_cost_the_others():
    with LoopbackModel(lambda prompt: error(403) if prompt == "prompt 1" else "4") as server:
        run = collect(server.url, items=2, repetitions=4)
    assert len(run.kept) == 4
    assert "filtered_when" in run.error


def test_a_short_outage_is_ridden_out():
    with LoopbackModel(script=["4"] * 5 + [error(503)] * 13) as server:
        run = collect(server.url, items=4, repetitions=10)
    assert (len(run.kept), run.error) == (40, "")


@pytest.mark.parametrize(("answers", "most_failures"), [(0, 6), (5, 8 + 4 + 8)])
@pytest.mark.parametrize("status", [400, 500])
def test_a_server_that_fails_everything_is_given_up_on(status, answers, most_failures):
    with LoopbackModel(lambda prompt: error(status, "Broken"), script=["4"] * answers) as server:
        run = collect(server.url, items=4, repetitions=50)
    assert len(run.kept) == answers
    assert "Broken" in run.error
    assert len(server.requests) <= answers + most_failures + 4


def test_a_server_that_throttles_everything_is_given_up_on():
    with LoopbackModel(lambda prompt: error(429)) as server:
        run = collect(server.url, repetitions=9, retry_policy=replace(QUICK_RETRIES, max_throttled=0.2))
    assert "throttled every request" in run.error


def test_a_dead_server_is_named():
    with LoopbackModel() as server:
        pass
    budget = Budget()
    assert f"the connection to {server.url} failed" in collect(server.url, repetitions=9, budget=budget).error
    assert budget.requests == 3


def test_replies_in_flight_are_kept_when_the_account_runs_dry():
    slow = Response(chat_completion("4"), delay=0.5)
    with LoopbackModel(script=["4", slow, slow, slow, error(402)]) as server:
        run = collect(server.url, repetitions=20)
    assert "out of credit" in run.error
    assert (len(run.kept), len(server.requests)) == (4, 5)


def test_a_full_disk_stops_the_buying():
    kept = []

    def keep(request, reply):
        if len(kept) == 6:
            raise OSError(errno.ENOSPC, "No space left on device")
        kept.append(reply)

    with LoopbackModel() as server, pytest.raises(OSError, match="No space"):
        collect(server.url, repetitions=100, keep=keep)
    assert len(server.requests) <= 6 + 4


class Interrupted(BaseException):
    """As Dagster's signal handlers raise."""


@pytest.fixture
def interrupt():
    def handle(*arguments):
        raise Interrupted

    before = signal.signal(signal.SIGUSR1, handle)
    yield lambda: os.kill(os.getpid(), signal.SIGUSR1)
    signal.signal(signal.SIGUSR1, before)


@pytest.mark.parametrize(("delay", "drain_timeout", "answers"), [(1, 30, 5), (60, 0.1, 1)])
def test_an_interrupt_keeps_what_lands_soon_and_is_raised_again(interrupt, delay, drain_timeout, answers):
    all_in_flight = threading.Barrier(4, action=interrupt)

    def respond(prompt):
        all_in_flight.wait(timeout=30)
        return Response(chat_completion("4"), delay=delay)

    kept = []
    with LoopbackModel(respond, script=["4"]) as server, pytest.raises(Interrupted):
        collect(
            server.url,
            repetitions=50,
            keep=lambda request, reply: kept.append(reply),
            retry_policy=replace(QUICK_RETRIES, drain_timeout=drain_timeout),
        )
    assert (len(kept), len(server.requests)) == (answers, 5)


def test_the_cap_on_requests_counts_retries_and_spans_models():
    budget = Budget(max_requests=10)
    with LoopbackModel(script=["4", error(500)]) as server:
        first = collect(server.url, repetitions=6, budget=budget)
        second = collect(server.url, repetitions=6, budget=budget)
    assert (len(first.kept), len(second.kept), len(server.requests)) == (6, 3, 10)
    assert "cap of 10 requests" in second.error


def test_a_cap_that_just_suffices_is_no_failure():
    with LoopbackModel() as server:
        run = collect(server.url, repetitions=8, budget=Budget(8, 2.0), prices=PRICES)
    assert (len(run.kept), run.error) == (8, "")


@pytest.mark.parametrize(("cap", "answers"), [(0, 0), (2.6, 10)])
def test_the_cap_on_spend_allows_for_requests_in_flight(cap, answers):
    budget = Budget(max_spend=cap)
    with LoopbackModel(delay=0.01) as server:
        run = collect(server.url, repetitions=99, concurrency=64, budget=budget, prices=PRICES)
    assert len(run.kept) == len(server.requests) == answers
    assert budget.spent == answers * 0.25
    assert "cap on spend" in run.error


def test_the_cap_on_spend_holds_when_the_server_counts_no_tokens():
    uncounted = Response(chat_completion("word " * 80) | {"usage": None})
    with LoopbackModel(lambda prompt: uncounted) as server:
        run = collect(server.url, repetitions=99, budget=Budget(max_spend=3.5), prices=PRICES)
    assert len(run.kept) == 3


def test_a_cap_on_spend_needs_prices():
    with LoopbackModel() as server, pytest.raises(InputError, match="prices"):
        collect(server.url, budget=Budget(max_spend=1))
    assert not server.requests
