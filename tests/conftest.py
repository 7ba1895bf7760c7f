import gc
import os

import pytest

from biaswatch.cli.tuning import tune_process
from biaswatch.platform.base.home import open_home
from biaswatch.platform.lake import Lake

# Their tests start a Dagster instance or whole processes, and so take seconds each.
_SLOW_FOLDERS = ("sensors", "runs", "cli", "api", "manual")

tune_process()


def pytest_collection_modifyitems(items):
    """The longest files come first, so that no worker begins one while the others are ending."""
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: (item.path.parent.name not in _SLOW_FOLDERS, item.path not in slow))
    # The tests and the libraries that they import live to the end, so they need never be searched.
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def _without_waiting_for_the_disk():
    """Only a power cut would show the difference. The processes that tests start still sync."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", os.fstat)
        yield


@pytest.fixture(autouse=True)
def _apart_from_the_developers_own(tmp_path, monkeypatch):
    """No test sees the clone's home or `.env`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    monkeypatch.setenv("BIASWATCH_HOME", str(tmp_path / "home"))


@pytest.fixture
def home(tmp_path):
    return open_home(tmp_path / "home")


@pytest.fixture
def lake(home):
    return Lake(home)
