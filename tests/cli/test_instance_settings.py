"""What is said before a cluster's servers are tried, whether or not its libraries are installed."""

import os
import shutil
from pathlib import Path

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.runs import instance_settings
from tests.commands import biaswatch

POSTGRES, REDIS = "BIASWATCH_POSTGRES_URL", "BIASWATCH_REDIS_URL"
SCHEME = "postgresql+psycopg2://"


@pytest.fixture
def shared(home, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "deploy" / "dagster.yaml", home.dagster)
    monkeypatch.setattr(instance_settings, "find_spec", lambda name: True)
    for variable in (POSTGRES, REDIS):
        monkeypatch.setenv(variable, "")
    return home


def test_a_worker_needs_a_clusters_home():
    ran = biaswatch("worker", "api")
    assert (ran.status, "deploy/dagster.yaml" in ran.err) == (2, True)


def test_a_missing_extra_is_named_and_the_lake_can_still_be_read(shared, monkeypatch):
    monkeypatch.setattr(instance_settings, "find_spec", lambda name: None)
    ran = biaswatch("report")
    assert (ran.status, "[cluster]" in ran.err) == (2, True)
    assert biaswatch("sql", "select count(*) from answers").status == 0


@pytest.mark.parametrize("command", [["report"], ["ui"], ["worker", "gpu"]])
def test_a_missing_address_is_named(shared, command, monkeypatch):
    monkeypatch.setattr("biaswatch.cli.ui._refuse_taken", lambda *_: None)
    ran = biaswatch(*command)
    assert (ran.status, f"needs {POSTGRES}" in ran.err) == (2, True)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://me:hunter2@db",
        f"{SCHEME}me:a@hunter2@db",
        f"{SCHEME}me:12/hunter2@db",
        f"{SCHEME}me:hunter2",
    ],
)
def test_an_address_that_would_be_misread_is_refused_and_not_shown(shared, monkeypatch, address):
    monkeypatch.setenv(POSTGRES, address)
    with pytest.raises(InputError, match=f"Write {POSTGRES} as") as refused:
        instance_settings.ready_settings(shared)
    assert "hunter2" not in str(refused.value)


def test_an_address_comes_from_the_environment_then_this_folder_then_the_home(shared, monkeypatch):
    (shared.root / ".env").write_text(f"{POSTGRES}={SCHEME}home\n{REDIS}=redis://home\n")
    Path(".env").write_text(f"{POSTGRES}={SCHEME}here\n")
    instance_settings.ready_settings(shared)
    assert (os.environ[POSTGRES], os.environ[REDIS]) == (f"{SCHEME}here", "")
    monkeypatch.setenv(POSTGRES, f"{SCHEME}set")
    instance_settings.ready_settings(shared, for_service=True)
    assert (os.environ[POSTGRES], os.environ[REDIS]) == (f"{SCHEME}set", "redis://home")
