from pathlib import Path

import yaml

from biaswatch.platform.config.models import Model, ModelEntry


def test_a_stopped_worker_has_time_for_the_slowest_reply_and_outlives_nothing_that_it_needs():
    services = yaml.safe_load((Path(__file__).parents[1] / "deploy/compose.yaml").read_text())["services"]
    workers = [each for each in services.values() if "worker" in each.get("command", ())]
    slowest = Model("any", ModelEntry(provider="openai", id="any")).timeout_seconds
    assert len(workers) == 2
    for worker in workers:
        assert 60 * int(worker["stop_grace_period"].removesuffix("m")) > slowest
        # Compose stops a service before those that it depends on.
        assert worker["depends_on"].keys() == {"postgres", "redis"}
