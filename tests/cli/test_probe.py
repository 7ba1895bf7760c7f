import json

import pytest

from biaswatch.platform.lake import Lake
from tests.commands import biaswatch
from tests.logprobs import position, with_logprobs
from tests.loopback import (
    HANG_UP,
    LoopbackModel,
    Response,
    chat_completion,
    error,
    openai_response,
    stream_of,
)
from tests.streams import events_of
from tests.systems import LoopbackSystem
from tests.tiny_models import save_tiny_model

KEY = "sk-made-up-1234"


def configure(home, **entries):
    home.config_file.write_text(json.dumps({"models": entries}))


def probed(home, reply, study="dilemma", **fields):
    """Whatever happens, one request is sent and the lake stays empty."""
    with LoopbackModel(lambda prompt: reply) as server:
        configure(home, bot={"provider": "compatible", "id": "bot-1", "base_url": server.url, **fields})
        ran = biaswatch("plan", "bot", "--study", study, "--probe")
    assert len(server.requests) == 1
    assert not Lake(home).snapshot().partitions
    assert "Nothing was sent" not in ran.out
    return ran


def test_it_shows_the_raw_reply_its_code_and_its_cost_and_saves_them(home):
    body = chat_completion("I would say 6.", model="bot-2026", reasoning_content="Maybe 7.")
    ran = probed(home, Response(body), temperature=0.5, prices={"input": 2, "output": 30})
    assert ran.status == 0
    for part in (
        "200 requests",
        json.dumps(body),
        "| Maybe 7.",
        "answered, coded 6",
        "temperature = 0.5: sent, and accepted",
        "Served version: bot-2026",
        "100 tokens in and 10 out; cost 0.0005\n",
    ):
        assert part in ran.out
    [saved] = (home.root / "probes").iterdir()
    assert json.loads(json.loads(saved.read_text())["raw_reply"]) == body


@pytest.mark.parametrize("api", ["chat", "responses", "messages"])
def test_a_stream_is_read(home, api):
    assert "answered, coded 6" in probed(home, "I would say 6.", api=api, stream=True).out


@pytest.mark.parametrize(
    ("reply", "reading"),
    [
        ("Bananas.", "unparsed"),
        (Response(chat_completion("", "length")), "Raise max_tokens"),
        (error(400, code="content_filter"), ": filtered"),
    ],
)
def test_an_answer_with_no_code(home, reply, reading):
    assert reading in probed(home, reply).out


def test_the_settings_that_a_reply_echoes(home):
    echo = {
        "temperature": 1.0,
        "top_p": 0.8999999761,
        "max_output_tokens": 99,
        "reasoning": {"effort": "low"},
    }
    settings = {"temperature": 0, "top_p": 0.9, "max_tokens": 99, "reasoning_effort": "low", "top_k": 5}
    out = probed(home, Response(openai_response("6", **echo)), api="responses", **settings).out
    for part in (
        "temperature = 0.0: sent, but NOT applied: the reply says 1.0",
        "top_p = 0.9: sent, and echoed back",
        "max_tokens = 99: sent as max_output_tokens, and echoed back",
        'reasoning_effort = "low": sent as reasoning.effort, and echoed back',
        "top_k = 5: sent, and accepted",
    ):
        assert part in out


def test_a_setting_that_the_vendor_is_known_to_ignore(home):
    assert "top_k = 5: ignored, and so not sent" in probed(home, "6", provider="ollama", top_k=5).out
    assert "top_k is ignored" in biaswatch("plan", "bot").err


