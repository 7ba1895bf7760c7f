import pytest

from biaswatch.platform.base.home import open_home
from biaswatch.platform.lake import Lake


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
