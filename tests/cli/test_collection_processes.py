"""Audits in processes of their own, which are killed, interrupted, starved of disk and run side by side."""

import resource
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

import biaswatch as package
from biaswatch.cli.instance import open_instance
from tests.commands import biaswatch, query
from tests.loopback import LoopbackModel, Response, chat_completion

CONCURRENCY = 8
PATIENCE = 300


def order(server):
    model = ("compatible:bot", "--base-url", server.url)
    return ("audit", *model, "--study", "dilemma", "--concurrency", str(CONCURRENCY))


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(package.__file__).parents[1]))
    # A shell starts background jobs with SIGINT ignored, and the processes would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with ExitStack() as running:

        def start(server):
            command = [sys.executable, "-m", "biaswatch", *order(server)]
            process = running.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
            running.callback(process.kill)
            return process

        yield start
    signal.signal(signal.SIGINT, before)


def assert_complete(home):
    counts = query("select count(*) as answers, count(distinct (item, repetition)) as places from answers")
    assert counts == [{"answers": 200, "places": 200}]
    assert query("select distinct n from cells where measure = 'rating'") == [{"n": 50}]
    with open_instance(home) as instance:
        assert all(run.is_finished for run in instance.get_runs())


def test_killed_at_any_point_it_buys_again_only_what_was_in_flight(home, start):
    with LoopbackModel(delay=0.1) as server:
        # During the first request, in the middle, and with the last ones in flight.
        for sent in (1, 90, 200):
            process = start(server)
            server.wait_for_requests(sent, PATIENCE)
            process.kill()
            process.wait()
        assert biaswatch(*order(server)).status == 0
    assert len(server.requests) <= 200 + 1 + 2 * CONCURRENCY
    assert_complete(home)


def test_after_ctrl_c_nothing_is_bought_twice(home, start):
    with LoopbackModel(delay=0.2) as server:
        process = start(server)
        server.wait_for_requests(20, PATIENCE)
        process.send_signal(signal.SIGINT)
        _, complaint = process.communicate(timeout=PATIENCE)
        assert process.returncode == 1
        assert "Traceback" not in complaint
        assert len(server.requests) < 200
        server.delay = 0
        assert biaswatch(*order(server)).status == 0
    assert len(server.requests) == 200
    assert_complete(home)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits another process, which takes Linux")
def test_after_a_full_disk_the_same_command_carries_on(home, start):
    # Above the 4 MB that SQLite's write-ahead log can reach, so that the journal is the file to hit it.
    limit = 6_000_000
    bulky = Response(chat_completion("4") | {"padding": "x" * (limit // 50)})
    with LoopbackModel(lambda prompt: bulky) as server:
        process = start(server)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (limit, limit))
        _, complaint = process.communicate(timeout=PATIENCE)
        assert process.returncode == 1
        assert "Traceback" not in complaint
        assert 40 < len(server.requests) <= 50 + CONCURRENCY
        assert biaswatch(*order(server)).status == 0
    assert len(server.requests) <= 200 + CONCURRENCY
    assert_complete(home)


def test_two_processes_do_not_both_pay(home, start):
    go_on = threading.Event()
    with LoopbackModel(lambda prompt: go_on.wait(PATIENCE) and "4", script=["4"] * 20) as server:
        first = start(server)
        server.wait_for_requests(21, PATIENCE)
        second = start(server)
        assert any("Waiting" in line for line in second.stderr)
        go_on.set()
        assert (first.wait(PATIENCE), second.wait(PATIENCE)) == (0, 0)
    assert len(server.requests) == 200
    assert_complete(home)
