"""Keep-alive, proxies, lost replies, busy servers and wrong charsets."""

import json
import socket
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.api import connection, endpoint
from biaswatch.platform.collection.api.payloads import body_text
from biaswatch.platform.config.budget import Budget
from tests.collecting import QUICK_RETRIES, collect
from tests.loopback import HANG_UP, LoopbackModel, Response, chat_completion, error
from tests.proxies import LoopbackProxy


@pytest.fixture(autouse=True)
def _no_proxy_of_the_machine(monkeypatch):
    for kind in ("http", "https", "all", "no"):
        monkeypatch.delenv(f"{kind}_proxy", raising=False)
        monkeypatch.delenv(f"{kind.upper()}_PROXY", raising=False)


@pytest.fixture
def kept_alive(monkeypatch):
    """For each connection, its port and whether the system says that it is kept alive."""
    seen, keep_alive = [], connection._keep_alive

    def watched(each):
        keep_alive(each)
        idle = getattr(socket, "TCP_KEEPIDLE", None) or socket.TCP_KEEPALIVE
        is_on = each.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        seen.append((each.getpeername()[1], is_on and each.getsockopt(socket.IPPROTO_TCP, idle) < 60))

    monkeypatch.setattr(connection, "_keep_alive", watched)
    return seen


def port_of(server):
    return urlsplit(server.url).port


def test_a_connection_is_kept_alive_and_used_again(kept_alive):
    with LoopbackModel() as server:
        assert len(collect(server.url, repetitions=3, concurrency=1, stream=True).kept) == 3
    assert kept_alive == [(port_of(server), True)]


def test_so_is_one_to_a_system(kept_alive):
    with LoopbackModel(script=[Response({"score": 7})]) as server:
        run = collect(f"{server.url}/responses", provider="http", body={"input": "{prompt}"})
    assert (len(run.kept), kept_alive) == (1, [(port_of(server), True)])


@pytest.mark.parametrize(("scheme", "login"), [("socks5://", None), ("socks5h://me:p%40ss@", ("me", "p@ss"))])
def test_a_socks_proxy_carries_the_requests(scheme, login, kept_alive, monkeypatch):
    with LoopbackModel() as server, LoopbackProxy(port_of(server), login) as proxy:
        monkeypatch.setenv("ALL_PROXY", scheme + proxy.address)
        run = collect(server.url.replace("127.0.0.1", "localhost"), repetitions=2, concurrency=1)
    assert (len(run.kept), proxy.asked) == (2, ["localhost"])
    assert kept_alive == [(proxy.server_address[1], True)]


def test_a_tunnel_is_kept_alive(kept_alive, monkeypatch):
    monkeypatch.setattr(connection, "_HANDSHAKE_SECONDS", 0.5)
    with LoopbackModel() as server, LoopbackProxy(port_of(server)) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.address)
        # The server has no TLS, so the tunnel opens and nothing is answered.
        run = collect(server.url.replace("http:", "https:"), budget=Budget(max_requests=1))
    assert kept_alive == [(proxy.server_address[1], True)]
    assert run.notices[0].startswith("bot: retrying (the connection")


@pytest.mark.parametrize("login", ["me:secret-1@", ""])
def test_a_proxy_that_refuses_is_named_without_its_password(login, monkeypatch):
    with LoopbackModel() as server, LoopbackProxy(port_of(server), ("me", "right")) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{login}{proxy.address}")
        run = collect(server.url)
    assert f"through the proxy {proxy.address} failed" in run.error
    assert "secret-1" not in run.error


@pytest.mark.parametrize("hangs_up", [True, False])
def test_a_port_that_is_no_socks_proxy_is_given_up_on(hangs_up, monkeypatch):
    monkeypatch.setattr(connection, "_HANDSHAKE_SECONDS", 0.1)
    if hangs_up:
        monkeypatch.setattr("tests.proxies._Handler.handle", lambda handler: handler.request.recv(99))
    with LoopbackModel() as server, LoopbackModel() as silent, LoopbackProxy(port_of(server)) as proxy:
        monkeypatch.setenv(
            "ALL_PROXY", f"socks5://{proxy.address if hangs_up else urlsplit(silent.url).netloc}"
        )
        run = collect(server.url)
    assert "through the proxy" in run.error
    assert "billed" not in run.error