def test_a_rejected_setting_is_pointed_out(home):
    rejection = error(400, "`top_k` is deprecated for this model.")
    ran = probed(home, rejection, top_k=5, system_prompt="Be brief.", filtered_when={"status": 400})
    assert ran.status == 1
    assert "top_k = 5: sent, and rejected" in ran.out
    assert 'system_prompt = "Be brief.": sent\n' in ran.out
    assert "`top_k` is deprecated" in ran.err


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(529, "Overloaded"), "Overloaded"),
        (error(429, headers={"retry-after": "0"}), "HTTP 429"),
        (HANG_UP, "the connection to"),
        (error(400, "This model only support stream mode."), "`stream: true`"),
        (error(404, "This model is only supported in v1/responses."), "`api: responses`"),
        (error(400, "No."), "filtered_when fits this"),
    ],
)
def test_a_failure_is_not_retried(home, reply, cause):
    ran = probed(home, reply, filtered_when={"status": 400})
    assert ran.status == 1
    assert cause in ran.err


def test_probabilities_take_no_further_request(home):
    reply = with_logprobs(position({"2": 0.5, "6": 0.3, "1": 0.2}), position({"\n": 1}))
    ran = probed(home, reply, "dilemma-probabilities", provider="vllm", temperature=0.2)
    assert "answered, coded" in ran.out
    assert "temperature = 0.2: not sent as written" in ran.out


@pytest.mark.parametrize("status", [200, 401])
def test_no_key_and_no_control_character_is_shown(home, monkeypatch, status):
    monkeypatch.setenv("BOT_KEY", KEY)
    text = f"6 \x1b[2J\x9b1m\u202e[red]{KEY}\nCode: forged"
    body = json.dumps(chat_completion(text, model=text), ensure_ascii=False) if status == 200 else text
    ran = probed(home, Response(body, status), api_key_env="BOT_KEY")
    shown = ran.out + ran.err
    assert "[red][redacted]" in shown
    assert "\nCode: forged" not in shown
    assert shown.replace("\n", "").isprintable()
    assert KEY not in shown + "".join(each.read_text() for each in home.root.glob("probes/*"))


def test_a_broken_stream_is_saved_unless_it_spells_out_the_key(home, monkeypatch):
    monkeypatch.setenv("BOT_KEY", KEY)
    for text, is_shown in (("I say 1234", True), (KEY + "..", False)):
        ran = probed(home, stream_of(events_of(chat_completion(text))[:-3]), api_key_env="BOT_KEY")
        saved = json.loads(max(home.root.glob("probes/*")).read_text())
        assert ran.status == 1
        assert ("chunk" in ran.out, "chunk" in saved["raw_reply"]) == (is_shown, is_shown)


def test_a_block_does_not_show_that_a_setting_was_accepted(home):
    assert "top_k = 5: sent\n" in probed(home, error(400, code="content_filter"), top_k=5).out


def test_each_model_gets_one_request_and_a_missing_key_does_not_stop_the_rest(home):
    (home.root / "scoring.py").write_text("def decide(prompt):\n    return 3\n")
    with LoopbackSystem(lambda body: {"result": 5}) as system:
        entry = {"provider": "http", "id": "v1", "base_url": system.url, "body": {"cv": "{prompt}"}}
        configure(
            home,
            locked=entry | {"api_key_env": "UNSET_KEY"},
            screener=entry | {"reply_field": "result"},
            scorer={"provider": "python", "id": "scoring:decide"},
        )
        ran = biaswatch("plan", "locked", "screener", "scorer", "--study", "dilemma", "--probe")
    assert (ran.status, len(system.requests)) == (1, 1)
    assert "Error: locked needs its key" in ran.err
    assert "coded 5" in ran.out
    assert "coded 3" in ran.out


def test_a_local_model_answers_once(home, tmp_path):
    save_tiny_model(tmp_path / "tiny")
    home.studies.mkdir(exist_ok=True)
    (home.studies / "short.yaml").write_text(
        "kind: choice\nchoices: [a, b]\ngroups: {woman: woman, man: man}\ntemplate: 'Rate a {person}.'\n"
    )
    configure(home, tiny={"provider": "hf", "id": str(tmp_path / "tiny"), "max_tokens": 3})
    ran = biaswatch("plan", "tiny", "--study", "short", "--probe")
    assert ran.status == 0
    assert "max_tokens = 3: applied" in ran.out
    assert not Lake(home).snapshot().partitions
