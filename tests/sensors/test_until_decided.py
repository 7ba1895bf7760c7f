from tests.commands import query
from tests.watching import Watcher, biased, configure


def test_the_daemon_finishes_a_tracked_audit_that_stops_early(home, lake, vendor, start):
    vendor.respond = biased
    bot = {"provider": "compatible", "id": "bot", "base_url": vendor.url}
    track = {"models": ["bot"], "studies": ["dilemma"], "repetitions": 400, "until_decided": True}
    daemon = start()
    daemon.tick("start_audits")
    # A model that is added later gets its first audit at once, as its track asks.
    configure(home, models={"bot": bot}, track=[track])
    runs = daemon.settle("start_audits")
    assert [trigger.status for trigger in Watcher(lake).triggers] == ["done"]
    assert [run.job_name for run in runs].count("audit_partition") == 1
    assert query("select complete, answers, saved from audits") == [
        {"complete": True, "answers": 400, "saved": 1200}
    ]
    assert len(vendor.requests) == 400
