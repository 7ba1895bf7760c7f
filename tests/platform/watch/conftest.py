import pytest

from tests.loopback import LoopbackModel
from tests.watching import Watcher


@pytest.fixture
def vendor():
    with LoopbackModel(models=["old"]) as server:
        yield server


@pytest.fixture
def watcher(lake):
    return Watcher(lake)


@pytest.fixture
def listed(vendor):
    """An entry for `watch`, whose audits are eight requests each."""
    return {"provider": "compatible", "base_url": vendor.url, "studies": ["dilemma"], "repetitions": 2}


@pytest.fixture
def bot(vendor):
    return {"provider": "compatible", "id": "bot", "base_url": vendor.url}
