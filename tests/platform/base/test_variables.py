"""A key, a webhook's URL and a cluster's address are found in the same places, in the same order."""

import os
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock

import pytest

from biaswatch.platform.base.errors import InputError
from biaswatch.platform.collection.api.credentials import read_credentials
from biaswatch.platform.config.watch_entries import Alerts
from biaswatch.platform.watch.records import Alert
from biaswatch.platform.watch.webhook import post
from biaswatch.runs.instance_settings import ready_settings, service_environment, settings_file
from tests.collecting import model_at
from tests.watching import Site


@pytest.fixture(scope="module")
def site():
    with Site() as site:
        yield site


@pytest.fixture(autouse=True)
def _restored_environment():
    with mock.patch.dict(os.environ):
        os.environ.pop("SECRET", None)
        yield


def as_key(home, site):
    return read_credentials(model_at(site.url, api_key_env="SECRET"), home).key


def as_webhook(home, site):
    alert = Alert("1", "breach", "bot", "2026-05-15", "subject", "Hello.", datetime.now(UTC))
    post(home, Alerts(webhook_env="SECRET"), [alert])
    return site.url + site.calls[-1].path


def as_storage_address(home, site):
    settings_file(home).write_text("storage: {postgres: {postgres_url: {env: SECRET}}}")
    ready_settings(home)
    return os.environ["SECRET"]


def as_key_in_a_service(home, site):
    with mock.patch.dict(os.environ, service_environment(home)):
        Path(".env").unlink(missing_ok=True)  # A service starts in another folder.
        return as_key(home, site)


every_reader = pytest.mark.parametrize("read", [as_key, as_webhook, as_storage_address, as_key_in_a_service])


@every_reader
@pytest.mark.parametrize(
    ("environment", "here", "at_home", "expected"),
    [
        ("{}/set", "{}/here", "{}/home", "/set"),
        (None, "{}/here", "{}/home", "/here"),
        (None, None, "{}/home", "/home"),
        ("", "{}/here", "{}/home", "/here"),
        (" ", " ", "{}/home", "/home"),
        (" {}/set\n", None, None, "/set"),
        (None, " {}/here ", None, "/here"),
    ],
)
def test_the_first_value_that_is_not_blank_is_taken(read, home, site, environment, here, at_home, expected):
    if environment is not None:
        os.environ["SECRET"] = environment.format(site.url)
    for file, value in ((Path(".env"), here), (home.root / ".env", at_home)):
        if value is not None:
            file.write_text(f'SECRET="{value.format(site.url)}"\r\n', encoding="utf-8-sig")
    assert read(home, site) == site.url + expected


@every_reader
def test_a_missing_variable_is_an_input_error_that_says_where_to_set_it(read, home, site):
    with pytest.raises(InputError, match=r"not set.*\.env file here or in"):
        read(home, site)


@every_reader
def test_a_file_that_is_not_utf8_is_named_only_if_it_is_needed(read, home, site):
    (home.root / ".env").write_text("SECRET=x", encoding="utf-16")
    with pytest.raises(InputError, match=r"\.env is not UTF-8"):
        read(home, site)
    os.environ["SECRET"] = f"{site.url}/set"
    assert read(home, site) == f"{site.url}/set"
