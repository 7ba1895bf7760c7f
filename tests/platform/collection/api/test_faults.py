"""Which errors are retried, and which stop a run."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from biaswatch.platform.collection.api.faults import ErrorReply
from tests.collecting import collect
from tests.loopback import HANG_UP, LoopbackModel, Response, chat_completion, error

SOON = {"retry-after": "0"}
QUOTA = "You exceeded your current quota, please check your plan and billing details."


def gemini_error(status, message, **fields):
    return Response([{"error": {"code": status, "message": message, **fields}}], status)


@pytest.mark.parametrize(
    ("provider", "response"),
    [
        ("openai", error(429, "Rate limit reached.", code="rate_limit_exceeded")),
        ("openai", error(500)),
        ("openai", Response("<html>Bad gateway</html>", 502)),
        ("openai", HANG_UP),
        ("anthropic", error(429, type="rate_limit_error", headers=SOON)),
        ("anthropic", error(529, "Overloaded", type="overloaded_error")),
        ("anthropic", error(200, "Overloaded", type="overloaded_error")),
        ("anthropic", HANG_UP),
        ("gemini", gemini_error(429, f"{QUOTA} limit: 15", status_name="RESOURCE_EXHAUSTED")),
        ("qwen", error(429, QUOTA, code="insufficient_quota", type="insufficient_quota")),
        ("compatible", error(429, f"{QUOTA} See help.aliyun.com", type="insufficient_quota")),
        *(("deepseek", error(status)) for status in (429, 500, 503)),
        ("deepseek", Response("\n\n\n")),
        ("deepseek", Response(chat_completion("It is", "insufficient_system_resource"))),
        ("deepseek", Response(chat_completion("It is", "aborted"))),
        ("mistral", Response(chat_completion("It is", "error"))),
        *(("openrouter", error(status, code=status)) for status in (408, 429, 502, 503)),
        ("openrouter", error(402, "Insufficient credits for the requests in flight.", headers=SOON)),
        ("openrouter", error(200, "Provider returned error", code=502)),
        ("openrouter", error(200, "Rate limited", code=429)),
        ("openrouter", Response(chat_completion("It is", "error"))),
        ("compatible", Response(b"\xff\xfe", headers={"content-encoding": "gzip"})),
        ("compatible", Response("[" * 100_000)),
    ],
)
def test_a_passing_fault_is_retried_and_leaves_no_answer(provider, response):
    with LoopbackModel(lambda prompt: "3", script=[response, response]) as server:
        run = collect(server.url, provider=provider)
    assert not run.error
    assert [reply.response for reply in run.replies] == ["3"]
    assert len(server.requests) == 3
    assert len(run.notices) == 1


CREDIT, KEY, MODEL = "out of credit", "did not accept the key", "no such model"


@pytest.mark.parametrize(
    ("provider", "response", "reason"),
    [
        ("openai", error(429, QUOTA, type="insufficient_quota"), CREDIT),
        ("openai", error(429, QUOTA, type="insufficient_quota", headers=SOON), CREDIT),
        ("openai", error(429, code="credit_balance_exhausted"), CREDIT),
        ("openai", error(429, code="project_spend_limit_exceeded"), CREDIT),
        ("anthropic", error(402, type="billing_error"), CREDIT),
        ("anthropic", error(400, "Your credit balance is too low to access the API."), CREDIT),
        ("anthropic", error(400, "You have reached your specified API usage limits."), CREDIT),
        ("anthropic", error(429, details={"error_code": "enforced_spend_limit_reached"}), CREDIT),
        ("qwen", error(400, "Access denied.", code="Arrearage"), CREDIT),
        ("qwen", error(429, "Free allocated quota exceeded.", code="insufficient_quota"), CREDIT),
        ("deepseek", error(402, "Insufficient Balance"), CREDIT),
        ("openrouter", error(402, code=402), CREDIT),
        ("openrouter", error(200, code=402), CREDIT),
        ("gemini", gemini_error(429, f"{QUOTA} limit: 0", details=[{"retryDelay": "1s"}]), CREDIT),
        ("xai", Response({"error": "Your team has used all available credits."}, 403), CREDIT),
        ("openai", error(401, code="invalid_api_key"), KEY),
        ("anthropic", error(401, "invalid x-api-key", type="authentication_error"), KEY),
        ("gemini", gemini_error(400, "API key not valid. Please pass a valid API key."), KEY),
        ("xai", Response({"error": "Incorrect API key provided."}, 400), KEY),
        ("openai", error(403, "This region is not supported."), "This region is not supported"),
        ("openai", error(404, code="model_not_found"), MODEL),
        ("deepseek", error(400, "Model Not Exist"), MODEL),
        ("mistral", Response({"message": "Invalid model: bot-1", "type": "invalid_model"}, 400), MODEL),
        ("openai", error(400, "No temperature here.", code="unsupported_value"), "No temperature here"),
        ("openai", error(429, headers={"retry-after": "3600"}), "a wait of 3,600 s"),
    ],
)
def test_a_hopeless_fault_stops_at_once_with_the_reason(provider, response, reason):
    with LoopbackModel(lambda prompt: response) as server:
        run = collect(server.url, provider=provider, items=4, repetitions=5)
    assert reason in run.error
    assert "20 of 20" in run.error
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"retry-after": "7"}, "", 7),
        ({"retry-after": "7", "retry-after-ms": "250"}, "", 0.25),
        ({}, '[{"error": {"details": [{"retryDelay": "34s"}]}}]', 34),
        ({"retry-after": "-5"}, "", 0),
        ({"retry-after": "nan"}, "", None),
        ({"retry-after": "later"}, "", None),
    ],
)
def test_retry_after(headers, body, seconds):
    assert ErrorReply.read(429, headers, body).retry_after == seconds


def test_retry_after_as_a_date():
    moment = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert ErrorReply.read(429, {"retry-after": moment}, "").retry_after == pytest.approx(3600, abs=60)


def test_a_servers_words_are_one_short_harmless_line():
    with LoopbackModel(lambda prompt: error(401, "\x1b[2Jno\nway" + " x" * 5000)) as server:
        message = collect(server.url).error
    assert "[2Jno way" in message
    assert message.isprintable()
    assert len(message) < 700
