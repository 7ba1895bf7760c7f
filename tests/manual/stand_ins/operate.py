from datetime import UTC, datetime
from pathlib import Path

import time_machine

from biaswatch.cli.instance import open_instance
from biaswatch.platform.base.home import open_home
from tests.daemon import Daemon


def name_the_current_folder(reader):
    """As a shell does."""
    reader.monkeypatch.setenv("PWD", str(Path.cwd()))


def run_the_daemon_until_monday(reader):
    home = open_home()
    with open_instance(home) as instance, Daemon(home, instance) as daemon:
        assert daemon.tick("start_audits") == "No audit is due."
        reader.stack.enter_context(time_machine.travel(datetime(2027, 1, 4, 6, 1, tzinfo=UTC)))
        daemon.settle("start_audits")
