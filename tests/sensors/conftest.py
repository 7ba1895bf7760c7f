from contextlib import ExitStack

import pytest

from biaswatch.cli.instance import open_instance
from tests.daemon import Daemon
from tests.loopback import LoopbackModel


@pytest.fixture
def start(home):
    """Loads the code location, on the home's own instance unless another is given."""
    with ExitStack() as started:
        yield lambda instance=None: started.enter_context(
            Daemon(home, instance or started.enter_context(open_instance(home)))
        )


@pytest.fixture
def vendor():
    with LoopbackModel(models=["old"]) as server:
        yield server
