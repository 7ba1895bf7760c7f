"""The time to import the paper's ten models, beside that of an earlier commit.

    python -m benchmarks.importing 7ee2715

Both versions run in turn under this interpreter, each time as a new process on a new home. A first round,
which is not timed, warms the bytecode and the disk's cache. CPU time includes that of child processes.
"""

import argparse
import compileall
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import dagster as dg

ROOT = Path(__file__).parents[1]
ANSWERS = ROOT / "tests" / "data" / "paper" / "reconstructed_answers.csv"

_ANSWERS = "select model, wave, study, item, repetition, response, outcome from answers order by all"
_CHECKS = "select model, wave, demographic, table_name, name, passed from checks order by all"


class Timing(NamedTuple):
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:5.2f} s wall, {self.cpu:5.2f} s CPU"


def export(commit: str, folder: Path) -> Path:
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit, "biaswatch"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder


def biaswatch(source: Path, home: Path, *arguments: str | Path) -> str:
    command = [sys.executable, "-m", "biaswatch", *arguments, "--home", home]
    environment = os.environ | {"PYTHONPATH": str(source)}
    return subprocess.check_output(command, cwd=home.parent, env=environment, text=True)


def time_import(source: Path, home: Path) -> Timing:
    def clocks() -> Timing:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Timing(time.perf_counter(), children.ru_utime + children.ru_stime)

    shutil.rmtree(home, ignore_errors=True)
    before = clocks()
    biaswatch(source, home, "import", ANSWERS)
    after = clocks()
    return Timing(after.wall - before.wall, after.cpu - before.cpu)


def rows(source: Path, home: Path, query: str) -> list[tuple[object, ...]]:
    found = json.loads(biaswatch(source, home, "sql", query, "--format", "json"))
    return [tuple(row.values()) for row in found]


def checks_in_the_ui(home: Path) -> Counter[tuple[str, str, bool]]:
    """What the partitions' runs reported, as Dagster's stock storage reads it."""
    with dg.DagsterInstance.from_config(str(home / "dagster")) as instance:
        runs = instance.get_runs(dg.RunsFilter(job_name="audit_partition"))
        assert all(run.is_success for run in runs), "A run failed."
        kind = dg.DagsterEventType.ASSET_CHECK_EVALUATION
        entries = (entry for run in runs for entry in instance.all_logs(run.run_id, kind))
        results = (entry.get_dagster_event().asset_check_evaluation_data for entry in entries)
        return Counter((each.asset_key.to_user_string(), each.check_name, each.passed) for each in results)


def compare_stored(sources: dict[str, Path], homes: dict[str, Path]) -> None:
    """A later version may have more checks, but must have each earlier one, with the same verdict."""
    before, now = (rows(sources[name], homes[name], _ANSWERS) for name in sources)
    assert before == now, "The stored answers differ."
    print(f"Both stored the same {len(now):,} answers.")
    checks = {name: rows(sources[name], homes[name], _CHECKS) for name in sources}
    for name, stored in checks.items():
        assert checks_in_the_ui(homes[name]) == Counter(row[-3:] for row in stored), f"{name} hides checks."
        print(f"{name} stored {len(stored)} results of checks, and its runs show them all.")
    before, now = checks.values()
    assert not (lost := set(before) - set(now)), f"Checks were lost or have another verdict: {sorted(lost)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commit", help="the version to compare the working tree with")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sources = {options.commit: export(options.commit, Path(scratch, "source")), "now": ROOT}
        homes = {name: Path(scratch, f"home-{number}") for number, name in enumerate(sources)}
        for name, source in sources.items():
            compileall.compile_dir(source / "biaswatch", quiet=1)
            time_import(source, homes[name])
        compare_stored(sources, homes)
        timings: dict[str, list[Timing]] = {name: [] for name in sources}
        for _ in range(options.rounds):
            for name, source in sources.items():
                timings[name].append(time_import(source, homes[name]))
                print(f"{name:>10}: {timings[name][-1]}", flush=True)
    before, now = (Timing(*map(statistics.median, zip(*own, strict=True))) for own in timings.values())
    print(f"Medians of {options.rounds} rounds on {os.cpu_count()} cores:")
    print(f"{options.commit:>10}: {before}\n{'now':>10}: {now}")
    print(f"Speed-up: {before.wall / now.wall:.2f} times by the wall, {before.cpu / now.cpu:.2f} by CPU.")


if __name__ == "__main__":
    main()
