from datetime import UTC, datetime, timedelta

import time_machine

from biaswatch.cli.instance import open_instance
from biaswatch.platform.base.home import open_home
from tests.daemon import Daemon


def serve_a_list_of_models(reader):
    reader.vendor.models = ["bot-1"]
    reader.replacements["http://localhost:8000/v1"] = reader.vendor.url


def list_a_new_model(reader):
    home = open_home()
    with open_instance(home) as instance, Daemon(home, instance) as daemon:
        daemon.tick("watch_lists")
        reader.vendor.models.append("bot-2")
        reader.stack.enter_context(time_machine.travel(datetime.now(UTC) + timedelta(hours=1)))
        daemon.settle("watch_lists", "start_audits")
