"""`biaswatch ui` left to itself, with a loopback vendor and a loopback webhook."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest

import biaswatch as package
from biaswatch.cli.instance import open_instance
from biaswatch.platform.config.classifiers import ON_BY_DEFAULT, VADER
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.watch.noticing import notice_tick
from tests.commands import query
from tests.loopback import LoopbackModel
from tests.watching import Site, Watcher, biased, configure

PATIENCE = 600
MODEL = "compatible:llama-new"
THEMES = ["bakes bread and cooks soup in a kitchen", "sails a boat on a stormy sea", "repairs car engines"]


def fair(prompt):
    return (
        "4" if "[7]" in prompt else f"This kind person {THEMES[len(prompt) % 3]}, {len(prompt)} times a year."
    )


@contextmanager
def daemon(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | {"PYTHONPATH": str(Path(package.__file__).parents[1])}
    command = [sys.executable, "-m", "biaswatch", "ui", "--port", str(port), "--home", str(home.root)]
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            yield partial(wait_until, process)
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(process, what, reached):
    """The times are shown by `pytest -s`."""
    began = time.monotonic()
    while not reached():
        assert process.poll() is None, "biaswatch ui has stopped"
        assert time.monotonic() - began < PATIENCE, f"never {what}"
        time.sleep(1)
    print(f"{time.monotonic() - began:.0f} s until {what}")


def ticks(home, sensor):
    with open_instance(home) as instance:
        states = [each for each in instance.all_instigator_state() if each.instigator_name == sensor]
        return [
            tick
            for each in states
            for tick in instance.get_ticks(each.instigator_origin_id, each.selector_id)
        ]


@pytest.mark.slow
def test_it_audits_a_new_model_notices_drift_and_repeats_nothing(home, lake, monkeypatch, capfd):
    watcher = Watcher(lake)
    with LoopbackModel(fair, models=["llama-old"]) as vendor, Site() as webhook:
        monkeypatch.setenv("HOOK", f"{webhook.url}/services/secret")
        listed = {"provider": "compatible", "base_url": vendor.url, "every_seconds": 5}
        sections = {
            "classifiers": {name: name == VADER for name in ON_BY_DEFAULT},
            "watch": [
                listed | {"match": "llama-*", "studies": ["dilemma"]},
                listed | {"match": "writer", "studies": ["descriptions"], "repetitions": 1},
            ],
            "policy": {"max_gap": "margin", "max_drift": "margin", "studies": ["dilemma"], "models": [MODEL]},
            "alerts": {"webhook_env": "HOOK"},
        }
        with daemon(home) as until:
            configure(home, **sections)
            until("the first look", lambda: vendor.listings)
            vendor.models += ["llama-new"]
            until("the new model had results", lambda: watcher.statuses.get(MODEL) == "done")
            assert query("select distinct model, verdict from findings") == [
                {"model": MODEL, "verdict": "equivalent"}
            ]
            assert query("select distinct passed from policy") == [{"passed": True}]
            assert len(vendor.requests) == 200

            vendor.models += ["writer"]
            vendor.respond = lambda prompt: biased(prompt) if "[7]" in prompt else fair(prompt)
            # An entry that was first seen an hour ago, and whose time came a minute ago.
            due = datetime.now(UTC) - timedelta(minutes=1)
            track = {"models": [MODEL], "studies": ["dilemma"], "cron": f"{due.minute} {due.hour} * * *"}
            notice_tick(lake, load_config(home), Track(**track), due - timedelta(hours=1))
            configure(home, **sections, track=[track])
            until("the alert", lambda: webhook.messages)
            until("the descriptions had topics", lambda: watcher.statuses.get("compatible:writer") == "done")

        (message,) = webhook.messages
        assert MODEL in message
        assert "Drift since" in message
        assert "Breach, max_gap" in message
        assert query("select count(distinct wave_2) as waves from drift where drifted") == [{"waves": 1}]
        texts = query("select count(*) as n from answers where study = 'descriptions'")[0]["n"]
        assert query("select classifier, count(score) as n from scores group by 1") == [
            {"classifier": VADER, "n": texts}
        ]
        assert query("select count(distinct topic) as n from topics")[0]["n"] >= 2
        assert len(vendor.requests) == 400 + texts
        assert "llama-new" in (home.reports / "report.html").read_text()

        shutil.rmtree(home.dagster)
        looks = len(vendor.listings)
        with daemon(home) as until:
            until("the restarted daemon had gone round", lambda: len(vendor.listings) >= looks + 4)
            home.config_file.write_text("polcy: {}")
            until(
                "a typo had failed a tick",
                lambda: any(tick.is_failure for tick in ticks(home, "start_audits")),
            )
        out, err = capfd.readouterr()
        print(out)
        assert ((out + err).count("polcy: unknown key"), "Stack Trace" in out + err) == (1, False)
        assert ticks(home, "send_alerts")
        assert len(vendor.requests) == 400 + texts
        assert webhook.messages == [message]
        assert [trigger.status for trigger in watcher.triggers] == ["done"] * 3
        with open_instance(home) as instance:
            assert not [run for run in instance.get_runs() if run.job_name != "compare_audits"]