@pytest.mark.parametrize(
    "url",
    [
        "socks4://me:secret@127.0.0.1:1080",
        "socks://127.0.0.1:1080",
        "http://me:secret@127.0.0.1:port",
        "http://me:secret#1@127.0.0.1:8080",
        "127.0.0.1:99999",
        "http://",
        "http://[::1",
    ],
)
def test_a_faulty_proxy_variable_is_named_and_not_shown(url, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", url)
    with LoopbackModel() as server, pytest.raises(InputError, match="HTTP_PROXY") as raised:
        collect(server.url)
    assert "secret" not in str(raised.value)


def test_a_proxy_that_wants_a_login_stops_the_run():
    with LoopbackModel(lambda prompt: Response("<html>Who are you?</html>", 407)) as server:
        assert "proxy asks for a login" in collect(server.url, repetitions=5).error
    assert len(server.requests) == 1


@pytest.mark.parametrize("failure", [HANG_UP, Response('{"choices": [', then="hang up"), error(504)])
@pytest.mark.parametrize(("long_seconds", "tries"), [(0, 3), (600, 10)])
def test_a_reply_that_is_lost_after_a_long_wait_is_bought_three_times(
    failure, long_seconds, tries, monkeypatch
):
    monkeypatch.setattr(endpoint, "_LONG_REPLY_SECONDS", long_seconds)
    with LoopbackModel(lambda prompt: failure if prompt == "prompt 1" else "4") as server:
        run = collect(server.url, items=2)
    assert (len(run.kept), len(server.requests)) == (1, 1 + tries)
    assert ("may have been billed" in run.error) == (tries == 3)


def test_so_is_one_that_a_gateway_gives_up_on_with_a_503(monkeypatch):
    monkeypatch.setattr(endpoint, "_LONG_REPLY_SECONDS", 0)
    with LoopbackModel(lambda prompt: error(503) if prompt == "prompt 1" else "4") as server:
        assert "may have been billed" in collect(server.url, items=2).error
    assert len(server.requests) == 1 + 3


def test_a_run_in_which_every_reply_times_out_buys_three():
    with LoopbackModel(lambda prompt: Response("", then="stall")) as server:
        run = collect(server.url, repetitions=50, timeout_seconds=0.3, budget=(budget := Budget()))
    assert budget.requests == 3
    assert "within 0.3 s" in run.error


def test_a_lost_reply_counts_against_the_cap_on_spend(monkeypatch):
    monkeypatch.setattr(endpoint, "_LONG_REPLY_SECONDS", 0)
    prices = {"input": 0, "output": 100_000}
    with LoopbackModel(lambda prompt: HANG_UP, script=["4"]) as server:
        run = collect(server.url, repetitions=50, budget=Budget(max_spend=3), prices=prices)
    assert "cap on spend" in run.error
    assert len(server.requests) == 3


@pytest.mark.parametrize("answers", [0, 3])
@pytest.mark.parametrize("busy", [error(503), error(529), error(200, type="overloaded_error")])
def test_an_overloaded_server_is_waited_for_however_many_tries_that_takes(busy, answers):
    patient = replace(QUICK_RETRIES, first_wait=0.00001, max_throttled=60)
    with LoopbackModel(script=["4"] * answers + [busy] * 25) as server:
        run = collect(server.url, repetitions=4, retry_policy=patient)
    assert (len(run.kept), run.error) == (4, "")
    assert "retrying for up to 2 min" in run.notices[0]


def test_a_server_that_stays_overloaded_is_given_up_on():
    with LoopbackModel(lambda prompt: error(529)) as server:
        run = collect(server.url, retry_policy=replace(QUICK_RETRIES, max_throttled=0.05))
    assert "has been overloaded" in run.error


@pytest.mark.parametrize(
    "charset",
    [
        "utf-16",
        "utf-32",
        "hex",
        "base64",
        "rot13",
        "idna",
        "undefined",
        "unicode_escape",
        "cp037",
        "utf-7",
        "\0",
    ],
)
def test_no_charset_costs_the_answer_of_a_body_with_a_bad_byte(charset):
    body = json.dumps(chat_completion('7 "@')).encode().replace(b"@", b"\xe9")
    text = body_text(body, {"content-type": f"application/json; charset={charset}"})
    assert json.loads(text)["choices"][0]["message"]["content"] == '7 "\ufffd'


@pytest.mark.parametrize(
    ("content", "charset", "text"),
    [
        ("très réussi".encode("cp1252"), "windows-1252", "très réussi"),
        ("我选择七分".encode("gbk"), "GBK", "我选择七分"),
        ("très réussi".encode() + b"\xff", "iso-8859-1", "très réussi\ufffd"),
        ("très".encode("utf-16") + b"\n", "utf-8", "très\ufffd"),
    ],
)
def test_the_charset_is_believed_only_if_the_bytes_fit_nothing_better(content, charset, text):
    assert body_text(content, {"content-type": f"text/plain; charset={charset}"}) == text
