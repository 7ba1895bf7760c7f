"""A mistake gives one message that names it, and leaves the home as it was."""

import socket
import subprocess
import sys

import pytest

from biaswatch.cli.instance import open_instance
from tests.commands import biaswatch


def assert_refused(ran, status, named, lake):
    assert (ran.status, ran.err.count("Error:")) == (status, 1), ran.err
    assert named in ran.err
    assert lake.snapshot().partitions == []


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["nobody"], "no model named 'nobody'"),
        (["opneai:gpt"], "'opneai' is not a provider"),
        (["compatible:bot"], "--base-url"),
        (["hf:a/b", "--study", "dilema"], "no study named 'dilema'"),
        (["hf:a/b", "--demographic", "race"], "'race'"),
        (["hf:a/b", "--wave", "May"], "not a wave"),
        (["hf:a/b", "--repetitions", "1000000"], "repetitions"),
        (["hf:./absent"], "no model folder"),
    ],
)
def test_a_wrong_argument(arguments, named, lake):
    assert_refused(biaswatch("audit", *arguments), 2, named, lake)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("modles: {}", "modles: unknown key"),
        ("models:\n  bot: {provider: hf}", "models.bot.id"),
        ("models:\n  bot: {provider: hf, id: a}\n  bot: {provider: hf, id: b}", "line 3"),
        ("models:\n\tbot: 1", "line 2"),
        ("models: {bot: {provider: compatible, id: a, base_url: 'URL', api_key_env: NO_KEY}}", "NO_KEY"),
    ],
)
def test_a_mistake_in_the_configuration(text, named, lake, unused_url):
    lake.home.config_file.write_text(text.replace("URL", unused_url))
    assert_refused(biaswatch("audit", "bot"), 2, named, lake)


@pytest.fixture
def unused_url():
    """A loopback port that this test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


def test_a_dead_server_leaves_no_plan_and_no_partition(lake, unused_url):
    assert_refused(biaswatch("audit", "compatible:bot", "--base-url", unused_url), 1, unused_url, lake)
    with open_instance(lake.home) as instance:
        assert instance.get_dynamic_partitions("audit") == []


def test_help_and_the_coder_import_nothing_heavy():
    program = (
        "import sys, biaswatch.cli; biaswatch.code_answer('rating', '7');"
        "print(sorted({'dagster', 'torch', 'polars', 'duckdb', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
