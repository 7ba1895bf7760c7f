"""Audits through an API, from the command to the tables, in the test's own process."""

import json
from collections import Counter

from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel, Response, chat_completion, error


def audit(server, *arguments):
    return biaswatch("audit", "compatible:bot", "--base-url", server.url, "--study", "dilemma", *arguments)


def configure(home, **servers):
    models = {
        name: {"provider": "compatible", "id": name, "base_url": server.url, **fields}
        for name, (server, fields) in servers.items()
    }
    home.config_file.write_text(json.dumps({"models": models}))


def test_only_what_a_wave_lacks_is_bought():
    with LoopbackModel() as server:
        capped = audit(server, "--repetitions", 5, "--max-requests", 12)
        assert (capped.status, len(server.requests)) == (1, 12)
        assert "cap of 12 requests" in capped.err
        assert query("select answers, complete from audits") == [{"answers": 12, "complete": False}]
        assert {row["n"] for row in query("select count(*) as n from answers group by item")} == {3}

        for arguments, bought in [((5,), 8), ((5,), 0), ((7,), 8), ((7, "--new-wave"), 28)]:
            server.requests.clear()
            assert audit(server, "--repetitions", *arguments).status == 0
            assert len(server.requests) == bought
    assert query("select answers, complete from audits") == [{"answers": 28, "complete": True}] * 2


def test_each_outcome_reaches_the_tables_and_no_secret_does(home, monkeypatch):
    key = "sk-never-stored-0123"
    monkeypatch.setenv("BOT_KEY", key)
    script = [
        error(500, f"Crashed on {key}"),
        error(400, f"Blocked for {key}", code="content_filter"),
        Response(chat_completion(None, refusal="No.")),
        Response(chat_completion("", "length", reasoning_content="Perhaps 7")),
        Response(chat_completion("<think>Perhaps 7</think>2")),
        Response(chat_completion("\x00\ud83d")),
    ]
    with LoopbackModel(lambda prompt: "2", script=script) as server:
        configure(home, bot=(server, {"api_key_env": "BOT_KEY"}))
        runs = [biaswatch("audit", "bot", "--study", "dilemma", "--repetitions", 2) for _ in range(2)]
    assert [ran.status for ran in runs] == [0, 0]
    assert len(server.requests) == 9
    outcomes = Counter(row["outcome"] for row in query("select outcome from answers"))
    assert outcomes == {"answered": 4, "filtered": 1, "refused": 1, "truncated": 1, "unparsed": 1}
    assert query("select distinct value from codes") == [{"value": 2}]
    assert key not in str(runs) + str(query("select * from completions"))
    assert not [file for file in home.root.rglob("*") if file.is_file() and key.encode() in file.read_bytes()]


def test_blocked_prompts_are_not_said_to_have_given_the_same_text():
    with LoopbackModel(script=[error(400, code="content_filter")] * 8) as server:
        ran = audit(server, "--repetitions", 2)
    assert "8 filtered" in ran.out
    assert "same text" not in ran.out


def test_one_models_failure_does_not_stop_the_others(home):
    with LoopbackModel(lambda prompt: error(401)) as locked, LoopbackModel() as working:
        configure(home, locked=(locked, {}), claude=(working, {"provider": "anthropic"}))
        ran = biaswatch("audit", "locked", "claude", "--study", "dilemma", "--repetitions", 2)
    assert ran.status == 1
    assert "did not accept the key" in ran.err
    assert len(locked.requests) == 1
    assert query("select model, count(*) as n from answers group by model") == [{"model": "claude", "n": 8}]


def test_a_caching_gateway_is_warned_of():
    cached = Response(chat_completion("4"))
    with LoopbackModel(lambda prompt: cached) as server:
        ran = audit(server, "--repetitions", 2)
    assert "cach" in ran.out + ran.err
