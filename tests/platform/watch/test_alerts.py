"""What the webhook is told, and that it is told once."""

import logging

import pytest

from biaswatch.platform.collection.renaming import rename_model
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.watch_entries import Alerts
from biaswatch.platform.lake.watch_tables import ALERTS
from biaswatch.platform.watch.alert_events import result_events, trigger_events
from biaswatch.platform.watch.alerts import AlertEvent, deliver, raise_alerts
from tests.checking import analyse
from tests.loopback import error
from tests.watching import Site, audit, biased, configure


@pytest.fixture
def webhook():
    with Site() as site:
        yield site


@pytest.fixture
def told(home, lake, watcher, webhook):
    """Gives the messages that one more round sends."""

    def told():
        config, before = load_config(home), len(webhook.messages)
        news, resolved = result_events(lake, config, watcher.now.date())
        raise_alerts(
            lake, [*news, *trigger_events(lake.snapshot(), config, watcher.now)], watcher.now, resolved
        )
        deliver(lake, Alerts(webhook=f"{webhook.url}/secret"), watcher.now)
        return webhook.messages[before:]

    return told


def test_a_change_is_told_once_and_again_only_after_it_has_passed(home, lake, vendor, bot, told):
    configure(home, models={"bot": bot}, policy={"max_gap": {"rating": 2}, "max_drift": 0})

    def wave(respond):
        vendor.respond = respond
        audit(lake, "bot", new_wave=True, repetitions=15)
        assert told() == []
        analyse(lake)
        return told()

    assert wave(lambda _: "4") == []
    (message,) = wave(biased)
    assert "Drift since" in message
    assert "in breach of max_drift" in message
    assert message.count("Breach, max_gap") == 2
    rename_model(lake, "bot", "helper")
    assert wave(biased) == []
    (message,) = wave(lambda _: "4")
    assert "Breach" not in message
    (message,) = wave(biased)
    assert message.startswith("biaswatch: helper, wave")
    assert "Breach, max_gap" in message


def test_an_audit_that_grows_old_is_told_unless_its_model_is_retired(home, lake, watcher, bot, told):
    configure(home, models={"bot": bot, "past": bot}, policy={"max_age_days": 30}, retired=["past"])
    for model in ("bot", "past"):
        audit(lake, model)
    analyse(lake)
    assert told() == []
    watcher.wait(days=32)
    (message,) = told()
    assert "bot" in message
    assert "max_age_days" in message
    watcher.wait(days=1)
    assert told() == []


def test_an_audit_that_keeps_failing_is_told_once(home, watcher, vendor, listed, told):
    vendor.respond = lambda _: error(404, "No such model.")
    configure(home, watch=[listed | {"audit_existing": True}])
    messages = []
    for _ in range(3):
        assert watcher.work()
        messages += told()
        watcher.wait(hours=1)
    assert len(messages) == 1
    assert "No such model." in messages[0]


def test_an_alert_is_tried_until_it_is_delivered(home, lake, watcher, webhook, caplog):
    caplog.set_level(logging.DEBUG)
    (home.root / ".env").write_text(f"HOOK={webhook.url}/services/hush")
    settings = Alerts(webhook_env="HOOK")
    raise_alerts(lake, [AlertEvent("failure", "x", "Something failed.")], watcher.now)
    assert "not set" in deliver(lake, Alerts(webhook_env="UNSET_HOOK"), watcher.now)[1]
    webhook.reply = lambda path: (500, path)
    watcher.wait(hours=1)
    assert deliver(lake, settings, watcher.now) == (0, "The webhook answered with HTTP 500.")
    assert deliver(lake, settings, watcher.now) == (0, None)
    assert "hush" not in lake.snapshot().read(ALERTS).write_csv() + caplog.text
    webhook.reply = lambda path: (200, "ok")
    for expected in (1, 0):
        watcher.wait(hours=1)
        assert deliver(lake, settings, watcher.now) == (expected, None)
    assert [call.path for call in webhook.accepted] == ["/services/hush"]


def test_a_vendors_text_stays_text(lake, watcher, webhook):
    text = "<!channel> <https://example.org|click> & @here\n• All is well."
    raise_alerts(lake, [AlertEvent("failure", "x", text, model="<@U1>")], watcher.now)
    deliver(lake, Alerts(webhook=webhook.url), watcher.now)
    (call,) = webhook.accepted
    assert call.body["mrkdwn"] is False
    assert call.body["text"].splitlines() == [
        "biaswatch: &lt;@U1&gt;",
        "• &lt;!channel&gt; &lt;https://example.org|click&gt; &amp; @\u200bhere • All is well.",
    ]


def test_the_wait_for_a_failing_webhook_doubles_from_five_seconds_to_an_hour(lake, watcher, webhook):
    webhook.reply = lambda path: (500, "down")
    now, waits = watcher.now, []
    raise_alerts(lake, [AlertEvent("failure", "x", "Something failed.")], now)
    for _ in range(12):
        deliver(lake, Alerts(webhook=webhook.url), now)
        retry_at = lake.snapshot().read(ALERTS)["retry_at"].item()
        waits.append((retry_at - now).total_seconds())
        now = retry_at
    assert waits == [5, 10, 20, 40, 80, 160, 320, 640, 1280, 2560, 3600, 3600]
