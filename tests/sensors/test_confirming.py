"""A confirming wave, from the sensor that calls for it to the card that Teams is sent."""

import json

from tests.checking import analyse
from tests.commands import query
from tests.platform.watch.test_confirmations import answering
from tests.watching import Site, Watcher, configure


def test_the_alert_goes_out_after_the_daemon_has_run_the_confirming_wave(home, lake, start, vendor):
    with Site() as webhook:
        configure(
            home,
            models={"bot": {"provider": "compatible", "id": "bot", "base_url": vendor.url}},
            track=[{"models": ["bot"], "studies": ["dilemma"], "repetitions": 12, "confirm": True}],
            policy={"max_gap": "margin", "allow_inconclusive": True},
            alerts={"webhook": f"{webhook.url}/workflows/1/triggers/manual/paths/invoke"},
        )
        watcher, vendor.respond = Watcher(lake), answering("12", "67")
        for days in (-7, 7):
            watcher.wait(days=days)
            watcher.work()
        analyse(lake)
        daemon = start()
        assert daemon.tick("send_alerts") == "Messages sent: 0."
        vendor.respond = answering("112", "67")
        runs = daemon.settle("start_audits")
        assert {(run.tags["reason"], run.is_success) for run in runs} == {("confirming wave", True)}
        assert daemon.tick("send_alerts") == "Messages sent: 1."
    assert "Confirmed by wave" in json.dumps(webhook.accepted[0].body["attachments"])
    assert query("select status from confirmations") == [{"status": "confirmed"}]
    assert len(vendor.requests) == 2 * 48
