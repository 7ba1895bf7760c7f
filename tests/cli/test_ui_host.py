"""Nothing here listens: the test of the port and the start of the services are both replaced."""

import importlib

import pytest

from tests.commands import biaswatch

ui = importlib.import_module("biaswatch.cli.ui")


@pytest.fixture
def started(monkeypatch):
    commands = []
    monkeypatch.setattr(ui, "_refuse_taken", lambda *_: None)
    monkeypatch.setattr(ui, "_supervise", lambda services, *_: commands.extend(services))
    return commands


def test_the_default_is_loopback_with_a_daemon_and_no_warning(started):
    ran = biaswatch("ui")
    server, daemon = started
    assert (ran.err, server[server.index("--host") + 1], daemon[1]) == ("", "127.0.0.1", "run")


def test_read_only_starts_no_daemon_and_another_address_warns(started):
    ran = biaswatch("ui", "--read-only", "--host", "0.0.0.0")
    (server,) = started
    assert {"--read-only", "0.0.0.0"} <= set(server)
    assert "the UI has no login" in ran.err
    assert "spend your money" not in ran.err


@pytest.mark.parametrize(("given", "prefix"), [("", ""), ("/", ""), ("team/audits/", "/team/audits")])
def test_it_prints_the_address_of_the_findings_under_any_prefix(started, given, prefix):
    ran = biaswatch("ui", "--read-only", "--path-prefix", given)
    assert f"http://127.0.0.1:3000{prefix}/biaswatch/" in ran.out
    assert f"--path-prefix={prefix}" in started[0]


@pytest.mark.parametrize("given", ["https://example.org/audits", "/a/../b", "/my audits"])
def test_a_prefix_that_is_no_plain_path_is_refused(started, given):
    ran = biaswatch("ui", "--path-prefix", given)
    assert (ran.status, started, "--path-prefix" in ran.err) == (2, [], True)


@pytest.mark.parametrize(("address", "warns"), [("127.0.0.2", False), ("::1", False), ("::", True)])
def test_only_loopback_goes_without_a_warning(address, warns):
    assert ("spend your money" in (ui.exposure_warning(address, read_only=False) or "")) == warns
