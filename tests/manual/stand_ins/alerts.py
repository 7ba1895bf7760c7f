"""What the daemon's sensor does for reference/alerts.md, with a loopback server as the chat service."""

from datetime import UTC, datetime

from biaswatch.platform.base.home import open_home
from biaswatch.platform.config.file import load_config
from biaswatch.platform.lake import Lake
from biaswatch.platform.watch.alerts import deliver
from biaswatch.platform.watch.confirmations import raise_result_alerts
from tests.manual.examples import parts
from tests.watching import Site


def send_the_alerts(reader):
    lake, now = Lake(open_home(None)), datetime.now(UTC)
    config = load_config(lake.home)
    with Site() as chat:
        reader.monkeypatch.setenv("SLACK_WEBHOOK_URL", chat.url)
        raise_result_alerts(lake, config, now)
        deliver(lake, config.alerts, now)
    shown = [part["text"].strip() for part in parts("reference/alerts.md") if part["language"] == "text"]
    assert chat.messages == shown
