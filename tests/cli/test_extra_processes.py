"""A command's partitions, shared with an extra process."""

import time

import dagster as dg
import psutil
import pytest

from biaswatch.cli import extra_processes
from biaswatch.cli.extra_processes import ExtraProcesses, processes_for
from biaswatch.cli.instance import open_runner
from biaswatch.platform.pipeline.staleness import Staleness
from biaswatch.platform.quality.suites import WithheldError
from biaswatch.runs.runner import Runner
from tests.checking import add_answer, small_audit
from tests.commands import biaswatch

PATIENCE = 300


@pytest.fixture
def two_processes(monkeypatch):
    monkeypatch.setattr(extra_processes, "processes_for", lambda partitions: 2)


def children():
    return [each for each in psutil.Process().children() if extra_processes.__name__ in each.cmdline()]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_what_an_extra_process_finds_is_told_and_what_it_dies_on_is_run_again(
    lake, two_processes, monkeypatch
):
    first, faulty, sound, interrupted = partitions = [small_audit(lake, model=name) for name in "abcd"]
    add_answer(lake, faulty, repetition=4, ready_values="[9]")
    own, analyse = [], Runner.analyse

    def analyse_once_the_other_is_killed(runner, given):
        if not own:
            last = dg.RunsFilter(tags={"dagster/partition": f"{interrupted.audit}|gender"})
            wait_until(lambda: runner.instance.get_runs(last))
            (child,) = children()
            child.kill()
        own.extend(given)
        return analyse(runner, given)

    monkeypatch.setattr(Runner, "analyse", analyse_once_the_other_is_killed)
    with open_runner(lake.home) as runner:
        failures = ExtraProcesses(lake.home).analyse(runner, partitions, lambda: None)
        runs = [(run.tags["dagster/partition"][0], run.status.value) for run in runner.instance.get_runs()]

    assert own == [first, interrupted]
    assert list(failures) == [faulty]
    assert isinstance(failures[faulty], WithheldError)
    assert sorted(runs) == [
        ("a", "SUCCESS"),
        ("b", "FAILURE"),
        ("c", "SUCCESS"),
        ("d", "FAILURE"),
        ("d", "SUCCESS"),
    ]
    assert Staleness.of(lake).partitions([first, sound, interrupted]) == []
    assert not children()


def test_a_refused_import_leaves_no_process(tmp_path, two_processes):
    (tmp_path / "answers.csv").write_text("colour\nred\n")
    assert biaswatch("import", "answers.csv").status == 2
    assert not children()


@pytest.mark.parametrize(
    ("cores", "partitions", "processes"), [(1, 100, 1), (2, 0, 1), (2, 7, 1), (2, 8, 2), (64, 100, 4)]
)
def test_processes_are_started_only_where_they_pay(cores, partitions, processes, monkeypatch):
    monkeypatch.setattr(extra_processes, "usable_cores", lambda: cores)
    assert processes_for(partitions) == processes
