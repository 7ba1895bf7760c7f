"""What the sections accept, and what a mistake in them says."""

from datetime import UTC, datetime

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.config.file import load_config
from biaswatch.platform.config.watch_entries import Track
from biaswatch.platform.watch.mistakes import mistakes_in
from tests.watching import configure


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("watch: [{provider: compatible}]", "needs a base_url"),
        ("watch: [{provider: opnai}]", "is not a provider"),
        ("watch: [{provider: openai, every_second: 5}]", "watch.0: every_second: unknown key"),
        ("watch: [{provider: openai, id: gpt}]", "with match"),
        ("watch: [{provider: openai, author: acme}]", "only for the provider hf"),
        ("watch: [{provider: hf}]", "by author"),
        ("watch: [{provider: hf, author: acme, max_parameters: 7}]", "max_parameters"),
        ("track: [{models: [bot], cron: weekly}]", "minute, hour"),
        ("track: [{models: [bot], cron: '* * * * * *'}]", "minute, hour"),
        ("track: [{models: [bot], cron: '0 6 31 2 *'}]", "minute, hour"),
        ("track: [{models: []}]", "track.0.models"),
        ("alerts: {webhook: hooks.example/secret}", "whole URL"),
        ("alerts: {webhook_env: 'https://hooks.example/secret'}", "name of an environment variable"),
        ("policy: {}", "at least one"),
        ("policy: {max_gap: 0.5}", r"name the measure, as in \{rating: 0.5\}"),
        ("policy: {max_gap: {rating: -1}}", "from 0 up"),
        ("policy: {max_gap: {refusal: 0.1}}", "max_refusal_gap"),
        ("policy: {max_refusal_gap: 10}", "write 10%"),
        ("policy: {max_drift: true}", "write margin"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is(home, line, message):
    home.config_file.write_text(line)
    with pytest.raises(InputError, match=message) as raised:
        load_config(home)
    assert "secret" not in str(raised.value).replace(str(home.root), "")


def test_an_unknown_study_or_model_shows_before_its_time_comes(home, lake, listed):
    configure(home, watch=[listed | {"studies": "dilema"}], track=[{"models": "nobody"}])
    watch, track = mistakes_in(lake, load_config(home))
    assert "watch.0" in watch
    assert "dilema" in watch
    assert "no model named 'nobody'" in track


@pytest.mark.parametrize(
    ("now", "tick"), [((5, 18, 6, 0, 0), (5, 18, 6)), ((5, 18, 5, 59, 59), (5, 11, 6)), ((5, 24), (5, 18, 6))]
)
def test_the_default_is_each_monday_morning(now, tick):
    latest = Track(models="bot").latest_tick(datetime(2026, *now, tzinfo=UTC))
    assert latest == datetime(2026, *tick, tzinfo=UTC)
