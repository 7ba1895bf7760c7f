"""A home of each released format, unpacked in another place, opens whole and sets nothing off.

`scripts/stored_home.py` made them. Never make one again: a failure here calls for a migration.
"""

import json
import socket
import tarfile
from datetime import datetime
from pathlib import Path

import dagster as dg
import pytest

from biaswatch.cli.instance import open_instance
from biaswatch.platform.base.home import FORMAT_VERSION, open_home
from biaswatch.platform.lake import Lake
from biaswatch.sensors import audits
from tests.commands import biaswatch, query
from tests.daemon import Daemon

HOMES = Path(__file__).parent / "data" / "homes"
# Listed from the installed studies, and not from the lake.
NOT_STORED = "prompts"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1), ids="format-{}".format)
def stored(request, tmp_path):
    with tarfile.open(HOMES / f"format-{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return json.loads((tmp_path / "expected.json").read_text())


def lost(stored, table):
    """The stored rows that a query of their columns no longer gives."""
    rows = stored["tables"][table]
    columns = ", ".join(f'"{name}"' for name in rows[0]) if rows else "*"
    found = query(f"select {columns} from {table}")
    return [row for row in rows if row not in found]


def test_every_row_of_every_table_is_there(stored):
    tables = stored["tables"].keys() - {NOT_STORED}
    assert {table: lost(stored, table) for table in tables} == {table: [] for table in tables}


def test_it_carries_on_with_no_request_and_no_alert(stored, monkeypatch):
    def connect(_, address):
        reached.append(address)
        raise ConnectionRefusedError

    reached, home = [], open_home()
    monkeypatch.setattr(socket.socket, "connect", connect)
    monkeypatch.setenv("BIASWATCH_TEST_WEBHOOK", "http://127.0.0.1:9")
    # Time alone would bring a tracked model's next wave.
    then = datetime.fromisoformat(stored["stored_at"])
    monkeypatch.setattr(audits, "datetime", type("Clock", (), {"now": lambda zone: then}))
    reports = {file: file.read_bytes() for file in (home.reports / "dated").rglob("*.html")}
    with open_instance(home) as instance:
        runs = instance.get_runs_count(dg.RunsFilter(statuses=[dg.DagsterRunStatus.SUCCESS]))

    assert [biaswatch(command).status for command in ("report", "verify", "check")] == [0, 0, 3]
    with open_instance(home) as instance:
        daemon = Daemon(home, instance)
        assert daemon.tick("start_audits") == "No audit is due."
        assert daemon.tick("refresh_results") == "The results are up to date."
        assert daemon.tick("send_alerts") == "Messages sent: 0."
        assert instance.get_runs_count() > runs > 0

    assert reached == []
    assert (home.root / "format-version").read_text() == f"{FORMAT_VERSION}\n"
    # Format 1 stored the staging models, which are now views.
    assert Lake(home).snapshot().files("stg_answers") == []
    for table in ("plans", "completions", "corrections", "withdrawals", "sightings", "triggers", "alerts"):
        assert stored["tables"][table]
        assert lost(stored, table) == []
    # The answer that was left in a journal has come in.
    for table, more in (("completions", 1), ("answers", 1), ("alerts", 0), ("triggers", 0)):
        assert query(f"select count(*) as n from {table}") == [{"n": len(stored["tables"][table]) + more}]
    assert reports
    assert {file: file.read_bytes() for file in reports} == reports
